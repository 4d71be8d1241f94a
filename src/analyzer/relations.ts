import { notSupported, SqlError } from '../errors/index.js'
import { literal } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { DOUBLE } from '../types/index.js'
import { at, type Analysis } from './context.js'
import type { Dialect } from './dialects/index.js'
import { constant } from './expressions.js'
import { planJoin } from './joins.js'
import { planQuery } from './queries.js'
import { latestRound, planRecursion } from './recursion.js'
import type { Name, Relation, Scope } from './scope.js'
import { call, expectType } from './typing.js'
import { planUnnest } from './unnest.js'

/** `beside` is what a LATERAL subquery sees: the relations to its left, and beyond them `outer`. */
export function planRelation(
  analysis: Analysis,
  node: ast.Relation,
  outer: Scope | undefined,
  beside = outer,
): Relation {
  switch (node.kind) {
    case 'table':
      return planTable(analysis, node)
    case 'derived':
      return planQuery(analysis, node.query, node.lateral ? beside : outer)
    case 'aliased': {
      const { relation, alias, columns } = node
      const isCall = relation.kind === 'unnest' || relation.kind === 'tableFunction'
      const planned = isCall
        ? planUnnest(analysis, relation, beside, alias)
        : planRelation(analysis, relation, outer, beside)
      return aliased(analysis.dialect, planned, alias, columns)
    }
    case 'sampled':
      return at(node.percentage, () => sampled(analysis, planRelation(analysis, node.relation, outer, beside), node))
    case 'join':
      return planJoin(analysis, node, outer, beside)
    case 'unnest':
    case 'tableFunction':
      return planUnnest(analysis, node, beside)
  }
}

export function planNamedQuery(analysis: Analysis, definition: ast.NamedQuery): Relation {
  const outer = analysis.definitionScopes.get(definition)
  const relation = planRecursion(analysis, definition, outer) ?? planQuery(analysis, definition.query, outer)
  return named(analysis, definition, relation)
}

function named({ dialect }: Analysis, { name, columns }: ast.NamedQuery, relation: Relation): Relation {
  return aliased(dialect, relation, name, columns)
}

/** Applies a list of column aliases, if there is one. */
export function renamed<Named extends { readonly name?: Name }>(
  dialect: Dialect,
  columns: readonly Named[],
  aliases: readonly ast.Identifier[] | undefined,
): readonly Named[] {
  if (!aliases) return columns
  if (aliases.length > columns.length || (aliases.length < columns.length && !dialect.allowsFewerAliases)) {
    const message = `Column alias list has ${aliases.length} entries but there are ${columns.length} columns`
    throw new SqlError('MISMATCHED_COLUMN_ALIASES', message, aliases[0].position)
  }
  return columns.map((column, index) => (aliases[index] ? { ...column, name: dialect.name(aliases[index]) } : column))
}

function planTable(analysis: Analysis, node: ast.TableReference): Relation {
  if (node.asOf) throw notSupported(`FOR ${node.asOf.by.toUpperCase()} AS OF`, node.position)
  const source = analysis.sources.get(node)!
  if (source.kind === 'named') return planNamedQuery(analysis, source.definition)
  if (source.kind === 'itself') return named(analysis, source.definition, latestRound(analysis, source.definition))
  const { name, table } = source
  const path = [name.catalog, name.schema, name.table]
  const columns = table.columns.map(({ name, type }) => analysis.context.columns.create(name, type))
  return {
    plan: { kind: 'scan', name: path.join('.'), table, columns },
    fields: columns.map((column) => ({ column, name: { text: column.name, key: column.name }, qualifier: path })),
  }
}

function aliased(
  dialect: Dialect,
  { plan, fields }: Relation,
  alias: ast.Identifier,
  columnAliases: readonly ast.Identifier[] | undefined,
): Relation {
  const qualifier = [dialect.name(alias).key]
  const visible = fields.filter(({ qualifiedOnly }) => !qualifiedOnly).map((field) => ({ ...field, qualifier }))
  return { plan, fields: renamed(dialect, visible, columnAliases) }
}

/** SYSTEM lets the engine choose the unit of sampling, and a single row is one such unit. */
function sampled(analysis: Analysis, { plan, fields }: Relation, node: ast.SampledRelation): Relation {
  const percentage = expectType(constant(analysis, node.percentage, DOUBLE), DOUBLE, 'The sample percentage')
  if (percentage.kind !== 'literal') throw notSupported('A computed sample percentage')
  const fraction = Number(percentage.value) / 100
  if (!(fraction >= 0 && fraction <= 1)) {
    throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', 'The sample percentage must be from 0 to 100')
  }
  const predicate = call('<', call('random'), literal(DOUBLE, fraction))
  return { plan: { kind: 'filter', input: plan, predicate }, fields }
}
