import * as c from '../../../codegen/index.js'
import { js, VectorRef, type Code, type Value } from '../../../codegen/index.js'
import { SqlError } from '../../../errors/index.js'
import { physicalOf } from '../../../types/index.js'
import { emitEquals, emitExpr, emitWhere } from '../../loop/expression.js'
import { extend, slotIn, slotOf, vectorSlot, type Row, type Slot } from '../../loop/row.js'
import type { Loop, Operator } from '../../loop/stage.js'
import type { Probe } from '../../pipeline.js'

/** A string of a table this small is treated as an entry of a dictionary, whose code is the row's number. */
const LARGEST_DICTIONARY = 1 << 16

const NONE = js`-1`

/** Whether one row can come out as several, which only one operator in a loop may do. */
export const multipliesRows = ({ join, table }: Probe): boolean =>
  !table.unique && ['inner', 'left', 'right', 'full'].includes(join.type)

export function probeOperator(probe: Probe): Operator {
  return (loop, row, next) => {
    const search = new Search(loop, probe, row)
    if (multipliesRows(probe)) return search.emitEachMatch(next)
    const { g } = loop
    const { type, mark } = probe.join
    if (type === 'rightSemi' || type === 'rightAnti') return search.emitMarking()
    const match = search.emitFirstMatch()
    const found = js<boolean>`${match} >= 0`
    if (mark) return next(extend(row, [mark], () => slotOf(search.markValue(found))))
    if (type === 'semi' || type === 'anti') return g.when(type === 'semi' ? found : c.not(found), () => next(row))
    search.emitJoined(match, next)
  }
}

const multipleRows = () => new SqlError('SUBQUERY_MULTIPLE_ROWS', 'Scalar sub-query has returned multiple rows')

/** One row's search of a join's table. */
class Search {
  readonly #keys: readonly Value[]
  readonly #vectors: readonly VectorRef[]
  /** The row of the table that is next in the chain. */
  readonly #candidate: Code<number>
  #hash: Code<number> | undefined

