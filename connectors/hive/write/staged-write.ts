import { notSupported } from '../../../src/errors/index.js'
import type { TableWrite } from '../../../src/spi/index.js'
import type { WriteJournal } from '../../metastore/metastore.js'
import type { LocalStaging } from './local-staging.js'
import { isLocal } from '../../storage/storage.js'
import type { HiveTable } from '../table.js'
import { fileEncoding, filesIn } from './encoder.js'

/** What a catalog needs in order to write. */
export interface Writing {
  readonly journal: WriteJournal
  readonly staging: LocalStaging
}

/** Checks that the table can still take the files, calls `publish`, and commits the write in the journal. */
type Commit = (id: string, publish: () => Promise<void>) => Promise<void>

/**
 * A write is noted in the journal, and fills a hidden folder beside the table's. Its files are then moved in, where
 * queries pass over them for as long as the journal has the note. Striking that out is the commit.
 */
export async function beginWrite({ journal, staging }: Writing, table: HiveTable, commit: Commit): Promise<TableWrite> {
  const { keys } = table
  const columns = table.columns.filter((column) => !keys.includes(column))
  const location = table.record.storage.location!
  if (!isLocal(location)) throw notSupported(`Writing to S3, as at ${location},`)
  if (keys.some(({ type }) => type.kind === 'varbinary')) throw notSupported('Writing a varbinary partition key')
  const id = await journal.begin(location)
  const abort = () => journal.abort(id)
  try {
    const folder = await staging.create(location, id)
    return {
      columns: table.columns,
      encoding: fileEncoding({ folder, prefix: id, columns, keys }),
      prepare: (reports) => staging.sync(location, id, reports.flatMap(filesIn)),
      commit: () => commit(id, () => staging.publish(location, id)),
      abort,
    }
  } catch (error) {
    await abort()
    throw error
  }
}
