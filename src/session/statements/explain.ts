import type { Parameter } from '../../analyzer/index.js'
import { notSupported } from '../../errors/index.js'
import type { OperatorProfile, Profile } from '../../executor/index.js'
import { explain as printPlan, type Query } from '../../planner/index.js'
import type * as ast from '../../sql/index.js'
import { BOOLEAN, VARCHAR } from '../../types/index.js'
import type { StatementContext } from '../context.js'
import { DISCARDING } from '../discarding-encoder.js'
import { runWrite } from '../writes/run-write.js'
import type { Action, Write } from './action.js'
import { listing } from './listing.js'
import type { Interpreter } from './prepared.js'

/** The options of EXPLAIN that the one form of plan satisfies. */
const OPTIONS = /^(type (logical|distributed|validate)|format text|(verbose|costs|timing|buffers|summary) \w+)$/

export async function explain(
  { analyze, options, statement, position }: ast.Explain,
  context: StatementContext,
  parameters: readonly Parameter[],
  interpret: Interpreter,
): Promise<Action> {
  for (const option of Object.entries(options).map((words) => words.join(' '))) {
    if (!OPTIONS.test(option)) throw notSupported(`EXPLAIN (${option.toUpperCase()})`, position)
  }
  const action = await interpret(statement, parameters)
  const { command, parameterTypes, result, write } = action
  if (analyze && !result && !write) throw notSupported(`EXPLAIN ANALYZE of ${command}`, position)
  if (options.type === 'validate') {
    return { command: 'EXPLAIN', parameterTypes, result: listing(context, { Valid: BOOLEAN }, () => [[true]]) }
  }
  // Postgres gives a row for each line, and Presto one row.
  const { isPostgres } = context.state
  const list = async () => {
    const text = await (analyze ? measured(action, context) : planned(action, context))
    return (isPostgres ? text.split('\n') : [text]).map((value) => [value])
  }
  const columns = { [isPostgres ? 'QUERY PLAN' : 'Query Plan']: VARCHAR }
  return { command: 'EXPLAIN', parameterTypes, result: listing(context, columns, list) }
}

async function planned({ command, result, write }: Action, context: StatementContext): Promise<string> {
  if (write) return withTarget(command, write, write.source && printPlan(await context.optimize(write.source)))
  return result ? printPlan(await result.plan()) : command
}

/** As in Presto, a write that is analyzed takes effect. */
async function measured({ command, result, write }: Action, context: StatementContext): Promise<string> {
  const profile: Profile = new Map()
  const start = performance.now()
  const print = (query: Query) => printPlan(query, (node) => describeOperator(profile.get(node)))
  const total = (rows: number) => {
    const { spilledBytes } = context.progress
    const spilled = spilledBytes > 0 ? `, spilled ${formatBytes(spilledBytes)}` : ''
    return `\nTotal: ${formatRows(rows)} in ${formatTime(performance.now() - start)}${spilled}`
  }
  if (write) {
    const { rows, query } = await runWrite(write, context, (written) => written, profile)
    return withTarget(command, write, query && print(query)) + total(rows)
  }
  const query = await result!.plan()
  let rows = 0
  for await (const page of context.run(query, DISCARDING, profile)) rows += page.rows
  return print(query) + total(rows)
}

function withTarget(command: string, { target }: Write, plan: string | undefined): string {
  return `${command} ${target}${plan ? `\n${plan}`.replaceAll('\n', '\n  ') : ''}`
}

function describeOperator(operator: OperatorProfile | undefined): string | undefined {
  if (!operator) return undefined
  const { rows, milliseconds, bytes } = operator
  const figures = [formatRows(rows), milliseconds > 0 && formatTime(milliseconds), bytes > 0 && formatBytes(bytes)]
  return `[${figures.filter(Boolean).join(', ')}]`
}

const formatRows = (rows: number) => `${rows} ${rows === 1 ? 'row' : 'rows'}`

const formatTime = (milliseconds: number) => `${milliseconds.toFixed(1)} ms`

function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10))
  return `${(bytes / 1024 ** power).toFixed(power && 1)} ${['B', 'kB', 'MB', 'GB'][power]}`
}
