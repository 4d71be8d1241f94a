import { type HttpSession, query } from '../clients/http.js'
import { TRINO_WAREHOUSE } from '../peers/coordinators.js'
import { startLakewire } from '../peers/lakewire.js'
import { type Dataset, registrationStatements } from './dataset.js'

export interface ServedDataset {
  readonly session: HttpSession
  stop(): Promise<void>
}

/** Starts Lakewire with external tables over the files that Trino wrote. */
export async function serveDataset(dataset: Dataset, args: readonly string[]): Promise<ServedDataset> {
  const { httpPort, stop } = await startLakewire({ args: ['--allow-dir', TRINO_WAREHOUSE, ...args] })
  const session: HttpSession = { flavor: 'trino', port: httpPort, catalog: 'lake', schema: dataset.schema }
  for (const sql of registrationStatements(dataset)) await query(session, sql)
  return { session, stop }
}
