import { systemProgram } from '../peers/install.js'
import { HOST, run } from '../peers/processes.js'
import type { TextRow } from './text.js'

const [NULL, FIELD_SEPARATOR] = ['\x15', '\x1f']

/** Runs one statement, and rejects with what psql printed if that fails. */
export async function psql(port: number, database: string, sql: string): Promise<TextRow[]> {
  const connection = ['-h', HOST, '-p', `${port}`, '-d', database, '-U', 'tester', '--no-password', '--no-psqlrc']
  const format = ['--no-align', '--tuples-only', '-F', FIELD_SEPARATOR, '-P', `null=${NULL}`]
  const env = { PGCLIENTENCODING: 'UTF8' }
  const output = await run(await systemProgram('psql'), [...connection, ...format, '-c', sql], { env })
  const lines = output.split('\n').slice(0, -1)
  return lines.map((line) => line.split(FIELD_SEPARATOR).map((field) => (field === NULL ? null : field)))
}
