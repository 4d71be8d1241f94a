import { readdirSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { type Answer, type HttpSession, query, type Row } from '../conformance/clients/http.js'
import { startTrino } from '../conformance/peers/coordinators.js'
import { openDuckDb } from '../conformance/peers/duckdb.js'
import { CHECKOUT } from '../conformance/peers/folders.js'
import { attempt } from '../conformance/peers/processes.js'
import { assertSameAnswer, assertSameRows } from '../conformance/datasets/answers.js'
import { type AnsweredQuery, type Dataset, type Table, tableFolder } from '../conformance/datasets/dataset.js'
import { serveDataset } from '../conformance/datasets/serve.js'

export const ENGINE_NAMES = ['trino', 'duckdb', 'cold', 'warm'] as const
export type EngineName = (typeof ENGINE_NAMES)[number]

export const THREADS = os.availableParallelism()

export interface Engine {
  readonly description: string
  /** Fetches the whole answer. Checking it is left to the returned function, so that it is not timed. */
  ask(question: AnsweredQuery): Promise<() => void>
  stop(): void | Promise<void>
}

const overHttp =
  (session: HttpSession): Engine['ask'] =>
  async (question) => {
    const answer = await query(session, question.sql)
    return () => assertSameAnswer(answer, question)
  }

async function trino({ schema }: Dataset): Promise<Engine> {
  const heap = `${Math.ceil(os.totalmem() / 3 / 2 ** 30)}G`
  const { port, stop } = await startTrino({ heap })
  const session: HttpSession = { flavor: 'trino', port, catalog: 'hive', schema }
  const { rows } = await query(session, 'SELECT version()')
  const java = (await attempt('java', ['--version'])).stdout.split('\n')[0]
  return { description: `Trino ${rows[0][0]} on ${java}, ${heap} heap, with statistics`, ask: overHttp(session), stop }
}

const lakewire =
  (cache: string, args: readonly string[]) =>
  async (dataset: Dataset): Promise<Engine> => {
    const { session, stop } = await serveDataset(dataset, ['--threads', `${THREADS}`, ...args])
    const commit = (await attempt('git', ['describe', '--always', '--dirty'], { cwd: CHECKOUT })).stdout.trim()
    return {
      description: `Lakewire ${commit} on Node ${process.version}, cache ${cache}`,
      ask: overHttp(session),
      stop,
    }
  }

async function duckdb(dataset: Dataset): Promise<Engine> {
  const dataFiles = (table: Table) => {
    const folder = tableFolder(dataset.schema, table.name)
    return readdirSync(folder).flatMap((name) => (name.startsWith('.') ? [] : path.join(folder, name)))
  }
  const database = await openDuckDb(new Map(dataset.tables.map((table) => [table.name, dataFiles(table)])), THREADS)
  const [[version]] = await database.query('SELECT version()')
  return {
    description: `DuckDB ${version} on the same files, in the benchmark's process`,
    async ask(question) {
      const rows = await database.query(question.duckdbSql ?? question.sql)
      return () => assertSameRows(inTrinosTypes(rows, question.answer), question)
    },
    stop: database.stop,
  }
}

/** DuckDB divides and averages decimals as doubles, which have to be rounded to the scale of Trino's result. */
function inTrinosTypes(rows: readonly Row[], { columns }: Answer): Row[] {
  const convert = (value: unknown, type: string) => {
    const scale = /^decimal\(\d+, ?(\d+)\)$/.exec(type)?.[1]
    if (scale && typeof value === 'number') return value.toFixed(Number(scale))
    return /^(bigint|integer)$/.test(type) && value !== null ? Number(value) : value
  }
  return rows.map((row) => row.map((value, position) => convert(value, columns[position].type)))
}

export const startEngine: Record<EngineName, (dataset: Dataset) => Promise<Engine>> = {
  trino,
  duckdb,
  cold: lakewire('off', ['--cache-size', '0']),
  warm: lakewire('on', []),
}
