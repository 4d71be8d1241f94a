import { notSupported, SqlError, type Position } from '../../errors/index.js'
import type * as ast from '../../sql/index.js'
import { ISOLATION_LEVELS } from '../settings/postgres.js'
import type { SessionState, Transaction } from '../state.js'
import type { Action } from './action.js'
import { sessionName } from './prepared.js'

/**
 * Each query sees the tables as they are when it starts, and a change takes effect at once. So a transaction is true
 * to READ COMMITTED for as long as it only reads, and anything more is refused.
 *
 * Where a transaction is begun twice or ended twice, Presto fails, while Postgres only warns.
 */

export function checkWritable(command: string, state: SessionState): void {
  if (state.isPostgres && state.settings.get('transaction_read_only') === 'on') {
    throw new SqlError('READ_ONLY_VIOLATION', `Cannot execute ${command} in a read-only transaction`)
  }
  if (state.transaction) {
    const message = `${command} is not supported inside a transaction, since it cannot be rolled back: turn autocommit on`
    throw new SqlError('NOT_SUPPORTED', message)
  }
}

/** Whether a failed transaction takes the statement. */
export function endsFailure(statement: ast.Statement): boolean {
  if (statement.kind === 'savepoint') return statement.action === 'rollback'
  return statement.kind === 'commit' || statement.kind === 'rollback'
}

export function startTransaction({ spelling, modes, position }: ast.StartTransaction, state: SessionState): Action {
  checkIsolation(modes, position)
  const perform = () => {
    if (!state.transaction) state.begin()
    else if (!state.isPostgres) throw notSupported('A nested transaction', position)
    if (state.isPostgres) setModes(modes, 'transaction', state)
  }
  return { command: spelling, perform }
}

export function setTransaction({ scope, modes, position }: ast.SetTransaction, state: SessionState): Action {
  if (!state.isPostgres) throw notSupported('SET TRANSACTION', position)
  checkIsolation(modes, position)
  return { command: 'SET', perform: () => setModes(modes, scope, state) }
}

export function commit(state: SessionState): Action {
  if (state.transaction?.status === 'failed') return rollback(state)
  const perform = () => {
    end(state)
    state.settings = state.settings.withoutLocals()
  }
  return { command: 'COMMIT', perform }
}

export function rollback(state: SessionState): Action {
  const perform = () => {
    const ended = end(state)
    if (ended && state.isPostgres) state.restore(ended.start)
  }
  return { command: 'ROLLBACK', perform }
}

export function savepoint({ action, name: identifier, position }: ast.Savepoint, state: SessionState): Action {
  if (!state.isPostgres) throw notSupported('SAVEPOINT', position)
  const name = sessionName(identifier, state)
  const perform = () => {
    const transaction = current(state)
    const { savepoints } = transaction
    if (action === 'create') return void savepoints.push({ name, snapshot: state.snapshot() })

    const index = savepoints.findLastIndex((savepoint) => savepoint.name === name)
    if (index < 0) throw new SqlError('NOT_FOUND', `Savepoint does not exist: ${name}`)
    if (action === 'release') return void savepoints.splice(index)

    savepoints.splice(index + 1)
    state.restore(savepoints[index].snapshot)
    transaction.status = 'open'
  }
  return { command: action === 'create' ? 'SAVEPOINT' : action.toUpperCase(), perform }
}

function current({ transaction }: SessionState): Transaction {
  if (!transaction) throw new SqlError('NOT_IN_TRANSACTION', 'No transaction in progress')
  return transaction
}

function end(state: SessionState): Transaction | undefined {
  const ended = state.isPostgres ? state.transaction : current(state)
  state.transaction = undefined
  return ended
}

function checkIsolation({ isolation }: ast.TransactionModes, position: Position): void {
  if (isolation && !ISOLATION_LEVELS.includes(isolation)) {
    throw notSupported(`Isolation level ${isolation.toUpperCase()}`, position)
  }
}

function setModes(
  { isolation, readOnly }: ast.TransactionModes,
  scope: ast.SetTransaction['scope'],
  state: SessionState,
) {
  const set = (name: string, value: string) =>
    scope === 'session' ? state.set(`default_${name}`, value) : state.setLocal(name, value)
  if (isolation) set('transaction_isolation', isolation)
  if (readOnly !== undefined) set('transaction_read_only', readOnly ? 'on' : 'off')
}
