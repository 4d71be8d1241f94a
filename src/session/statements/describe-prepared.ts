import { resolveType } from '../../analyzer/index.js'
import type * as ast from '../../sql/index.js'
import { bitsOfType, BOOLEAN, INTEGER, physicalOf, UNKNOWN, VARCHAR, type Type } from '../../types/index.js'
import type { StatementContext } from '../context.js'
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
    return (action.result?.columns ?? []).map(({ name, type }) => {
      return [name, '', '', '', shownType(type, context), fixedSize(type), aliases.includes(name.toLowerCase())]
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

function aliasesOf(body: ast.QueryBody): string[] {
  if (body.kind === 'query') return aliasesOf(body.body)
  if (body.kind === 'setOperation') return aliasesOf(body.operands[0])
  if (body.kind === 'values') return []
  return body.items.flatMap((item) => (item.kind === 'item' && item.alias ? [item.alias.value.toLowerCase()] : []))
}

/** The bytes in which Presto holds a value, or 0 where that varies. */
function fixedSize(type: Type): number {
  if (type.kind === 'decimal') return type.precision <= 18 ? 8 : 16
  if (type.kind === 'timestamp') return type.precision <= 6 ? 8 : 12
  if (physicalOf(type) === 'float') return type.kind === 'real' ? 4 : 8
  return physicalOf(type) === 'exact' ? Math.ceil(bitsOfType(type) / 8) : 0
}
