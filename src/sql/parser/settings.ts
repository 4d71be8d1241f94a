import type { Position } from '../../errors/index.js'
import type { Expression, LikeFilter, Query, Statement } from '../ast.js'
import type { Cursor } from './cursor.js'
import { identifier, qualifiedName } from './names.js'
import { expression } from './operators.js'
import { query } from './queries.js'
import { selectAll } from './synthetic.js'
import { transactionModes } from './transactions.js'

/** Settings that have a phrase of their own, after which SET takes no `=`. */
const SETTING_PHRASES = {
  'time zone': 'timezone',
  'transaction isolation level': 'transaction_isolation',
  'session authorization': 'session_authorization',
  names: 'client_encoding',
  schema: 'search_path',
}

export function set(c: Cursor, position: Position): Statement {
  if (c.accept('session', 'characteristics', 'as', 'transaction')) {
    return { kind: 'setTransaction', scope: 'session', modes: transactionModes(c), position }
  }
  for (const phrase of ['role', 'path', 'session authorization']) c.refuse(phrase, `SET ${phrase.toUpperCase()}`)
  const local = c.acceptOneOf('session', 'local') === 'local'
  if (c.accept('transaction')) {
    return { kind: 'setTransaction', scope: 'transaction', modes: transactionModes(c), position }
  }
  const phrase = settingPhrase(c)
  const name = phrase ?? dottedName(c)
  if (!phrase) c.expectOneOf('=', 'to')
  const isDefault = c.accept('default') || (phrase === 'timezone' && c.accept('local'))
  return { kind: 'set', name, local, values: isDefault ? [] : c.commaSeparated(settingValue), position }
}

export function reset(c: Cursor, position: Position): Statement {
  if (!c.at('session', 'authorization')) c.accept('session')
  return { kind: 'reset', name: settingName(c), position }
}

export function show(c: Cursor, position: Position): Statement {
  for (const phrase of ['partitions', 'create function']) c.refuse(phrase, `SHOW ${phrase.toUpperCase()}`)
  if (c.accept('catalogs')) return { kind: 'showCatalogs', like: like(c), position }
  if (c.accept('schemas')) return { kind: 'showSchemas', catalog: from(c, identifier), like: like(c), position }
  if (c.accept('tables')) return { kind: 'showTables', schema: from(c, qualifiedName), like: like(c), position }
  if (c.accept('columns')) {
    return { kind: 'showColumns', table: from(c, qualifiedName) ?? c.fail(), like: like(c), position }
  }
  if (c.accept('functions')) return { kind: 'showFunctions', schema: from(c, qualifiedName), like: like(c), position }
  if (c.accept('create')) {
    const object = c.expectOneOf('schema', 'table', 'view', 'materialized view')
    return { kind: 'showCreate', object, name: qualifiedName(c), position }
  }
  if (c.accept('stats', 'for')) {
    return { kind: 'showStats', query: c.at('(') ? c.parenthesized(query) : wholeTable(c), position }
  }
  if (c.accept('grants')) {
    return { kind: 'showGrants', table: c.acceptOneOf('on table', 'on') && qualifiedName(c), position }
  }
  const roles = c.acceptOneOf('roles', 'current roles', 'role grants')
  if (roles) return { kind: 'showRoles', granted: roles === 'role grants', catalog: from(c, identifier), position }
  if (!c.at('session', 'authorization') && c.accept('session')) return { kind: 'showSession', like: like(c), position }
  return { kind: 'showSetting', name: settingName(c), position }
}

function wholeTable(c: Cursor): Query {
  const { position } = c
  const from = { kind: 'table', name: qualifiedName(c), position } as const
  return selectAll(from, position)
}

function from<Name>(c: Cursor, name: (c: Cursor) => Name): Name | undefined {
  return c.acceptOneOf('from', 'in') && name(c)
}

function like(c: Cursor): LikeFilter | undefined {
  return c.accept('like') ? { pattern: c.string(), escape: c.accept('escape') ? c.string() : undefined } : undefined
}

function settingName(c: Cursor): string | undefined {
  return c.accept('all') ? undefined : (settingPhrase(c) ?? dottedName(c))
}

function settingPhrase(c: Cursor): string | undefined {
  if (c.peek(1).key === '.') return undefined
  return Object.entries(SETTING_PHRASES).find(([phrase]) => c.accept(...phrase.split(' ')))?.[1]
}

function dottedName(c: Cursor): string {
  const parts = qualifiedName(c).map(({ value }) => value.toLowerCase())
  return parts.join('.')
}

function settingValue(c: Cursor): Expression {
  const { position } = c
  if (c.accept('on')) return { kind: 'string', value: 'on', position }
  const value = expression(c)
  if (value.kind !== 'name') return value
  const parts = value.parts.map(({ value, quoted }) => (quoted ? value : value.toLowerCase()))
  return { kind: 'string', value: parts.join('.'), position }
}
