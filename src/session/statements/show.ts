import { callableFunctions, catalogName, schemaName, tableName } from '../../analyzer/index.js'
import type * as ast from '../../sql/index.js'
import { BOOLEAN, typeName, VARCHAR, type Type } from '../../types/index.js'
import { compareText } from '../../values/index.js'
import type { StatementContext } from '../context.js'
import { schemaNotFound } from '../errors.js'
import type { Action } from './action.js'
import { listing, type Row } from './listing.js'

const FUNCTION_COLUMNS = {
  Function: VARCHAR,
  'Return Type': VARCHAR,
  'Argument Types': VARCHAR,
  'Function Type': VARCHAR,
  Deterministic: BOOLEAN,
  Description: VARCHAR,
}
const PRESTO_FUNCTION_COLUMNS = {
  ...FUNCTION_COLUMNS,
  'Variable Arity': BOOLEAN,
  'Built In': BOOLEAN,
  Temporary: BOOLEAN,
  Language: VARCHAR,
}

const GRANT_COLUMNS = Object.fromEntries(
  'Grantor,Grantor Type,Grantee,Grantee Type,Catalog,Schema,Table,Privilege,Grantable,With Hierarchy'
    .split(',')
    .map((name) => [name, VARCHAR]),
)

export const show = (...args: Parameters<typeof listing>): Action => ({ command: 'SHOW', result: listing(...args) })

const sortedRows = (names: Iterable<string>): Row[] => [...names].sort(compareText).map((name) => [name])

/** Presto's times have no precision to spell. */
export function shownType(type: Type, { state }: StatementContext): string {
  return state.dialect === 'presto' ? typeName(type).replace(/\b(time|timestamp)\(3\)/g, '$1') : typeName(type)
}

export function showCatalogs({ like }: ast.ShowCatalogs, context: StatementContext): Action {
  return show(context, { Catalog: VARCHAR }, () => sortedRows(context.services.catalogs.keys()), like)
}

export function showSchemas({ catalog: name, like, position }: ast.ShowSchemas, context: StatementContext): Action {
  const catalog = context.catalog(catalogName(name, context.state, position))
  return show(context, { Schema: VARCHAR }, async () => sortedRows(await catalog.listSchemas()), like)
}

export function showTables({ schema: name = [], like, position }: ast.ShowTables, context: StatementContext): Action {
  const { catalog, schema } = schemaName(name, context.state, position)
  const list = async () => {
    const tables = await context.catalog(catalog).listTables(schema)
    if (!tables) throw schemaNotFound(schema)
    return sortedRows(tables)
  }
  return show(context, { Table: VARCHAR }, list, like)
}

export function showColumns({ table, like, position }: ast.ShowColumns, context: StatementContext): Action {
  const name = tableName(table, context.state, position)
  const list = async () => {
    const { columns } = await context.table(name)
    return columns.map(({ name, type, extra = '', comment = '' }) => [name, shownType(type, context), extra, comment])
  }
  return show(context, { Column: VARCHAR, Type: VARCHAR, Extra: VARCHAR, Comment: VARCHAR }, list, like)
}

/** Every function is built in, so a schema has none. */
export function showFunctions({ schema, like }: ast.ShowFunctions, context: StatementContext): Action {
  const list = () =>
    (schema ? [] : callableFunctions())
      .toSorted(
        (a, b) => compareText(a.name, b.name) || compareText(a.returns, b.returns) || compareText(a.args, b.args),
      )
      .map(({ name, returns, args, kind, volatile, doc }) => {
        return [name, returns, args, kind, !volatile, doc, args.endsWith('...'), true, false, '']
      })
  return show(context, context.state.dialect === 'presto' ? PRESTO_FUNCTION_COLUMNS : FUNCTION_COLUMNS, list, like)
}

/** There is no access control, so there are neither grants nor roles. */
export function showGrants({ table, position }: ast.ShowGrants, context: StatementContext): Action {
  return show(context, GRANT_COLUMNS, async () => {
    if (table) await context.table(tableName(table, context.state, position))
    return []
  })
}

export function showRoles({ granted, catalog, position }: ast.ShowRoles, context: StatementContext): Action {
  if (catalog) context.catalog(catalogName(catalog, context.state, position))
  return show(context, { [granted ? 'Role Grants' : 'Role']: VARCHAR }, () => [])
}
