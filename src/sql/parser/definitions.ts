import { notSupported, type Position } from '../../errors/index.js'
import type { ColumnDefinition, Property, Statement } from '../ast.js'
import type { Cursor } from './cursor.js'
import { identifier, label, qualifiedName, words } from './names.js'
import { expression } from './operators.js'
import { atQuery, query } from './queries.js'
import { type } from './types.js'

const MODIFIERS = words(
  'external foreign global local materialized or recursive replace temp temporary unique unlogged',
)
const OBJECTS = words(`
  catalog database domain extension function index procedure role schema sequence table trigger type user view`)
const CONSTRAINTS = ['constraint', 'primary key', 'foreign key', 'unique (', 'check (']
const COLUMN_OPTIONS = ['constraint', 'primary key', 'unique', 'check', 'references', 'default', 'generated', 'collate']

export function create(c: Cursor, position: Position): Statement {
  const object = objectKind(c, 'CREATE', position)
  const ifNotExists = c.accept('if', 'not', 'exists')
  const name = qualifiedName(c)
  if (object === 'schema') {
    c.refuse('authorization')
    return { kind: 'createSchema', name, ifNotExists, properties: properties(c), position }
  }
  if (atTableAs(c)) {
    const columns = c.at('(') ? c.list(identifier) : undefined
    const table = { name, ifNotExists, columns, comment: comment(c), properties: properties(c), position }
    c.expect('as')
    const source = query(c)
    const withData = c.acceptOneOf('with data', 'with no data') !== 'with no data'
    return { kind: 'createTableAs', ...table, query: source, withData }
  }
  const columns = c.list(columnDefinition)
  return { kind: 'createTable', name, ifNotExists, columns, comment: comment(c), properties: properties(c), position }
}

export function insert(c: Cursor, position: Position): Statement {
  c.refuse('overwrite', 'INSERT OVERWRITE')
  c.expect('into')
  const name = qualifiedName(c)
  const columns = c.at('(') && !atQuery(c) ? c.list(identifier) : undefined
  c.refuse('default values')
  const source = query(c)
  for (const phrase of ['on conflict', 'returning']) c.refuse(phrase)
  return { kind: 'insert', name, columns, query: source, position }
}

export function drop(c: Cursor, position: Position): Statement {
  const object = objectKind(c, 'DROP', position)
  const ifExists = c.accept('if', 'exists')
  const name = qualifiedName(c)
  const cascade = c.acceptOneOf('cascade', 'restrict') === 'cascade'
  return object === 'schema'
    ? { kind: 'dropSchema', name, ifExists, cascade, position }
    : { kind: 'dropTable', name, ifExists, position }
}

function objectKind(c: Cursor, verb: string, position: Position): 'schema' | 'table' {
  const plain = c.acceptOneOf('schema', 'table')
  if (plain) return plain
  const phrase = [verb]
  while (MODIFIERS.has(c.peek().key)) phrase.push(c.advance().key)
  if (!OBJECTS.has(c.peek().key)) c.fail()
  throw notSupported([...phrase, c.peek().key].join(' ').toUpperCase(), position)
}

/** Whether an AS follows outside all parentheses, past any column names, comment and properties. */
function atTableAs(c: Cursor): boolean {
  let ahead = 0
  for (let token = c.peek(); token.kind !== 'end' && token.key !== ';'; token = c.peek(ahead)) {
    if (token.key === 'as') return c.peek(ahead - 1).key !== 'stored'
    ahead = token.key === '(' ? c.afterGroup(ahead) : ahead + 1
  }
  return false
}

function columnDefinition(c: Cursor): ColumnDefinition {
  c.refuse('like', 'CREATE TABLE LIKE')
  for (const phrase of CONSTRAINTS) c.refuse(phrase, 'A table constraint')
  const column = { name: identifier(c), type: type(c), notNull: c.acceptOneOf('not null', 'null') === 'not null' }
  for (const phrase of COLUMN_OPTIONS) c.refuse(phrase, `${phrase.toUpperCase()} on a column`)
  return { ...column, comment: comment(c) }
}

function comment(c: Cursor): string | undefined {
  return c.accept('comment') ? c.string() : undefined
}

function properties(c: Cursor): Property[] {
  if (!c.accept('with')) return []
  return c.list(() => {
    const name = label(c)
    c.expect('=')
    return { name, value: expression(c) }
  })
}
