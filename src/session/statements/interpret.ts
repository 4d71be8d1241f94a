import type { Parameter } from '../../analyzer/index.js'
import { notSupported, SqlError } from '../../errors/index.js'
import type * as ast from '../../sql/index.js'
import type { StatementContext } from '../context.js'
import type { Action } from './action.js'
import { createSchema, createTable, dropSchema, dropTable } from './definitions.js'
import { describeInput, describeOutput } from './describe-prepared.js'
import { explain } from './explain.js'
import { deallocate, prepare, withPrepared } from './prepared.js'
import { query } from './queries.js'
import { discardAll, reset, set, showSession, showSetting, use } from './settings.js'
import { showCreate } from './show-create.js'
import { showStats } from './show-stats.js'
import { showCatalogs, showColumns, showFunctions, showGrants, showRoles, showSchemas, showTables } from './show.js'
import { commit, endsFailure, rollback, savepoint, setTransaction, startTransaction } from './transactions.js'
import { createTableAs, insert } from './writes.js'

export async function interpret(
  statement: ast.Statement,
  context: StatementContext,
  parameters: readonly Parameter[],
  isExplained = false,
): Promise<Action> {
  const { state } = context
  if (state.transaction?.status === 'failed' && !endsFailure(statement)) {
    const message = 'Current transaction is aborted, commands ignored until end of transaction block'
    throw new SqlError('TRANSACTION_ALREADY_ABORTED', message)
  }
  const interpretInner = (inner: ast.Statement, bound: readonly Parameter[]) =>
    interpret(inner, context, bound, isExplained)

  switch (statement.kind) {
    case 'query':
      return query(statement, context, parameters)
    case 'explain':
      // A prepared statement could otherwise explain itself without end.
      if (isExplained) throw notSupported('EXPLAIN of an EXPLAIN', statement.position)
      return explain(statement, context, parameters, (inner, bound) => interpret(inner, context, bound, true))
    case 'createTableAs':
      return createTableAs(statement, context, parameters)
    case 'insert':
      return insert(statement, context, parameters)

    case 'createSchema':
      return createSchema(statement, context, parameters)
    case 'createTable':
      return createTable(statement, context, parameters)
    case 'dropSchema':
      return dropSchema(statement, context)
    case 'dropTable':
      return dropTable(statement, context)

    case 'showCatalogs':
      return showCatalogs(statement, context)
    case 'showSchemas':
      return showSchemas(statement, context)
    case 'showTables':
      return showTables(statement, context)
    case 'showColumns':
      return showColumns(statement, context)
    case 'showFunctions':
      return showFunctions(statement, context)
    case 'showCreate':
      return showCreate(statement, context)
    case 'showStats':
      return showStats(statement, context, parameters)
    case 'showGrants':
      return showGrants(statement, context)
    case 'showRoles':
      return showRoles(statement, context)

    case 'prepare':
      return prepare(statement, state)
    case 'execute':
    case 'executeImmediate':
      return withPrepared(statement, context, parameters, interpretInner)
    case 'deallocate':
      return deallocate(statement, state)
    case 'describeInput':
      return describeInput(statement, context, interpretInner)
    case 'describeOutput':
      return describeOutput(statement, context, interpretInner)

    case 'startTransaction':
      return startTransaction(statement, state)
    case 'setTransaction':
      return setTransaction(statement, state)
    case 'savepoint':
      return savepoint(statement, state)
    case 'commit':
      return commit(state)
    case 'rollback':
      return rollback(state)

    case 'use':
      return use(statement, context)
    case 'set':
      return set(statement, context, parameters)
    case 'reset':
      return reset(statement, state)
    case 'showSetting':
      return showSetting(statement, context)
    case 'showSession':
      return showSession(statement, context)
    case 'discardAll':
      return discardAll(state)
  }
}
