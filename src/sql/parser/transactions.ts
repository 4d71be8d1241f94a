import type { Position } from '../../errors/index.js'
import type { Statement, TransactionModes } from '../ast.js'
import type { Cursor } from './cursor.js'
import { identifier } from './names.js'

export function begin(c: Cursor, position: Position): Statement {
  skipNoiseWord(c)
  return { kind: 'startTransaction', spelling: 'BEGIN', modes: transactionModes(c), position }
}

export function start(c: Cursor, position: Position): Statement {
  c.expect('transaction')
  return { kind: 'startTransaction', spelling: 'START TRANSACTION', modes: transactionModes(c), position }
}

export function commit(c: Cursor, position: Position): Statement {
  skipNoiseWord(c)
  refuseChain(c)
  return { kind: 'commit', position }
}

export function rollback(c: Cursor, position: Position): Statement {
  skipNoiseWord(c)
  refuseChain(c)
  if (!c.accept('to')) return { kind: 'rollback', position }
  c.accept('savepoint')
  return { kind: 'savepoint', action: 'rollback', name: identifier(c), position }
}

export function savepoint(c: Cursor, position: Position): Statement {
  return { kind: 'savepoint', action: 'create', name: identifier(c), position }
}

export function release(c: Cursor, position: Position): Statement {
  c.accept('savepoint')
  return { kind: 'savepoint', action: 'release', name: identifier(c), position }
}

/** Presto separates modes with commas; in Postgres the commas are optional. */
export function transactionModes(c: Cursor): TransactionModes {
  let modes: TransactionModes = {}
  for (
    let mode = transactionMode(c);
    mode;
    mode = c.accept(',') ? (transactionMode(c) ?? c.fail()) : transactionMode(c)
  ) {
    modes = { ...modes, ...mode }
  }
  return modes
}

function transactionMode(c: Cursor): TransactionModes | undefined {
  if (c.accept('isolation', 'level')) {
    return { isolation: c.expectOneOf('read uncommitted', 'read committed', 'repeatable read', 'serializable') }
  }
  if (c.accept('read')) return { readOnly: c.expectOneOf('only', 'write') === 'only' }
  return c.acceptOneOf('deferrable', 'not deferrable') && {}
}

function skipNoiseWord(c: Cursor): void {
  c.acceptOneOf('work', 'transaction')
}

function refuseChain(c: Cursor): void {
  c.refuse('and chain')
  c.accept('and', 'no', 'chain')
}
