import { notSupported, type Position } from '../../errors/index.js'
import type { Expression, ParsedStatement, Statement } from '../ast.js'
import { checkDepth } from '../tree.js'
import type { Cursor } from './cursor.js'
import { create, drop, insert } from './definitions.js'
import { identifier, label, qualifiedName, words } from './names.js'
import { expression } from './operators.js'
import { atQuery, query } from './queries.js'
import { reset, set, show } from './settings.js'
import { begin, commit, release, rollback, savepoint, start } from './transactions.js'
import { type } from './types.js'

/** By first word. Each reads on from the second. */
const STATEMENTS = new Map<string, (c: Cursor, position: Position) => Statement>(
  Object.entries({
    abort: rollback,
    begin,
    commit,
    create,
    deallocate,
    desc: describe,
    describe,
    discard,
    drop,
    end: commit,
    execute,
    explain,
    insert,
    prepare,
    release,
    reset,
    rollback,
    savepoint,
    set,
    show,
    start,
    use,
  }),
)

const UNSUPPORTED = words(`
  alter analyze call checkpoint close cluster comment copy declare delete deny do fetch grant listen lock merge
  move msck notify refresh reindex revoke truncate unlisten unload update vacuum`)

export function wholeStatement(c: Cursor): ParsedStatement {
  const { position, parameters: enclosing } = c
  c.parameters = { count: 0 }
  const parsed = { statement: statement(c), text: c.textFrom(position), parameterCount: c.parameters.count }
  c.parameters = enclosing
  checkDepth(parsed.statement)
  return parsed
}

function statement(c: Cursor): Statement {
  const { key, position } = c.peek()
  if (atQuery(c) || key === '(') return query(c)
  if (UNSUPPORTED.has(key)) throw notSupported(key.toUpperCase(), position)
  const parse = STATEMENTS.get(key) ?? c.fail('<statement>')
  c.advance()
  return c.nested(() => parse(c, position))
}

function use(c: Cursor, position: Position): Statement {
  const first = identifier(c)
  return c.accept('.')
    ? { kind: 'use', catalog: first, schema: label(c), position }
    : { kind: 'use', schema: first, position }
}

function describe(c: Cursor, position: Position): Statement {
  const isPrepared = (c.at('input') || c.at('output')) && ['word', 'quoted'].includes(c.peek(1).kind)
  if (!isPrepared) return { kind: 'showColumns', table: qualifiedName(c), position }
  return { kind: c.advance().key === 'input' ? 'describeInput' : 'describeOutput', name: identifier(c), position }
}

function explain(c: Cursor, position: Position): Statement {
  const listed = c.at('(') && !atQuery(c) ? c.list(explainOption) : []
  const flags = ['analyze', 'verbose'].filter((flag) => c.accept(flag)).map((flag) => [flag, 'true'] as const)
  const { analyze = 'false', ...options } = Object.fromEntries([...listed, ...flags])
  const isOff = ['false', 'off', '0'].includes(analyze)
  return { kind: 'explain', analyze: !isOff, options, statement: statement(c), position }
}

function explainOption(c: Cursor): [string, string] {
  const name = label(c).value.toLowerCase()
  return [name, c.at(',') || c.at(')') || c.atEnd() ? 'true' : c.advance().value.toLowerCase()]
}

function prepare(c: Cursor, position: Position): Statement {
  const name = identifier(c)
  const parameterTypes = c.at('(') ? c.list(type) : []
  c.expectOneOf('from', 'as')
  return { kind: 'prepare', name, parameterTypes, body: wholeStatement(c), position }
}

function execute(c: Cursor, position: Position): Statement {
  if (c.peek(1).kind === 'string' && c.accept('immediate')) {
    return { kind: 'executeImmediate', sql: c.string(), args: using(c), position }
  }
  return { kind: 'execute', name: identifier(c), args: c.at('(') ? c.list(expression) : using(c), position }
}

function using(c: Cursor): Expression[] {
  return c.accept('using') ? c.commaSeparated(expression) : []
}

function deallocate(c: Cursor, position: Position): Statement {
  c.accept('prepare')
  return { kind: 'deallocate', name: c.accept('all') ? undefined : identifier(c), position }
}

function discard(c: Cursor, position: Position): Statement {
  if (!c.accept('all')) throw notSupported(`DISCARD ${label(c).value.toUpperCase()}`, position)
  return { kind: 'discardAll', position }
}
