import type { Extent } from '../../../src/spi/index.js'
import { typeName } from '../../../src/types/index.js'
import { blame } from '../fault.js'
import type { FileColumn, FileScan } from '../format.js'
import { extentOf } from './extent.js'
import { bindColumn, leafFields, type Field, type LeafField } from './fields.js'
import type { Footer } from './footer.js'

/** A declared column in one file. It is kept with the footer, so that what it works out serves later queries too. */
export class Column {
  readonly leaves: readonly LeafField[]
  /** How many entries the dictionary has, by row group, where an estimate has looked. */
  readonly dictionarySizes = new Map<number, number>()
  private readonly extents: Extent[] = []

  constructor(
    private readonly footer: Footer,
    readonly key: string,
    readonly field: Field,
    private readonly constant?: FileColumn['constant'],
  ) {
    this.leaves = leafFields(field)
  }

  extent(group: number): Extent {
    return (this.extents[group] ??= this.findExtent(group))
  }

  private findExtent(group: number): Extent {
    const { field, footer } = this
    if (field.kind === 'leaf') return extentOf(field, footer.rowGroups[group], footer.createdBy)
    if (field.kind !== 'missing') return { mayHaveNulls: true, mayHaveValues: true }
    const value = this.constant?.value ?? null
    if (value === null) return { mayHaveNulls: true, mayHaveValues: false }
    return { mayHaveNulls: false, mayHaveValues: true, bounds: { min: value, max: value } }
  }
}

const known = new WeakMap<Footer, Map<string, Column>>()

export function columnsOf(footer: Footer, scan: FileScan): Column[] {
  const columns = known.get(footer) ?? new Map<string, Column>()
  known.set(footer, columns)
  return scan.columns.map(({ name, type, constant }) => {
    const key = `${name}\0${typeName(type)}`
    if (constant) return new Column(footer, key, { kind: 'missing', type }, constant)
    try {
      const column = columns.get(key) ?? new Column(footer, key, bindColumn(footer, name, type))
      columns.set(key, column)
      return column
    } catch (error) {
      throw blame(error, scan.file.url, name)
    }
  })
}
