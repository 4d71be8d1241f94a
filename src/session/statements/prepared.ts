import type { Parameter } from '../../analyzer/index.js'
import { SqlError, type Position } from '../../errors/index.js'
import type * as ast from '../../sql/index.js'
import type { Statement } from '../api.js'
import type { StatementContext } from '../context.js'
import { parseSql } from '../parse.js'
import type { PreparedStatement, SessionState } from '../state.js'
import type { Action } from './action.js'

export type Interpreter = (statement: ast.Statement, parameters: readonly Parameter[]) => Promise<Action>

/** Refusing these also keeps a prepared statement from running itself. */
const NOT_PREPARABLE = new Set<ast.Statement['kind']>(['prepare', 'execute', 'executeImmediate', 'deallocate'])

export function prepare({ name, parameterTypes, body }: ast.Prepare, state: SessionState): Action {
  checkPreparable(body.statement)
  const key = sessionName(name, state)
  const perform = () => {
    if (state.isPostgres && state.prepared.has(key)) {
      throw new SqlError('ALREADY_EXISTS', `Prepared statement already exists: ${key}`)
    }
    state.prepared.set(key, { text: body.text, parameterTypes })
  }
  return { command: 'PREPARE', perform }
}

export function deallocate({ name }: ast.Deallocate, state: SessionState): Action {
  if (!name) return { command: 'DEALLOCATE ALL', perform: () => state.prepared.clear() }
  const perform = () => {
    findPrepared(name, state)
    state.prepared.delete(sessionName(name, state))
  }
  return { command: 'DEALLOCATE', perform }
}

/** Binds the arguments of an EXECUTE, and has the statement that it names interpreted with them. */
export async function withPrepared(
  execute: ast.Execute | ast.ExecuteImmediate,
  context: StatementContext,
  parameters: readonly Parameter[],
  interpret: Interpreter,
): Promise<Action> {
  const { state } = context
  const { text, parameterTypes } =
    execute.kind === 'execute' ? findPrepared(execute.name, state) : { text: execute.sql, parameterTypes: [] }
  const bound = execute.args.map((arg, i) => argument(arg, parameterTypes.at(i), context, parameters))
  try {
    const statement = parsePrepared(text, state)
    const parameterCount = Math.max(statement.parameterCount, parameterTypes.length)
    checkParameterCount({ parameterCount }, bound.length, execute.position)
    // The inner statement's parameters are bound already, and are not the client's to describe.
    return { ...(await interpret(statement.tree, bound)), parameterTypes: undefined }
  } catch (error) {
    // A Postgres client would point into the EXECUTE, while the position is one in the prepared text.
    throw state.isPostgres && error instanceof SqlError && error.position
      ? new SqlError(error.code, error.message)
      : error
  }
}

function argument(
  operand: ast.Expression,
  type: ast.TypeNode | undefined,
  context: StatementContext,
  parameters: readonly Parameter[],
): Parameter {
  if (!type && operand.kind === 'string' && context.state.dialect === 'postgres') return { value: operand.value }
  const { position } = operand
  return context.constant(type ? { kind: 'cast', operand, type, safe: false, position } : operand, parameters)
}

export function findPrepared(name: ast.Identifier, state: SessionState): PreparedStatement {
  const prepared = state.prepared.get(sessionName(name, state))
  if (!prepared) throw new SqlError('NOT_FOUND', `Prepared statement not found: ${name.value}`)
  return prepared
}

/** The text may have come in a request's header, unseen by PREPARE. */
export function parsePrepared(text: string, state: SessionState): Statement {
  const [statement] = parseSql(text, state.dialect, 'single')
  checkPreparable(statement.tree)
  return statement
}

export function checkParameterCount(
  { parameterCount }: Pick<Statement, 'parameterCount'>,
  found: number,
  position: Position,
): void {
  if (found === parameterCount) return
  const message = `Incorrect number of parameters: expected ${parameterCount} but found ${found}`
  throw new SqlError('INVALID_PARAMETER_USAGE', message, position)
}

/** The name of a prepared statement or a savepoint. Presto keeps its case. */
export function sessionName({ value, quoted }: ast.Identifier, state: SessionState): string {
  return state.isPostgres && !quoted ? value.toLowerCase() : value
}

function checkPreparable({ kind }: ast.Statement): void {
  if (!NOT_PREPARABLE.has(kind)) return
  const name = kind.replace(/[A-Z]/, ' $&').toUpperCase()
  throw new SqlError('NOT_SUPPORTED', `Invalid statement type for prepared statement: ${name}`)
}
