import { SqlError, type Position } from '../../errors/index.js'
import type { Expression } from '../ast.js'
import { call, keywordCall } from './calls.js'
import type { Cursor } from './cursor.js'
import { identifier, isIdentifier, label, qualifiedName, words } from './names.js'
import { expression } from './operators.js'
import { atSubquery, subquery } from './queries.js'
import { atTypedLiteral, intervalFields, type } from './types.js'

const SESSION_VALUES = words(`
  current_catalog current_date current_path current_schema current_time current_timestamp current_user localtime
  localtimestamp`)

/** The Postgres protocol counts parameters in 16 bits. */
const MAX_PARAMETERS = 65_535

/** An operand: whatever has no operator outside its own brackets or keywords. */
export function primary(c: Cursor): Expression {
  const { kind, key, position } = c.peek()
  if (kind === 'number') return { kind, text: c.advance().value, position }
  if (kind === 'string') return { kind, value: c.advance().value, position }
  if (kind === 'binary') return { kind, hex: c.advance().value, position }
  if (kind === 'parameter') return parameter(c)
  if (atLambda(c)) return lambda(c)
  if (key === '(') return parenthesized(c)
  return keywordForm(c) ?? keywordCall(c) ?? named(c)
}

function keywordForm(c: Cursor): Expression | undefined {
  const { key, position } = c.peek()
  const next = c.peek(1)
  if (SESSION_VALUES.has(key)) return sessionValue(c)
  switch (key) {
    case 'null':
      c.advance()
      return { kind: 'null', position }
    case 'true':
    case 'false':
      return { kind: 'boolean', value: c.advance().key === 'true', position }
    case 'case':
      return caseExpression(c)
    case 'interval':
      return c.peek(next.key === '-' || next.key === '+' ? 2 : 1).kind === 'string' ? interval(c) : undefined
    case 'array':
      if (c.options.postgres) c.refuse('array (', 'ARRAY(subquery)')
      return c.accept('array', '[') ? arrayElements(c, position) : undefined
  }
  if (next.key !== '(') return undefined
  switch (key) {
    case 'row':
      c.advance()
      return { kind: 'row', elements: c.list(expression), position }
    case 'exists':
      c.advance()
      return { kind: 'exists', query: subquery(c), position }
    case 'cast':
    case 'try_cast':
      return cast(c)
    case 'extract':
      return extract(c)
  }
}

function named(c: Cursor): Expression {
  const { position } = c
  if (c.at('left', '(') || c.at('right', '(')) return call(c, [label(c)])
  if (!isIdentifier(c.peek())) c.fail('<expression>')
  if (atTypedLiteral(c)) return { kind: 'typedLiteral', type: type(c), value: c.string(), position }
  const parts = qualifiedName(c)
  return c.at('(') ? call(c, parts) : { kind: 'name', parts, position }
}

function parenthesized(c: Cursor): Expression {
  const { position } = c
  if (atSubquery(c)) return { kind: 'subquery', query: subquery(c), position }
  const elements = c.list(expression)
  return elements.length === 1 ? elements[0] : { kind: 'row', elements, position }
}

function parameter(c: Cursor): Expression {
  const { value, position } = c.advance()
  const { count, style = value[0] } = c.parameters
  if (style !== value[0]) throw new SqlError('SYNTAX_ERROR', 'A statement cannot mix ? and $n parameters', position)
  const number = value === '?' ? count + 1 : Number(value.slice(1))
  if (number < 1 || number > MAX_PARAMETERS) {
    throw new SqlError('SYNTAX_ERROR', `Parameters are numbered from 1 to ${MAX_PARAMETERS}`, position)
  }
  c.parameters = { count: Math.max(count, number), style }
  return { kind: 'parameter', index: number - 1, position }
}

/** In Postgres, `doc -> 'key'` and `doc -> 0` read JSON. */
function atLambda(c: Cursor): boolean {
  const arrow = c.at('(') ? c.afterGroup() : 1
  if (c.peek(arrow).key !== '->') return false
  return !c.options.postgres || !['string', 'number'].includes(c.peek(arrow + 1).kind)
}

function lambda(c: Cursor): Expression {
  const { position } = c
  const parameters = c.at('(') ? c.possiblyEmptyList(identifier) : [identifier(c)]
  c.expect('->')
  return { kind: 'lambda', parameters, body: expression(c), position }
}

function sessionValue(c: Cursor): Expression {
  const { key: name, position } = c.advance()
  const [precision] = c.at('(') ? c.possiblyEmptyList(() => c.integer()) : []
  return { kind: 'sessionValue', name, precision, position }
}

function caseExpression(c: Cursor): Expression {
  const { position } = c.advance()
  const operand = c.at('when') ? undefined : expression(c)
  const branches = []
  do {
    c.expect('when')
    const when = expression(c)
    c.expect('then')
    branches.push({ when, then: expression(c) })
  } while (c.at('when'))
  const otherwise = c.accept('else') ? expression(c) : undefined
  c.expect('end')
  return { kind: 'case', operand, branches, otherwise, position }
}

function interval(c: Cursor): Expression {
  const { position } = c.advance()
  const negated = c.acceptOneOf('-', '+') === '-'
  return { kind: 'interval', negated, value: c.string(), ...intervalFields(c), position }
}

/** Reads on from the opening bracket. Postgres lets an inner array leave out its ARRAY. */
function arrayElements(c: Cursor, position: Position): Expression {
  const element = () => (c.at('[') ? c.nested(() => arrayElements(c, c.advance().position)) : expression(c))
  const elements = c.at(']') ? [] : c.commaSeparated(element)
  c.expect(']')
  return { kind: 'array', elements, position }
}

function cast(c: Cursor): Expression {
  const { key, position } = c.advance()
  return c.parenthesized(() => {
    const operand = expression(c)
    c.expect('as')
    return { kind: 'cast', operand, type: type(c), safe: key === 'try_cast', position }
  })
}

function extract(c: Cursor): Expression {
  const { position } = c.advance()
  return c.parenthesized(() => {
    const field = (c.peek().kind === 'string' ? c.string() : identifier(c).value).toLowerCase()
    c.expect('from')
    return { kind: 'extract', field, operand: expression(c), position }
  })
}
