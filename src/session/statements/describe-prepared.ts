import { resolveType, type TableName } from '../../analyzer/index.js'
import type { Query } from '../../planner/index.js'
import { nodesOf } from '../../planner/tree.js'
import type * as ast from '../../sql/index.js'
import { bitsOfType, BOOLEAN, INTEGER, physicalOf, UNKNOWN, VARCHAR, type Type } from '../../types/index.js'
import type { StatementContext } from '../context.js'
import { ROW_COUNT } from '../writes/run-write.js'
import type { Action } from './action.js'
import { listing } from './listing.js'
import { findPrepared, parsePrepared, type Interpreter } from './prepared.js'
import { shownType } from './show.js'

const OUTPUT_COLUMNS = {
  'Column Name': VARCHAR,
  Catalog: VARCHAR,
  Schema: VARCHAR,
  Table: VARCHAR,
  Type: VARCHAR,
  'Type Size': INTEGER,
  Aliased: BOOLEAN,
}

export function describeInput({ name }: ast.DescribeInput, context: StatementContext, interpret: Interpreter): Action {
  const list = async () => {
    const { parameters, action } = await describe(name, context, interpret)
    return parameters.map(({ type }, i) => [i, shownType(type ?? action.parameterTypes?.[i] ?? UNKNOWN, context)])
  }
  return { command: 'SHOW', result: listing(context, { Position: INTEGER, Type: VARCHAR }, list) }
}

export function describeOutput(
  { name }: ast.DescribeOutput,
  context: StatementContext,
  interpret: Interpreter,
): Action {
  const list = async () => {
    const { tree, action } = await describe(name, context, interpret)
    const aliases = tree.kind === 'query' ? aliasesOf(tree) : []
    const columns = action.write ? [ROW_COUNT] : (action.result?.columns ?? [])
    const analyzed = action.result?.analyzed
    return columns.map(({ name, type }, i) => {
      const { catalog = '', schema = '', table = '' } = (analyzed && originOf(analyzed, i, context)) ?? {}
      const isAliased = aliases.includes(name.toLowerCase())
      return [name, catalog, schema, table, shownType(type, context), fixedSize(type), isAliased]
    })
  }
  return { command: 'SHOW', result: listing(context, OUTPUT_COLUMNS, list) }
}

async function describe(name: ast.Identifier, { state }: StatementContext, interpret: Interpreter) {
  const { text, parameterTypes } = findPrepared(name, state)
  const { tree, parameterCount } = parsePrepared(text, state)
  const declared = parameterTypes.map((type) => resolveType(type, state.dialect))
  const parameters = Array.from({ length: parameterCount }, (_, i) => ({ type: declared.at(i) }))
  return { tree, parameters, action: await interpret(tree, parameters) }
}

/** A column that is selected as it is stored keeps its id from the scan up. */
function originOf({ plan, columns }: Query, index: number, context: StatementContext): TableName | undefined {
  const scans = nodesOf(plan).filter((node) => node.kind === 'scan')
  const scan = scans.find((scan) => scan.columns.some(({ id }) => id === columns[index].id))
  return scan && context.nameOf(scan.table)
}

function aliasesOf(body: ast.QueryBody): string[] {
  if (body.kind === 'query') return aliasesOf(body.body)
  if (body.kind === 'setOperation') return aliasesOf(body.operands[0])
  if (body.kind === 'values') return []
  return body.items.flatMap((item) => (item.kind === 'item' && item.alias ? [item.alias.value.toLowerCase()] : []))
}

/** The bytes in which Presto holds a value, or 0 where that varies. */
function fixedSize(type: Type): number {
  if (type.kind === 'decimal') return type.precision <= 18 ? 8 : 16
  if (type.kind === 'uuid' || type.kind === 'ipaddress') return 16
  if (type.kind === 'time') return 8
  if (type.kind === 'time with time zone') return type.precision <= 9 ? 8 : 12
  if (type.kind === 'timestamp with time zone') return type.precision <= 3 ? 8 : 12
  if (type.kind === 'timestamp') return type.precision <= 6 ? 8 : 12
  if (physicalOf(type) === 'float') return type.kind === 'real' ? 4 : 8
  return physicalOf(type) === 'exact' ? Math.ceil(bitsOfType(type) / 8) : 0
}
