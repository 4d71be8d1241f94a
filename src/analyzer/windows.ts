import { isDeepStrictEqual } from 'node:util'
import { ERROR_CODES, notSupported, SqlError } from '../errors/index.js'
import { kindOfFunction } from '../functions/index.js'
import type { WindowCall } from '../planner/index.js'
import { literal, type Column, type Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { INTEGER, VARCHAR, type Type } from '../types/index.js'
import { lowerAggregate } from './aggregates.js'
import type { Clause } from './clause.js'
import { at } from './context.js'
import type { Dialect } from './dialects/index.js'
import { condition, value } from './expressions.js'
import { analyzeFrame } from './frames.js'
import { INSIDE_AGGREGATE } from './grouping.js'
import { analyzeArguments } from './lambdas.js'
import { ordering } from './ordering.js'
import type { WindowStep } from './steps.js'
import { call, coalesce, requireComparable } from './typing.js'

type Layout = Pick<WindowStep, 'partitionBy' | 'orderBy'>

/** The named windows and the window calls of one SELECT, with its ORDER BY. */
export class Windows {
  private readonly named = new Map<string, ast.Window>()
  private readonly calls: { readonly identity: unknown; readonly column: Column }[] = []
  private isInsideCall = false

  constructor(
    private readonly dialect: Dialect,
    definitions: ast.Select['windows'],
  ) {
    for (const { name, window } of definitions) {
      const { key, text } = dialect.name(name)
      if (this.named.has(key)) {
        throw new SqlError('DUPLICATE_WINDOW_NAME', `WINDOW name '${text}' specified more than once`, name.position)
      }
      this.named.set(key, this.complete(window))
    }
  }

  /** The window with all that it takes from the one that it names. */
  complete(window: ast.Window): ast.Window {
    if (!window.base) return window
    const { key, text } = this.dialect.name(window.base)
    const { position, partitionBy, orderBy, frame } = window
    const base = this.named.get(key)
    if (!base) throw new SqlError('INVALID_WINDOW_REFERENCE', `Cannot resolve WINDOW name ${text}`, position)
    if (partitionBy.length > 0) {
      throw new SqlError('INVALID_PARTITION_BY', `A window that refines ${text} cannot specify PARTITION BY`, position)
    }
    if (orderBy.length === 0 && !frame) return base
    if (orderBy.length > 0 && base.orderBy.length > 0) {
      throw new SqlError('INVALID_ORDER_BY', `Cannot specify ORDER BY, since the window ${text} does`, position)
    }
    if (base.frame) {
      throw new SqlError('INVALID_WINDOW_REFERENCE', `Cannot refine the window ${text}, which has a frame`, position)
    }
    return { ...base, orderBy: [...base.orderBy, ...orderBy], frame, position }
  }

  /** Analyzes the parts of one call, among which there must be no other. */
  inside(work: () => Expr): Expr {
    if (this.isInsideCall) throw new SqlError('NESTED_WINDOW', 'Cannot nest window functions')
    this.isInsideCall = true
    const result = work()
    this.isInsideCall = false
    return result
  }

  /** Calls over the same partitions in the same order share a step, and so a sort. */
  add({ analysis, steps }: Clause, layout: Layout, call: Omit<WindowCall, 'column'>, type: Type): Column {
    const identity = [layout, call]
    const same = this.calls.find((earlier) => isDeepStrictEqual(earlier.identity, identity))
    if (same) return same.column
    const column = analysis.context.columns.create(call.name, type)
    this.calls.push({ identity, column })

    // The call may read what any other kind of step makes, so it cannot move ahead of one.
    const shared = steps
      .slice(steps.findLastIndex(({ kind }) => kind !== 'window') + 1)
      .filter((step) => step.kind === 'window')
      .find(({ partitionBy, orderBy }) => isDeepStrictEqual({ partitionBy, orderBy }, layout))
    if (shared) shared.calls.push({ ...call, column })
    else steps.push({ kind: 'window', ...layout, calls: [{ ...call, column }] })
    return column
  }
}

export const takesNullTreatment = (name: string): boolean =>
  ['lead', 'lag', 'first_value', 'last_value', 'nth_value'].includes(name)

export function windowCall(clause: Clause, name: string, node: ast.Call, over: ast.Window): Expr {
  const { windows } = clause.allowed
  if (!windows) {
    const code =
      clause.name === INSIDE_AGGREGATE || clause.name === 'HAVING' ? 'NESTED_WINDOW' : 'EXPRESSION_NOT_SCALAR'
    throw new SqlError(code, `${clause.name} cannot contain the window function ${name}`)
  }
  if (node.distinct) throw notSupported('DISTINCT in a window function')
  if (node.orderBy) throw notSupported('ORDER BY among the arguments of a window function')
  if (node.filter && kindOfFunction(name) === 'window') {
    throw new SqlError('FUNCTION_NOT_AGGREGATE', `FILTER is only for aggregates, and ${name} is none`)
  }

  const window = windows.complete(over)
  const isChecked = clause.analysis.dialect.checksNeighbourWindows && (name === 'lead' || name === 'lag')
  if (isChecked) {
    if (window.orderBy.length === 0) throw new SqlError('MISSING_ORDER_BY', `${name} requires ORDER BY in its window`)
    if (window.frame) throw new SqlError('INVALID_WINDOW_FRAME', `Cannot specify window frame for ${name} function`)
  }
  return windows.inside(() => {
    const layout: Layout = {
      partitionBy: window.partitionBy.map((key) =>
        at(key, () => requireComparable(value(clause, key), 'PARTITION BY')),
      ),
      orderBy: window.orderBy.map((item) => ordering(clause, item)),
    }
    const frame = analyzeFrame(clause, window, layout.orderBy)
    const filter = node.filter && condition(clause, node.filter, 'FILTER')
    const ignoreNulls = node.nullTreatment === 'ignore' && takesNullTreatment(name)
    const args = analyzeArguments(clause, name, node.args).map((arg, i) =>
      isChecked && i === 1 ? presentOffset(arg) : arg,
    )
    return lowerAggregate(clause, name, args, ({ returns, ...call }) =>
      windows.add(clause, layout, { ...call, filter, frame, ignoreNulls }, returns),
    )
  })
}

function presentOffset(offset: Expr): Expr {
  if (offset.kind === 'literal' && offset.value !== null) return offset
  const [code] = ERROR_CODES.INVALID_FUNCTION_ARGUMENT
  return coalesce(offset, call('fail', literal(INTEGER, code), literal(VARCHAR, 'Offset must not be null')))
}
