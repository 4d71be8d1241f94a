import { analyzeQuery, type Parameter } from '../../analyzer/index.js'
import type * as ast from '../../sql/index.js'
import type { StatementContext } from '../context.js'
import type { Action } from './action.js'

export async function query(
  tree: ast.Query,
  context: StatementContext,
  parameters: readonly Parameter[],
): Promise<Action> {
  const analyzed = await analyzeQuery(tree, context.forAnalyzer(parameters))
  const columns = analyzed.columns.map(({ type }, i) => ({ name: analyzed.names[i], type }))
  return {
    command: 'SELECT',
    parameterTypes: analyzed.parameterTypes,
    result: { columns, analyzed, plan: () => context.optimize(analyzed) },
  }
}
