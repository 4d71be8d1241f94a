/**
 * Turns a syntax tree into a logical plan. `sources.ts` first loads the tables; the rest is synchronous, and descends
 * from `queries.ts` through `select.ts` and `relations.ts` to `expressions.ts`. Nothing of the dialect is left after.
 */
import type { Query } from '../planner/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import type { Type } from '../types/index.js'
import type { Analysis, AnalyzerContext } from './context.js'
import { DIALECTS, type DialectName } from './dialects/index.js'
import { constant } from './expressions.js'
import { planQuery } from './queries.js'
import { loadSources } from './sources.js'

export * from './catalog-names.js'
export type { AnalyzerContext, Parameter } from './context.js'
export { callableFunctions } from './session-values.js'
export type { DialectName }

export interface AnalyzedQuery extends Query {
  readonly names: readonly string[]
  /** Declared or inferred, one for each of the context's parameters. */
  readonly parameterTypes: readonly Type[]
}

export async function analyzeQuery(query: ast.Query, context: AnalyzerContext): Promise<AnalyzedQuery> {
  const analysis = startAnalysis(context, await loadSources(query, context, DIALECTS[context.dialect]))
  const { plan, fields } = planQuery(analysis, query, undefined)
  return {
    plan,
    columns: fields.map(({ column }) => column),
    names: fields.map(({ name }, index) => name?.text ?? `_col${index}`),
    parameterTypes: context.parameters.map(
      ({ type }, index) => type ?? analysis.inferredTypes.get(index) ?? analysis.dialect.untypedParameter,
    ),
  }
}

/** For expressions that read no table: table properties, and the arguments of EXECUTE. */
export function analyzeConstant(expression: ast.Expression, context: AnalyzerContext): Expr {
  return constant(startAnalysis(context, new Map()), expression)
}

export function resolveType(type: ast.TypeNode, dialect: DialectName): Type {
  return DIALECTS[dialect].type(type)
}

function startAnalysis(context: AnalyzerContext, sources: Analysis['sources']): Analysis {
  return {
    context,
    dialect: DIALECTS[context.dialect],
    sources,
    definitionScopes: new Map(),
    latestRounds: new Map(),
    lambdas: [],
    inferredTypes: new Map(),
  }
}
