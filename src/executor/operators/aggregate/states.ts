import * as c from '../../../codegen/index.js'
import type { Emitter, Value } from '../../../codegen/index.js'
import {
  aggregateImplementation,
  type Accumulator,
  type AggregateSite,
  type Cell,
  type CellSpec,
} from '../../../functions/index.js'
import type { AggregateCall } from '../../../planner/index.js'
import type { Column } from '../../../spi/index.js'
import { emitExpr, emitWhere, isVolatile } from '../../loop/expression.js'
import { extend, slotIn, slotOf, type Row } from '../../loop/row.js'
import type { Operator } from '../../loop/stage.js'
import { identityOf, inputsOfCall, type Aggregation } from '../../pipeline.js'

interface Part {
  readonly accumulator: Accumulator
  /** The first of the calls that share it. */
  readonly call: AggregateCall
  /** Where its cells are among all the cells. */
  readonly cells: readonly number[]
}

const implementationOf = ({ name, args }: AggregateCall) =>
  aggregateImplementation(
    name,
    args.map(({ type }) => type),
  )

const pick = <T>(all: readonly T[], { cells }: Part): T[] => cells.map((cell) => all[cell])

/** The accumulators that an aggregation needs, each once, and the columns in which their states travel. */
export class StateLayout {
  readonly cells: CellSpec[] = []
  /** The keys, then the cells. */
  readonly columns: readonly Column[]
  readonly #parts = new Map<string, Part>()
  readonly #partsOfCall: readonly (readonly Part[])[]

  constructor(readonly aggregation: Aggregation) {
    const { keys, calls } = aggregation
    this.#partsOfCall = calls.map((call, i) => {
      const inputs = inputsOfCall(call).some(isVolatile) ? i : identityOf([call.args, call.filter, call.orderBy])
      return implementationOf(call).accumulators.map((accumulator) => {
        const key = `${accumulator.name} ${inputs}`
        const cells = () =>
          accumulator.cells(call.args.map(({ type }) => type)).map((cell) => this.cells.push(cell) - 1)
        const part = this.#parts.get(key) ?? { accumulator, call, cells: cells() }
        this.#parts.set(key, part)
        return part
      })
    })
    // Ids between the first call's and the next are nobody else's.
    const idOf = (cell: number) => calls[0].column.id + (cell + 1) / (this.cells.length + 1)
    const states = this.cells.map(({ type }, i): Column => ({ kind: 'column', type, id: idOf(i), name: 'state' }))
    this.columns = [...keys.map(({ column }) => column), ...states]
  }

  /** The states in a row of `columns`. */
  statesIn(row: Row): Value[] {
    return this.columns.slice(this.aggregation.keys.length).map((column) => slotIn(row, column).load())
  }

  emitAdd(g: Emitter, cells: readonly Cell[], row: Row): void {
    for (const part of this.#parts.values()) {
      const { accumulator, call } = part
      const orderings = () => (call.orderBy ?? []).map((key) => ({ ...key, value: emitExpr(g, key.expr, row) }))
      const site = { ...siteOf(g, call), sortKey: call.orderBy && (() => c.sortKey(g, orderings())) }
      const add = () => {
        const args = g.remember(call.args, () => call.args.map((arg) => emitExpr(g, arg, row)))
        if (accumulator.acceptsNulls) return accumulator.add(g, pick(cells, part), args, site)
        const arePresent = c.not(c.or(...args.map((arg) => arg.isNull)))
        g.when(arePresent, () => accumulator.add(g, pick(cells, part), args.map(c.notNull), site))
      }
      if (call.filter) emitWhere(g, call.filter, row, add)
      else add()
    }
  }

  emitMerge(g: Emitter, cells: readonly Cell[], states: readonly Value[]): void {
    for (const part of this.#parts.values()) {
      part.accumulator.merge(g, pick(cells, part), pick(states, part), siteOf(g, part.call))
    }
  }

  /** Turns a row of merged states into the aggregation's output. */
  readonly finish: Operator = ({ g }, row, next) => {
    const { calls } = this.aggregation
    const all = this.statesIn(row)
    const result = ({ type }: Column, i: number) => {
      const states = this.#partsOfCall[i].flatMap((part) => pick(all, part))
      return slotOf({ ...implementationOf(calls[i]).finish(g, states, siteOf(g, calls[i])), type })
    }
    const columns = calls.map(({ column }) => column)
    next(extend(row, columns, result))
  }
}

function siteOf(g: Emitter, { args, column, orderBy }: AggregateCall): AggregateSite {
  return {
    args: args.map(({ type }) => type),
    returns: column.type,
    literals: args.map((arg) => (arg.kind === 'literal' ? arg.value : undefined)),
    timeZone: g.timeZone,
    lambdas: args.filter(({ kind }) => kind === 'lambda').map((arg) => c.asLambda(emitExpr(g, arg, new Map()))),
    isOrdered: orderBy !== undefined,
  }
}
