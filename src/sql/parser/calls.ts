import type { Call, Expression, FrameBound, QualifiedName, Window } from '../ast.js'
import type { Cursor } from './cursor.js'
import { identifier, isIdentifier, label, words } from './names.js'
import { expression, valueExpression } from './operators.js'
import { orderBy } from './queries.js'
import { sqlJsonCall } from './sql-json.js'
import { syntheticCall } from './synthetic.js'

const WINDOW_WORDS = words('partition rows range groups')
const TRIM_FUNCTIONS = { leading: 'ltrim', trailing: 'rtrim', both: 'trim' }

/** Functions that separate their arguments with keywords. Each reads what is between the parentheses. */
const KEYWORD_CALLS = new Map<string, (c: Cursor) => { name?: string; args: Expression[] }>([
  ['substring', substring],
  ['position', position],
  ['overlay', overlay],
  ['trim', trim],
  ['normalize', normalize],
])

export function call(c: Cursor, name: QualifiedName): Call {
  return {
    kind: 'call',
    name,
    ...c.parenthesized(callArguments),
    withinGroup: c.accept('within', 'group') ? c.parenthesized(orderBy) : undefined,
    ...modifiers(c),
    position: name[0].position,
  }
}

export function keywordCall(c: Cursor): Expression | undefined {
  const { key, position } = c.peek()
  if (c.peek(1).key !== '(') return undefined
  if (key === 'listagg') return listagg(c)
  const parse = KEYWORD_CALLS.get(key)
  if (!parse) return sqlJsonCall(c)
  const written = label(c)
  const { name = key, args } = c.parenthesized(parse)
  return { kind: 'call', name: [{ ...written, value: name }], args, position }
}

export function windowSpecification(c: Cursor): Window {
  const { position } = c
  return c.parenthesized(() => ({
    base: isIdentifier(c.peek()) && !WINDOW_WORDS.has(c.peek().key) ? identifier(c) : undefined,
    partitionBy: c.accept('partition', 'by') ? c.commaSeparated(expression) : [],
    orderBy: orderBy(c),
    frame: frame(c),
    position,
  }))
}

function callArguments(c: Cursor): Pick<Call, 'args' | 'distinct' | 'orderBy'> {
  if (c.at(')') || c.accept('*')) return { args: [] }
  const distinct = setQuantifier(c) === 'distinct'
  const args = c.commaSeparated(expression)
  c.refuse('=>', 'A named argument')
  return { args, distinct, orderBy: c.at('order') ? orderBy(c) : undefined }
}

/** Presto lets a column be named `all`. */
export function setQuantifier(c: Cursor): 'distinct' | 'all' | undefined {
  if (c.at('all') && [',', ')', '.', 'as', 'from'].includes(c.peek(1).key)) return undefined
  return c.acceptOneOf('distinct', 'all')
}

function filter(c: Cursor): Expression {
  c.advance()
  return c.parenthesized(() => {
    c.expect('where')
    return expression(c)
  })
}

function over(c: Cursor): Window | undefined {
  if (!c.at('over', '(') && !(c.at('over') && isIdentifier(c.peek(1)))) return undefined
  const { position } = c.advance()
  return c.at('(') ? windowSpecification(c) : { base: identifier(c), partitionBy: [], orderBy: [], position }
}

function frame(c: Cursor): Window['frame'] {
  c.refuse('measures', 'Row pattern recognition')
  const unit = c.acceptOneOf('rows', 'range', 'groups')
  if (!unit) return undefined
  const between = c.accept('between')
  const start = frameBound(c)
  if (between) c.expect('and')
  const end = between ? frameBound(c) : undefined
  c.refuse('exclude', 'EXCLUDE in a window frame')
  return { unit, start, end }
}

function frameBound(c: Cursor): FrameBound {
  const { position } = c
  if (c.accept('current', 'row')) return { side: 'current row', position }
  const distance = c.accept('unbounded') ? undefined : valueExpression(c)
  return { side: c.expectOneOf('preceding', 'following'), distance, position }
}

/** A call with every option spelled out: the value, the separator, whether overflow fails, the filler, and WITH COUNT. */
function listagg(c: Cursor): Call {
  const { position } = c.advance()
  const { distinct, args } = c.parenthesized(() => {
    const distinct = setQuantifier(c) === 'distinct'
    const value = expression(c)
    const separator = c.accept(',') ? c.string() : ''
    const truncates = c.accept('on', 'overflow') && c.expectOneOf('error', 'truncate') === 'truncate'
    const filler = truncates && c.peek().kind === 'string' ? c.string() : '...'
    const withCount = truncates && c.expectOneOf('with count', 'without count') === 'with count'
    return { distinct, args: [value, separator, !truncates, filler, withCount] }
  })
  c.expect('within', 'group')
  return { ...syntheticCall('listagg', args, position), distinct, orderBy: c.parenthesized(orderBy), ...modifiers(c) }
}

function modifiers(c: Cursor): Pick<Call, 'filter' | 'nullTreatment' | 'window'> {
  return {
    filter: c.at('filter', '(') ? filter(c) : undefined,
    nullTreatment: c.accept('ignore', 'nulls') ? 'ignore' : c.accept('respect', 'nulls') ? 'respect' : undefined,
    window: over(c),
  }
}

function substring(c: Cursor) {
  const args = c.commaSeparated(expression)
  if (args.length > 1) return { args }
  if (c.accept('from')) args.push(expression(c))
  else if (c.at('for')) args.push({ kind: 'number', text: '1', position: c.position })
  if (c.accept('for')) args.push(expression(c))
  return { args }
}

function position(c: Cursor) {
  const needle = valueExpression(c)
  c.expect('in')
  return { args: [needle, valueExpression(c)] }
}

function overlay(c: Cursor) {
  const args = c.commaSeparated(expression)
  for (const keyword of ['placing', 'from', 'for']) if (c.accept(keyword)) args.push(expression(c))
  return { args }
}

function trim(c: Cursor) {
  const side = c.acceptOneOf('leading', 'trailing', 'both')
  const before = c.at('from') ? [] : c.commaSeparated(expression)
  const after = c.accept('from') ? c.commaSeparated(expression) : []
  return { name: TRIM_FUNCTIONS[side ?? 'both'], args: [...after, ...before] }
}

function normalize(c: Cursor) {
  const args = [expression(c)]
  if (c.accept(',')) {
    const { position } = c
    args.push({ kind: 'string', value: c.expectOneOf('nfc', 'nfd', 'nfkc', 'nfkd').toUpperCase(), position })
  }
  return { args }
}
