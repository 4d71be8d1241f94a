import type { IntervalField, NamedTypeNode, RowTypeNode, TypeNode } from '../ast.js'
import type { Cursor } from './cursor.js'
import { identifier, isIdentifier, label, qualifiedName } from './names.js'

const INTERVAL_FIELDS: readonly IntervalField[] = ['year', 'month', 'day', 'hour', 'minute', 'second']
const TWO_WORD_NAMES = ['double precision', 'character varying', 'char varying']

export function type(c: Cursor): TypeNode {
  return c.nested(() => {
    const { position } = c
    let result = c.at('row', '(') || c.at('struct', '<') ? rowType(c) : namedType(c)
    while (acceptArraySuffix(c)) result = { kind: 'namedType', name: 'array', args: [result], position }
    return result
  })
}

/** Whether a type's name is ahead and then a string, as in `TIMESTAMP(3) WITH TIME ZONE '...'`. */
export function atTypedLiteral(c: Cursor): boolean {
  let ahead = atTwoWordName(c) ? 2 : 1
  if (c.peek(ahead).key === '(') ahead = c.afterGroup(ahead)
  if (atZoneSuffix(c, ahead)) ahead += 3
  return c.peek(ahead).kind === 'string'
}

export function intervalFields(c: Cursor): { from?: IntervalField; to?: IntervalField } {
  const from = c.acceptOneOf(...INTERVAL_FIELDS)
  return { from, to: from && c.accept('to') ? c.expectOneOf(...INTERVAL_FIELDS) : undefined }
}

function namedType(c: Cursor): NamedTypeNode {
  const { position } = c
  if (!isIdentifier(c.peek())) c.fail('<type>')
  const name = typeWords(c)
  const args = typeArguments(c, name[0])
  if (atZoneSuffix(c, 0)) name.push(c.advance().key, c.advance().key, c.advance().key)
  return { kind: 'namedType', name: name.join(' '), args, position }
}

function typeWords(c: Cursor): string[] {
  if (atTwoWordName(c)) return [c.advance().key, c.advance().key]
  if (c.at('interval')) {
    c.advance()
    const { from, to } = intervalFields(c)
    return ['interval', ...(from ? [from] : []), ...(to ? ['to', to] : [])]
  }
  const parts = qualifiedName(c).map(({ value }) => value.toLowerCase())
  return [parts.join('.').replace(/^pg_catalog\./, '')]
}

function typeArguments(c: Cursor, name: string): (number | TypeNode)[] {
  if (c.at('(')) return c.list(() => (c.peek().kind === 'number' ? c.integer() : type(c)))
  return (name === 'array' || name === 'map') && c.at('<') ? angleBracketed(c, type) : []
}

function rowType(c: Cursor): RowTypeNode {
  const { key, position } = c.advance()
  return { kind: 'rowType', fields: key === 'row' ? c.list(rowField) : angleBracketed(c, structField), position }
}

/** A field's name is optional, so it takes a second word to tell `x double` from `double precision`. */
function rowField(c: Cursor): RowTypeNode['fields'][number] {
  const isInterval = c.at('interval') && c.peek(2).key === 'to'
  const isArraySuffix = c.peek(1).key === 'array' && !['(', '<'].includes(c.peek(2).key)
  const named = isIdentifier(c.peek(1)) && !atTwoWordName(c) && !atZoneSuffix(c, 1) && !isInterval && !isArraySuffix
  return named ? { name: identifier(c), type: type(c) } : { type: type(c) }
}

function structField(c: Cursor): RowTypeNode['fields'][number] {
  const name = label(c)
  c.expect(':')
  return { name, type: type(c) }
}

function angleBracketed<Item>(c: Cursor, item: (c: Cursor) => Item): Item[] {
  c.expect('<')
  const items = c.commaSeparated(item)
  c.expect('>')
  return items
}

/** `ARRAY`, `[]` or both. A size between the brackets means nothing, in Presto and Postgres alike. */
function acceptArraySuffix(c: Cursor): boolean {
  const keyword = c.at('array') && c.accept('array')
  if (!c.at('[')) return keyword
  c.advance()
  if (!c.at(']')) c.integer()
  c.expect(']')
  return true
}

const atTwoWordName = (c: Cursor) => TWO_WORD_NAMES.includes(`${c.peek().key} ${c.peek(1).key}`)

const atZoneSuffix = (c: Cursor, ahead: number) =>
  ['with', 'without'].includes(c.peek(ahead).key) &&
  c.peek(ahead + 1).key === 'time' &&
  c.peek(ahead + 2).key === 'zone'
