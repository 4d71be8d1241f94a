import { mayIntersect } from '../../../src/spi/index.js'
import { FooterCache } from '../footer-cache.js'
import type { FileFormat, FileScan } from '../format.js'
import { columnsOf } from './columns.js'
import { estimateColumn, rowsIn } from './estimates.js'
import { readFooter } from './footer.js'
import { RowGroupSplit } from './split.js'

/*
 * On the main thread, `footer` parses the metadata, `fields` matches declared columns to it, `extent` finds what
 * statistics prove, and each row group that remains becomes a `split`.
 *
 * On a worker, `row-group-reader` keeps a `leaf-reader` for each column chunk. That walks the `pages`, gathers their
 * `levels`, and hands their values to a decoder from `values/`, either as PLAIN or as dictionary codes.
 */

const FOOTER_CACHE_SIZE = 64 * 1024 * 1024

const footers = new FooterCache(FOOTER_CACHE_SIZE, readFooter)

/** The scan's columns in this file, and the row groups that its domains do not rule out. */
async function plan(scan: FileScan) {
  const footer = await footers.get(scan)
  const columns = columnsOf(footer, scan)
  let groups = footer.rowGroups.map((_, group) => group)
  scan.columns.forEach(({ name, type }, i) => {
    const domain = scan.domains.get(name)
    if (domain) groups = groups.filter((group) => mayIntersect(domain, type, columns[i].extent(group)))
  })
  return { footer, columns, groups }
}

export const parquet: FileFormat = {
  async splits(scan) {
    const { footer, columns, groups } = await plan(scan)
    return groups.map((group) => new RowGroupSplit(scan, columns, footer.rowGroups[group], group))
  },

  async statistics(scan) {
    const { footer, columns, groups } = await plan(scan)
    if (groups.length === 0) return { rows: 0, columns: new Map() }
    const estimates = await Promise.all(columns.map((column) => estimateColumn(scan, footer, column, groups)))
    return { rows: rowsIn(footer, groups), columns: new Map(scan.columns.map(({ name }, i) => [name, estimates[i]])) }
  },
}
