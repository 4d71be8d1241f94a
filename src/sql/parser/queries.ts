import { notSupported } from '../../errors/index.js'
import type {
  Expression,
  GroupBy,
  GroupingElement,
  NamedQuery,
  Query,
  QueryBody,
  Select,
  SelectItem,
  SetOperation,
  SortItem,
  With,
} from '../ast.js'
import { setQuantifier, windowSpecification } from './calls.js'
import type { Cursor } from './cursor.js'
import { identifier, optionalAlias, optionalColumnNames, qualifiedName, words } from './names.js'
import { expression, valueExpression } from './operators.js'
import { fromClause } from './relations.js'

const QUERY_WORDS = words('select with values table')
const AFTER_QUERY_TERM = words(') union intersect except order limit offset fetch')

export const atQuery = (c: Cursor): boolean => QUERY_WORDS.has(c.peek().key) || atSubquery(c)

/** Tells `((SELECT 1) UNION ...)` from `((SELECT 1) + ...)` and `((SELECT 1) t JOIN ...)` without backtracking. */
export function atSubquery(c: Cursor): boolean {
  if (!c.at('(')) return false
  let ahead = 1
  while (c.peek(ahead).key === '(' && AFTER_QUERY_TERM.has(c.peek(c.afterGroup(ahead)).key)) ahead++
  return QUERY_WORDS.has(c.peek(ahead).key)
}

export const subquery = (c: Cursor): Query => c.parenthesized(query)

export function query(c: Cursor): Query {
  return c.nested(() => {
    const { position } = c
    const result: Query = {
      kind: 'query',
      with: c.at('with') ? withClause(c) : undefined,
      body: setOperations(c, ['union', 'except'], () => setOperations(c, ['intersect'], queryTerm)),
      orderBy: orderBy(c),
      ...rowLimits(c),
      position,
    }
    c.refuse('for update')
    c.refuse('for share')
    return result
  })
}

/** Empty when there is no such clause. */
export function orderBy(c: Cursor): SortItem[] {
  if (!c.accept('order')) return []
  c.expect('by')
  return c.commaSeparated(() => ({
    key: expression(c),
    descending: c.acceptOneOf('asc', 'desc') === 'desc',
    nulls: c.accept('nulls') ? c.expectOneOf('first', 'last') : undefined,
  }))
}

function withClause(c: Cursor): With {
  const { position } = c.advance()
  if (c.at('function') && c.peek(2).key === '(' && !c.at('function', 'as'))
    throw notSupported('WITH FUNCTION', position)
  return { recursive: c.accept('recursive'), queries: c.commaSeparated(namedQuery), position }
}

function namedQuery(c: Cursor): NamedQuery {
  const name = identifier(c)
  const columns = optionalColumnNames(c)
  c.expect('as')
  c.acceptOneOf('materialized', 'not materialized')
  return { name, columns, query: subquery(c) }
}

function setOperations(
  c: Cursor,
  operators: readonly SetOperation['operator'][],
  operand: (c: Cursor) => QueryBody,
): QueryBody {
  let result = operand(c)
  let chain: (SetOperation & { operands: QueryBody[] }) | undefined
  for (;;) {
    const { position } = c
    const operator = c.acceptOneOf(...operators)
    if (!operator) return result
    const all = c.acceptOneOf('all', 'distinct') === 'all'
    if (chain?.operator !== operator || chain.all !== all) {
      result = chain = { kind: 'setOperation', operator, all, operands: [result], position }
    }
    chain.operands.push(operand(c))
  }
}

function queryTerm(c: Cursor): QueryBody {
  const { position } = c
  if (c.at('(')) return subquery(c)
  switch (c.expectOneOf('select', 'values', 'table')) {
    case 'select':
      return { kind: 'select', ...selectClauses(c), position }
    case 'values':
      return { kind: 'values', rows: c.commaSeparated(expression), position }
    case 'table': {
      const from = { kind: 'table', position: c.position, name: qualifiedName(c) } as const
      return { kind: 'select', distinct: false, items: [{ kind: 'star', position }], from, windows: [], position }
    }
  }
}

function selectClauses(c: Cursor): Omit<Select, 'kind' | 'position'> {
  c.refuse('distinct on')
  const distinct = setQuantifier(c) === 'distinct'
  const items = c.commaSeparated(selectItem)
  c.refuse('into', 'SELECT INTO')
  return {
    distinct,
    items,
    from: c.accept('from') ? fromClause(c) : undefined,
    where: c.accept('where') ? expression(c) : undefined,
    groupBy: c.accept('group') ? groupBy(c) : undefined,
    having: c.accept('having') ? expression(c) : undefined,
    windows: c.accept('window') ? c.commaSeparated(namedWindow) : [],
  }
}

function selectItem(c: Cursor): SelectItem {
  const { position } = c
  if (c.accept('*')) return { kind: 'star', position }
  const value = expression(c)
  if (!c.at('.', '*')) return { kind: 'item', expression: value, alias: optionalAlias(c), position }
  c.expect('.', '*')
  return { kind: 'star', of: value, aliases: c.accept('as') ? c.list(identifier) : undefined, position }
}

function groupBy(c: Cursor): GroupBy {
  c.expect('by')
  return { distinct: setQuantifier(c) === 'distinct', elements: c.commaSeparated(groupingElement) }
}

function groupingElement(c: Cursor): GroupingElement {
  const { position } = c
  const isPlain = !c.at('rollup', '(') && !c.at('cube', '(') && !c.at('grouping', 'sets')
  if (isPlain) return { form: 'plain', sets: [groupingSet(c)], position }
  return { form: c.expectOneOf('rollup', 'cube', 'grouping sets'), sets: c.possiblyEmptyList(groupingSet), position }
}

function groupingSet(c: Cursor): readonly Expression[] {
  if (c.accept('(', ')')) return []
  const isParenthesized = c.at('(')
  const key = expression(c)
  return isParenthesized && key.kind === 'row' ? key.elements : [key]
}

function namedWindow(c: Cursor): Select['windows'][number] {
  const name = identifier(c)
  c.expect('as')
  return { name, window: windowSpecification(c) }
}

/** Presto puts OFFSET first; Postgres takes either order. */
function rowLimits(c: Cursor): Pick<Query, 'offset' | 'limit' | 'withTies'> {
  const before = offset(c)
  return { ...limit(c), offset: before ?? offset(c) }
}

function offset(c: Cursor): Expression | undefined {
  if (!c.accept('offset')) return undefined
  const count = rowCount(c)
  c.acceptOneOf('row', 'rows')
  return count
}

function limit(c: Cursor): Pick<Query, 'limit' | 'withTies'> {
  if (c.accept('limit')) return c.accept('all') ? {} : { limit: rowCount(c) }
  if (!c.accept('fetch')) return {}
  c.expectOneOf('first', 'next')
  const count: Expression =
    c.at('row') || c.at('rows') ? { kind: 'number', text: '1', position: c.position } : rowCount(c)
  c.expectOneOf('row', 'rows')
  return { limit: count, withTies: c.expectOneOf('only', 'with ties') === 'with ties' }
}

function rowCount(c: Cursor): Expression {
  const { kind } = c.peek()
  return c.options.postgres || kind === 'number' || kind === 'parameter' ? valueExpression(c) : c.fail('<integer>')
}
