/**
 * The standard's JSON functions. Each becomes a call with all its options spelled out, in the order that the function
 * of the same name in `functions/json/standard.ts` takes them.
 */
import { notSupported, SqlError, type Position } from '../../errors/index.js'
import type { Expression, TypeNode } from '../ast.js'
import type { Cursor } from './cursor.js'
import { identifier, label } from './names.js'
import { expression } from './operators.js'
import { syntheticCall, type Argument } from './synthetic.js'
import { type } from './types.js'

/** Each reads what is between the parentheses. */
const PARSERS = new Map<string, (c: Cursor, position: Position) => Expression>([
  ['json_exists', jsonExists],
  ['json_value', jsonValue],
  ['json_query', jsonQuery],
  ['json_array', jsonArray],
  ['json_object', jsonObject],
])

const QUERY_FALLBACKS = { error: null, null: null, 'empty array': '[]', 'empty object': '{}' }

export function sqlJsonCall(c: Cursor): Expression | undefined {
  const parse = PARSERS.get(c.peek().key)
  if (!parse) return undefined
  const { position } = label(c)
  return c.parenthesized(() => parse(c, position))
}

function jsonExists(c: Cursor, position: Position): Expression {
  const { target, passing } = pathInvocation(c)
  const onError = c.acceptOneOf('true', 'false', 'unknown', 'error')
  if (onError) c.expect('on', 'error')
  const fallback = onError === 'unknown' ? null : onError === 'true'
  return syntheticCall('json exists', [...target, onError === 'error', fallback, ...passing], position)
}

function jsonValue(c: Cursor, position: Position): Expression {
  const { target, passing } = pathInvocation(c)
  const returned = c.accept('returning') ? type(c) : varchar(position)
  const none = nullOf(returned)
  const fallbacks = onEmptyAndOnError(c, none, () => {
    const choice = c.acceptOneOf('error', 'null', 'default')
    if (choice !== 'default') return choice && [choice === 'error', none]
    return [false, { kind: 'cast', operand: expression(c), type: returned, safe: false, position }]
  })
  return syntheticCall('json value', [...target, ...fallbacks, ...passing], position)
}

function jsonQuery(c: Cursor, position: Position): Expression {
  const { target, passing } = pathInvocation(c)
  const output = returning(c)
  const wrapping = c.acceptOneOf('without', 'with conditional', 'with unconditional', 'with')
  if (wrapping) c.expectOneOf('array wrapper', 'wrapper')
  const wrapper = wrapping === 'with' ? 'unconditional' : (wrapping?.replace('with ', '') ?? 'without')
  const quotes = c.acceptOneOf('keep quotes', 'omit quotes')
  if (quotes) c.accept('on', 'scalar', 'string')
  const fallbacks = onEmptyAndOnError(c, null, () => {
    const choice = c.acceptOneOf('error', 'null', 'empty array', 'empty object')
    return choice && [choice === 'error', QUERY_FALLBACKS[choice]]
  })
  const args = [...target, ...fallbacks, wrapper, quotes === 'omit quotes', ...passing]
  return output(syntheticCall('json query', args, position))
}

function jsonArray(c: Cursor, position: Position): Expression {
  const elements = isEmpty(c) ? [] : c.commaSeparated(item)
  const keepsNulls = c.acceptOneOf('null on null', 'absent on null') === 'null on null'
  return returning(c)(syntheticCall('json array', [keepsNulls, ...elements.flat()], position))
}

function jsonObject(c: Cursor, position: Position): Expression {
  const members = isEmpty(c) ? [] : c.commaSeparated(member)
  const keepsNulls = c.acceptOneOf('null on null', 'absent on null') !== 'absent on null'
  const uniqueness = c.acceptOneOf('with unique', 'without unique')
  if (uniqueness) c.accept('keys')
  const args = [keepsNulls, uniqueness === 'with unique', ...members.flat()]
  return returning(c)(syntheticCall('json object', args, position))
}

const isEmpty = (c: Cursor) => c.at(')') || (c.at('returning') && c.peek(1).kind === 'word')

function member(c: Cursor): Argument[] {
  // A column may be named `key`.
  const isKeyword = c.at('key') && (c.at('key', '(') || c.peek(1).kind !== 'symbol') && !c.at('key', 'value')
  if (isKeyword) c.advance()
  const key = expression(c)
  c.expectOneOf('value', ':')
  return [key, ...item(c)]
}

/** A value, after whether it is the text of a JSON document. */
function item(c: Cursor): [isJson: boolean, value: Expression] {
  const value = expression(c)
  const isJson = acceptFormat(c) || (value.kind === 'call' && value.name[0].value === 'json output')
  return [isJson, isJson ? document(value) : value]
}

const document = (text: Expression) => syntheticCall('json input', [text], text.position)

function pathInvocation(c: Cursor): { target: Argument[]; passing: Argument[] } {
  const input = expression(c)
  acceptFormat(c)
  c.expect(',')
  const path = c.string()
  const names = new Set<string>()
  const parameter = (): Argument[] => {
    const value = item(c)
    c.expect('as')
    const { value: written, quoted, position } = identifier(c)
    const name = quoted ? written : written.toUpperCase()
    if (names.has(name)) {
      throw new SqlError(
        'DUPLICATE_PARAMETER_NAME',
        `${name} JSON path parameter is specified more than once`,
        position,
      )
    }
    names.add(name)
    return [name, ...value]
  }
  return { target: [document(input), path], passing: c.accept('passing') ? c.commaSeparated(parameter).flat() : [] }
}

/** For ON EMPTY and then for ON ERROR: whether the call fails, and its result if not. */
function onEmptyAndOnError(c: Cursor, none: Argument, behavior: () => [boolean, Argument] | undefined): Argument[] {
  const unstated = [false, none]
  const first = behavior()
  if (!first) return [...unstated, ...unstated]
  if (c.expectOneOf('on empty', 'on error') === 'on error') return [...unstated, ...first]
  const second = behavior()
  if (second) c.expect('on', 'error')
  return [...first, ...(second ?? unstated)]
}

/** Reads any RETURNING clause, and gives what applies it to the text of a document. */
function returning(c: Cursor): (text: Expression) => Expression {
  const returned = c.accept('returning') ? type(c) : varchar(c.position)
  acceptFormat(c)
  return (text) => syntheticCall('json output', [text, nullOf(returned)], text.position)
}

function acceptFormat(c: Cursor): boolean {
  if (!c.accept('format', 'json')) return false
  const { position } = c
  const encoding = c.accept('encoding') ? c.expectOneOf('utf8', 'utf16', 'utf32') : 'utf8'
  if (encoding !== 'utf8') throw notSupported(`JSON in ${encoding.toUpperCase()}`, position)
  return true
}

const varchar = (position: Position): TypeNode => ({ kind: 'namedType', name: 'varchar', args: [], position })

function nullOf(type: TypeNode): Expression {
  const { position } = type
  return { kind: 'cast', operand: { kind: 'null', position }, type, safe: false, position }
}
