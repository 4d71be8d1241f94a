import { schemaName, type Parameter } from '../../analyzer/index.js'
import { notSupported, SqlError } from '../../errors/index.js'
import type * as ast from '../../sql/index.js'
import { isInteger, typeName, VARCHAR } from '../../types/index.js'
import type { StatementContext } from '../context.js'
import { schemaNotFound } from '../errors.js'
import { searchPathOf } from '../settings/search-path.js'
import { zoneOfInterval } from '../settings/time-zone.js'
import type { SessionState } from '../state.js'
import type { Action } from './action.js'
import { show } from './show.js'

export function use({ catalog, schema, position }: ast.Use, context: StatementContext): Action {
  const name = schemaName(catalog ? [catalog, schema] : [schema], context.state, position)
  const perform = async () => {
    const schemas = await context.catalog(name.catalog).listSchemas()
    if (!schemas.includes(name.schema)) throw schemaNotFound(name.schema)
    context.state.use(name)
  }
  return { command: 'USE', perform }
}

export function set(
  { name, local, values, position }: ast.SetSetting,
  context: StatementContext,
  parameters: readonly Parameter[],
): Action {
  const { state } = context
  if (local && !state.isPostgres) throw notSupported('SET LOCAL', position)
  const perform = () => {
    if (name.includes('.') && !state.isPostgres) context.catalog(name.slice(0, name.indexOf('.')))
    const words = values.map((value) => (name === 'timezone' ? zoneText : settingText)(value, context, parameters))
    const text = name === 'search_path' ? searchPathOf(words) : words.join(', ')
    const value = words.length > 0 ? text : undefined
    // A transaction's modes end with it, however they are set.
    if (local || name.startsWith('transaction_')) state.setLocal(name, value)
    else state.set(name, value)
  }
  return { command: 'SET', perform }
}

function settingText(expression: ast.Expression, context: StatementContext, parameters: readonly Parameter[]): string {
  if (expression.kind === 'number') return expression.text
  const { type, value } = context.constant(expression, parameters)
  if (value !== null && (type.kind === 'varchar' || type.kind === 'boolean' || isInteger(type))) return String(value)
  const message = `A setting takes a string, a number or a boolean, not ${value === null ? 'NULL' : typeName(type)}`
  throw new SqlError('INVALID_SESSION_PROPERTY', message, expression.position)
}

function zoneText(expression: ast.Expression, context: StatementContext, parameters: readonly Parameter[]): string {
  const { isPostgres } = context.state
  if (isPostgres && expression.kind === 'number') return expression.text
  const { type, value } = context.constant(expression, parameters)
  if (value !== null && (type.kind === 'varchar' || (isPostgres && isInteger(type)))) return String(value)
  if (value !== null && type.kind === 'interval day to second') return zoneOfInterval(Number(value), isPostgres)
  const message = `A time zone is a string or an interval of hours and minutes, not ${typeName(type)}`
  throw new SqlError('TYPE_MISMATCH', message, expression.position)
}

export function reset({ name }: ast.ResetSetting, state: SessionState): Action {
  const perform = () => {
    if (name) state.set(name, undefined)
    else state.settings = state.settings.reset()
  }
  return { command: 'RESET', perform }
}

export function discardAll(state: SessionState): Action {
  if (!state.isPostgres) throw notSupported('DISCARD')
  const perform = () => {
    if (state.transaction) throw notSupported('DISCARD ALL inside a transaction')
    state.restore(state.initial)
    state.prepared.clear()
  }
  return { command: 'DISCARD ALL', perform }
}

export function showSetting({ name }: ast.ShowSetting, context: StatementContext): Action {
  const { state } = context
  if (name)
    return show(context, { [state.settings.definition(name).name]: VARCHAR }, () => [[state.settings.get(name)]])
  const list = () =>
    [...state.settings.all()].map(([key, value]) => {
      const { name, description } = state.settings.definition(key)
      return [name, value, description]
    })
  return show(context, { name: VARCHAR, setting: VARCHAR, description: VARCHAR }, list)
}

export function showSession({ like }: ast.ShowSession, context: StatementContext): Action {
  const list = () => {
    const { settings } = context.state
    return [...settings.all()].map(([key, value]) => {
      const { type = 'varchar', description } = settings.definition(key)
      return [key, value, settings.defaultOf(key), type, description]
    })
  }
  const columns = { Name: VARCHAR, Value: VARCHAR, Default: VARCHAR, Type: VARCHAR, Description: VARCHAR }
  return show(context, columns, list, like)
}