  constructor(
    private readonly loop: Loop,
    private readonly probe: Probe,
    private readonly row: Row,
  ) {
    const { g } = loop
    const { join, table } = probe
    this.#vectors = join.buildColumns.map(({ type }, i) => new VectorRef(g, type, () => table.rows.columns[i]))
    this.#keys = join.keys.map((key) => emitExpr(g, key.probe, row))
    this.#candidate = g.variable(NONE)
    const canMatch = c.and(...join.keys.map((key, i) => (key.nullsMatch ? undefined : c.not(this.#keys[i].isNull))))
    const heads = g.bind(table.heads)
    const { addressing } = table
    if ('min' in addressing) {
      const key = c.asExact(this.#keys[0])
      const min = c.asExact(c.literalValue(g, key.type, addressing.min))
      const offset = g.constant(js`${c.exact.roughly(key)} - ${c.exact.roughly(min)}`)
      const inRange = js<boolean>`${offset} >= 0 && ${offset} < ${g.readInt(() => table.heads.length)}`
      g.when(c.and(canMatch, inRange), () => g.set(this.#candidate, js`${heads}[${offset} | 0]`))
    } else {
      const hash = (this.#hash = c.hashKeys(
        g,
        this.#keys.map((key) => c.scalarKey(g, key)),
      ))
      g.when(canMatch, () => g.set(this.#candidate, js`${heads}[${hash} >>> ${g.readInt(() => addressing.shift)}]`))
    }
  }

  #buildSlot(column: number, index: Code<number>): Slot {
    const { g } = this.loop
    const vector = this.#vectors[column]
    const slot = vectorSlot(g, vector, index)
    if (vector.get().kind !== 'bytes' || vector.get().length > LARGEST_DICTIONARY) return slot
    return { ...slot, load: () => ({ ...c.asBytes(slot.load()), entry: { dictionary: vector, code: index } }) }
  }

  #withBuildRow(index: Code<number>): Row {
    return extend(this.row, this.probe.join.buildColumns, (_, i) => this.#buildSlot(i, index))
  }

  /** Moves along the chain, and returns the candidate that was in hand. */
  #advance(): Code<number> {
    const { g } = this.loop
    const { table } = this.probe
    const current = g.constant(this.#candidate)
    g.set(this.#candidate, js`${g.bind(table.next)}[${current}]`)
    return current
  }

  #whenMatches(index: Code<number>, then: () => void): void {
    const { g } = this.loop
    const { join, table } = this.probe
    const row = this.#withBuildRow(index)
    g.block((reject) => {
      if (this.#hash && 'hashes' in table.addressing) {
        const { hashes } = table.addressing
        const isCheap = this.#keys.length <= 1 && this.#keys.every((key) => physicalOf(key.type) === 'exact')
        if (!isCheap) g.when(js`${g.bind(hashes)}[${index}] !== ${this.#hash}`, reject)
        join.keys.forEach(({ build, nullsMatch }, i) => {
          const [a, b] = [this.#keys[i], slotIn(row, build).load()]
          const same = nullsMatch
            ? c.sameKey(g, c.scalarKey(g, a), c.scalarKey(g, b))
            : c.isTrue(emitEquals(g, c.notNull(a), c.notNull(b)))
          g.when(c.not(same), reject)
        })
      }
      if (join.condition) emitWhere(g, join.condition, row, then)
      else then()
    })
  }

  #eachCandidate(body: (index: Code<number>, exit: () => void) => void): void {
    const { g } = this.loop
    const { table } = this.probe
    const isAlone = table.unique && 'min' in table.addressing
    const step = (exit: () => void) => {
      g.when(js`${this.#candidate} < 0`, exit)
      const index = g.constant(this.#candidate)
      body(index, exit)
      if (!isAlone) this.#advance()
      if (!table.unique) this.loop.countWork()
    }
    if (isAlone) g.block(step)
    else g.loop(step)
  }

  /** Returns the matching row's number, or -1. */
  emitFirstMatch(): Code<number> {
    const { g } = this.loop
    const match = g.variable(NONE)
    const mustBeOnly = this.probe.join.type === 'single' && !this.probe.table.unique
    this.#eachCandidate((index, exit) =>
      this.#whenMatches(index, () => {
        if (mustBeOnly) g.when(js`${match} >= 0`, () => g.throw(multipleRows))
        g.set(match, index)
        if (!mustBeOnly) exit()
      }),
    )
    return g.constant(match)
  }

  /** Flags every row of the table that matches. */
  emitMarking(): void {
    const { g } = this.loop
    const { join, table } = this.probe
    const flag = (index: Code<number>) => js`${g.bind(table.matched)}[${index}]`
    this.#eachCandidate((index, exit) => {
      if (join.condition) {
        return g.when(js`${flag(index)} === 0`, () => this.#whenMatches(index, () => g.set(flag(index), js`1`)))
      }
      this.#whenMatches(index, () => {
        // Whoever flagged this row goes on to flag the others with its key.
        g.when(js`${flag(index)} !== 0`, exit)
        g.set(flag(index), js`1`)
      })
    })
  }

  markValue(found: Code<boolean>): Value {
    const { join, table } = this.probe
    const value = c.booleanValue(found)
    if (!join.nullAware || table.isEmpty) return value
    return { ...value, isNull: table.hasNullKey ? c.not(found) : this.#keys[0].isNull }
  }

  get #keepsUnmatched(): boolean {
    return ['left', 'full', 'single'].includes(this.probe.join.type)
  }

  /** Passes on the row with its match, which is -1 if it has none. */
  emitJoined(match: Code<number>, next: (row: Row) => void): void {
    const { g } = this.loop
    const { join, table } = this.probe
    const found = js<boolean>`${match} >= 0`
    if (table.matched) g.when(found, () => g.set(js`${g.bind(table.matched)}[${match}]`, js`1`))
    if (!this.#keepsUnmatched) return g.when(found, () => next(this.#withBuildRow(match)))
    next(
      extend(this.row, join.buildColumns, ({ type }, i) => {
        const load = () => c.onlyWhen(g, type, found, () => this.#buildSlot(i, match).load())
        return { load: () => g.remember(load, load) }
      }),
    )
  }

  /** Walks the chain for as long as the run has room, and picks up there when the loop comes back to this row. */
  emitEachMatch(next: (row: Row) => void): void {
    const { g } = this.loop
    const saved = g.bind(new Int32Array(3))
    const [isPaused, savedCandidate, savedHasOutput] = [0, 1, 2].map((i) => js`${saved}[${i}]`)
    const hasOutput = g.variable(this.#keepsUnmatched ? c.ZERO : js`1`)
    g.when(js`${isPaused} !== 0`, () => {
      g.set(isPaused, c.ZERO)
      g.set(this.#candidate, savedCandidate)
      g.set(hasOutput, savedHasOutput)
    })
    g.loop((exit) => {
      g.when(js`${this.#candidate} < 0 && ${hasOutput} !== 0`, exit)
      this.loop.takeRoom(() => {
        g.set(isPaused, js`1`)
        g.set(savedCandidate, this.#candidate)
        g.set(savedHasOutput, hasOutput)
      })
      const match = g.constant(this.#candidate)
      const goesOn = g.variable(js<boolean>`${match} < 0`)
      g.when(js`${match} >= 0`, () => this.#whenMatches(this.#advance(), () => g.set(goesOn, c.TRUE)))
      g.when(goesOn, () => {
        g.set(hasOutput, js`1`)
        this.emitJoined(match, next)
      })
    })
  }
}
