import type { Join, Relation, TableReference } from '../ast.js'
import type { Cursor } from './cursor.js'
import { identifier, optionalAlias, optionalColumnNames, qualifiedName } from './names.js'
import { expression, valueExpression } from './operators.js'
import { atSubquery, subquery } from './queries.js'

export function fromClause(c: Cursor): Relation {
  const relations = c.commaSeparated(joinedRelation)
  return relations.reduce((left, right) => ({ kind: 'join', type: 'inner', left, right, position: right.position }))
}

function joinedRelation(c: Cursor): Relation {
  return c.nested(() => {
    let result = sampledRelation(c)
    for (let joined = join(c, result); joined; joined = join(c, result)) result = joined
    return result
  })
}

function join(c: Cursor, left: Relation): Join | undefined {
  const { position } = c
  if (c.accept('cross', 'join')) return { kind: 'join', type: 'inner', left, right: sampledRelation(c), position }
  const natural = c.accept('natural')
  const written = c.acceptOneOf('inner', 'left', 'right', 'full')
  if (written && written !== 'inner') c.accept('outer')
  if (!c.accept('join')) return natural || written ? c.fail() : undefined
  const common = { kind: 'join', type: written ?? 'inner', left, position } as const
  if (natural) return { ...common, right: sampledRelation(c), natural }
  // In `a JOIN b JOIN c ON x ON y`, the right side is itself a join.
  const right = joinedRelation(c)
  if (c.accept('using')) return { ...common, right, using: c.list(identifier) }
  c.expect('on')
  return { ...common, right, on: expression(c) }
}

function sampledRelation(c: Cursor): Relation {
  const relation = aliasedRelation(c)
  const { position } = c
  c.refuse('match_recognize')
  if (!c.accept('tablesample')) return relation
  const method = c.expectOneOf('bernoulli', 'system')
  return { kind: 'sampled', relation, method, percentage: c.parenthesized(expression), position }
}

function aliasedRelation(c: Cursor): Relation {
  const { position } = c
  const relation = relationPrimary(c)
  const alias = optionalAlias(c)
  return alias ? { kind: 'aliased', relation, alias, columns: optionalColumnNames(c), position } : relation
}

function relationPrimary(c: Cursor): Relation {
  const { position } = c
  const lateral = (c.at('lateral', '(') || (c.at('lateral') && c.peek(2).key === '(')) && c.accept('lateral')
  if (atSubquery(c)) return { kind: 'derived', lateral, query: subquery(c), position }
  if (c.at('(')) return c.parenthesized(joinedRelation)
  c.refuse('table (', 'A table function')
  c.refuse('json_table (', 'JSON_TABLE')
  const isUnnest = c.at('unnest', '(')
  const name = qualifiedName(c)
  if (!c.at('(')) return { kind: 'table', name, asOf: asOf(c), position }
  const call = { args: c.possiblyEmptyList(expression), withOrdinality: c.accept('with', 'ordinality'), position }
  return isUnnest ? { kind: 'unnest', ...call } : { kind: 'tableFunction', name, ...call }
}

function asOf(c: Cursor): TableReference['asOf'] {
  const phrase = c.acceptOneOf('for version', 'for system_version', 'for timestamp', 'for system_time')
  if (!phrase) return undefined
  c.expect('as', 'of')
  return { by: phrase.endsWith('version') ? 'version' : 'timestamp', value: valueExpression(c) }
}
