// Runs the SQL files against a real server on this machine, to confirm what they expect.
import { Argument, Command } from 'commander'
import type pg from 'pg'
import { wholeNumber } from '../../app/arguments.js'
import type { DialectName } from '../../session/index.js'
import { checkFile, type Client } from './check.js'
import { findFiles, type SltRecord } from './file.js'
import { httpPeer, postgresPeer } from './peers.js'

await new Command('npm run confirm --')
  .addArgument(new Argument('<dialect>', 'which server it is').choices(['trino', 'presto', 'postgres']))
  .argument('<port>', 'its port on 127.0.0.1', wholeNumber(1, 65_535))
  .argument('[files...]', 'all of them, if none is named')
  .option('--catalog <name>', 'a catalog of Trino or Presto that stands for "lake", and can hold the schema "test"')
  .action(confirm)
  .parseAsync()

async function confirm(peer: DialectName, port: number, named: string[], { catalog }: { catalog?: string }) {
  const connections: pg.Client[] = []
  const connect = (): Client =>
    peer === 'postgres'
      ? postgresPeer(port, (connection) => connections.push(connection))
      : httpPeer(peer, port, catalog ? { catalog, schema: 'test' } : {})

  const manageSchema = async (sql: string) => {
    const outcome = (catalog || peer === 'postgres') && (await connect()(sql))
    await Promise.all(connections.splice(0).map((connection) => connection.end()))
    if (outcome && 'error' in outcome) throw new Error(`${sql}: ${outcome.message}`)
  }

  for (const file of named.length > 0 ? named : findFiles()) {
    // If the schema is there already it is someone else's, and this fails before anything can drop it.
    await manageSchema('CREATE SCHEMA test')
    const { checked, failures } = await checkFile(
      file,
      (dialect) => (dialect === peer ? connect() : undefined),
      (record) => (record.differs ? undefined : comparable(record, peer, catalog)),
    ).finally(() => manageSchema('DROP SCHEMA IF EXISTS test CASCADE'))
    for (const failure of failures) console.log(`${failure}\n`)
    if (checked > 0) console.log(`${file}: ${checked - failures.length} of ${checked} confirmed`)
    if (failures.length > 0) process.exitCode = 1
  }
}

/** Messages are our own, the names of errors are Trino's, and the names of types are not Postgres's. */
function comparable(record: SltRecord, peer: DialectName, catalog = 'lake'): SltRecord {
  const rename = (text: string) => text.replace(/\blake\b/g, catalog)
  const isError = record.kind === 'error'
  return {
    ...record,
    sql: rename(record.sql),
    argument: peer === 'postgres' || (isError && peer === 'presto') ? '' : record.argument,
    expected: isError ? [] : record.expected.map(rename),
  }
}
