// Compares Lakewire with Trino on random expressions or queries. It takes up where its last run ended.
import { Argument, Command } from 'commander'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { query, QueryError, type Answer, type HttpSession } from '../clients/http.js'
import { assertSameAnswer } from '../datasets/answers.js'
import { startTrino } from '../peers/coordinators.js'
import { CACHE } from '../peers/folders.js'
import { startLakewire } from '../peers/lakewire.js'
import { randomExpressions, randomQuery } from './queries.js'
import { tableStatements } from './tables.js'

/** How many seeds go into one statement, and which. */
const KINDS = {
  expressions: { goal: 100_000, together: 40, sqlOf: randomExpressions },
  queries: { goal: 10_000, together: 1, sqlOf: ([seed]: readonly number[]) => randomQuery(seed) },
}

/**
 * Seeds on which Trino 434 is wrong. Where a constant is IN a list that has a constant NULL, it gives false for NULL.
 * In query 7720 it takes the distinct count of a constant for the number of rows.
 */
const TRINO_IS_WRONG: Record<string, readonly number[]> = {
  expressions: [11186, 15372, 20413, 40244, 50460, 61932, 78834, 79513, 85541],
  queries: [2739, 7720],
}

/** Spares Trino the work that pays only on large tables. */
const FOR_TINY_TABLES = 'task_concurrency=1,enable_dynamic_filtering=false,join_reordering_strategy=NONE'

interface Tally {
  /** The first seed that has not been run. */
  next: number
  /** Seeds on which Trino itself fails or is known to be wrong, so that there is nothing to compare with. */
  unanswered: number
  different: number[]
}

const command = new Command('npm run random --')
  .addArgument(new Argument('<kind>').choices(Object.keys(KINDS)))
  .option('--until <seed>', 'the seed to stop before (default: 100,000 expressions or 10,000 queries)', Number)
  .option('--restart', 'start again from seed 0')
  .option('--trino <port>', 'a Trino that is already running, from conformance/peers/serve.js', Number)
  .parse()
const [kind] = command.args as [keyof typeof KINDS]
const { goal, together, sqlOf } = KINDS[kind]
const options = command.opts<{ until?: number; restart?: boolean; trino?: number }>()

const tallyFile = path.join(CACHE, `random-${kind}.json`)
const resumes = existsSync(tallyFile) && !options.restart
const tally: Tally = resumes ? JSON.parse(readFileSync(tallyFile, 'utf8')) : { next: 0, unanswered: 0, different: [] }

const lakewire = await startLakewire()
const peer = options.trino ? undefined : await startTrino()
const schema = `random_${kind}`
const ours: HttpSession = { flavor: 'trino', port: lakewire.httpPort, catalog: 'lake', schema }
const trino: HttpSession = {
  flavor: 'trino',
  port: peer?.port ?? options.trino!,
  catalog: 'hive',
  schema,
  session: FOR_TINY_TABLES,
}

const answerOf = (session: HttpSession, sql: string): Promise<Answer | QueryError> =>
  query(session, sql).catch((error) => (error instanceof QueryError ? error : Promise.reject(error)))

/** Says how the answers differ, if they do. A statement of many seeds that fails is halved until one is left. */
async function compare(seeds: readonly number[]): Promise<{ seed: number; problem?: string }[]> {
  const sql = sqlOf(seeds)
  const [actual, answer] = await Promise.all([answerOf(ours, sql), answerOf(trino, sql)])
  let problem: string | undefined
  try {
    if (actual instanceof QueryError && !(answer instanceof QueryError)) throw actual
    if (!(actual instanceof QueryError || answer instanceof QueryError)) {
      assertSameAnswer(actual, { sql, answer })
      return []
    }
  } catch (error) {
    problem = `${sql}\n${(error as Error).message.slice(0, 1500)}`
  }
  if (seeds.length === 1) return [{ seed: seeds[0], problem }]
  const half = seeds.length >> 1
  return [...(await compare(seeds.slice(0, half))), ...(await compare(seeds.slice(half)))]
}

async function run(seeds: readonly number[]): Promise<void> {
  for (const { seed, problem } of await compare(seeds)) {
    if (!problem || TRINO_IS_WRONG[kind].includes(seed)) tally.unanswered++
    else {
      console.log(`Seed ${seed}: ${problem}\n`)
      tally.different.push(seed)
    }
  }
}

try {
  for (const sql of [`DROP SCHEMA IF EXISTS ${schema} CASCADE`, `CREATE SCHEMA ${schema}`, ...tableStatements()]) {
    await Promise.all([query(ours, sql), query(trino, sql)])
  }
  for (const seed of tally.different.splice(0)) await run([seed])
  const until = options.until ?? goal
  while (tally.next < until) {
    const seeds = Array.from({ length: Math.min(together, until - tally.next) }, (_, i) => tally.next + i)
    await run(seeds)
    tally.next += seeds.length
    writeFileSync(tallyFile, JSON.stringify(tally))
  }
  writeFileSync(tallyFile, JSON.stringify(tally))
} finally {
  await Promise.all([lakewire.stop(), peer?.stop()])
}
console.log(
  `${tally.next} ${kind}: ${tally.different.length} differ, and Trino has no right answer to ${tally.unanswered}`,
)
process.exitCode = tally.different.length > 0 ? 1 : 0
