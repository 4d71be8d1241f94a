import { managedTableFolder } from '../../connectors/hive/index.js'
import { localLocation } from '../../connectors/storage/local.js'
import type { Catalog } from '../spi/index.js'
import { INTEGER, VARCHAR } from '../types/index.js'
import type { SqlValue } from '../values/index.js'

/** The table is made last, so that a start that was killed half-way leaves none, and the next one begins again. */
export async function addDemo(lake: Catalog, dataDir: string): Promise<void> {
  const tables = await lake.listTables('demo')
  if (tables?.includes('names')) return

  const folder = managedTableFolder(dataDir, 'demo', 'names')
  const { writeNames } = await import('./demo-data.js')
  await writeNames(folder)
  if (!tables) await lake.createSchema!('demo', new Map())
  await lake.createTable!('demo', 'names', {
    comment: 'Synthetic data: made-up yearly counts of first names',
    columns: [
      { name: 'name', type: VARCHAR },
      { name: 'sex', type: VARCHAR },
      { name: 'year', type: INTEGER },
      { name: 'births', type: INTEGER, comment: 'Synthetic: not a real count' },
      { name: 'state', type: VARCHAR },
    ],
    properties: new Map<string, SqlValue>([
      ['format', 'PARQUET'],
      ['partitioned_by', ['state']],
      ['external_location', localLocation(folder)],
    ]),
  })
}
