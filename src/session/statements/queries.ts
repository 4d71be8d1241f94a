import { analyzeQuery, type Parameter } from '../../analyzer/index.js'
import { notSupported } from '../../errors/index.js'
import { evaluate } from '../../executor/index.js'
import { explain as printPlan, optimize } from '../../planner/index.js'
import type * as ast from '../../sql/index.js'
import { BOOLEAN, VARCHAR } from '../../types/index.js'
import type { StatementContext } from '../context.js'
import type { Action, Result } from './action.js'
import { listing } from './listing.js'
import { withPrepared } from './prepared.js'

type QueryAction = Action & { readonly result: Result }

/** The options of EXPLAIN that the one form of plan satisfies. */
const EXPLAIN_OPTIONS = /^(type (logical|distributed|validate)|format text|(verbose|costs) \w+)$/

export async function query(
  tree: ast.Query,
  context: StatementContext,
  parameters: readonly Parameter[],
): Promise<QueryAction> {
  const analyzed = await analyzeQuery(tree, context.forAnalyzer(parameters))
  const { onlyRequiredRules } = context.services
  const { timeZone } = context.state
  return {
    command: 'SELECT',
    parameterTypes: analyzed.parameterTypes,
    result: {
      columns: analyzed.columns.map(({ type }, i) => ({ name: analyzed.names[i], type })),
      plan: (signal) =>
        optimize(analyzed, {
          columns: context.columns,
          evaluate: (expr) => evaluate(expr, timeZone),
          signal,
          onlyRequiredRules,
        }),
    },
  }
}

export async function explain(
  { analyze, options, statement, position }: ast.Explain,
  context: StatementContext,
  parameters: readonly Parameter[],
): Promise<Action> {
  if (analyze) throw notSupported('EXPLAIN ANALYZE', position)
  for (const option of Object.entries(options).map((words) => words.join(' '))) {
    if (!EXPLAIN_OPTIONS.test(option)) throw notSupported(`EXPLAIN (${option.toUpperCase()})`, position)
  }
  const explainQuery = async (tree: ast.Statement, bound: readonly Parameter[]): Promise<Action> => {
    if (tree.kind !== 'query') throw notSupported('EXPLAIN of anything but a query', position)
    const { parameterTypes, result } = await query(tree, context, bound)
    const isValidation = options.type === 'validate'
    return {
      command: 'EXPLAIN',
      parameterTypes,
      result: isValidation ? listing(context, { Valid: BOOLEAN }, () => [[true]]) : planText(result, context),
    }
  }
  return statement.kind === 'execute' || statement.kind === 'executeImmediate'
    ? withPrepared(statement, context, parameters, explainQuery)
    : explainQuery(statement, parameters)
}

/** Postgres gives a row for each line, and Presto one row. */
function planText(result: Result, context: StatementContext): Result {
  const { isPostgres } = context.state
  return listing(context, { [isPostgres ? 'QUERY PLAN' : 'Query Plan']: VARCHAR }, async (signal) => {
    const text = printPlan(await result.plan(signal))
    return (isPostgres ? text.trimEnd().split('\n') : [text]).map((value) => [value])
  })
}
