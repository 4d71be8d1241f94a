import * as c from '../../codegen/index.js'
import { js, type Code, type Value } from '../../codegen/index.js'
import type { Column } from '../../spi/index.js'
import { ByteBuffer, type SqlValue } from '../../values/index.js'
import * as v from '../../vector/index.js'
import type { ArrayClass, Lease, Vector } from '../../vector/index.js'
import { slotIn, type Row, type Slot } from './row.js'
import type { Consumer, Loop, Outlet, Terminal, Work } from './stage.js'

/** A batch ends early once its rows are about this large. */
const BATCH_BYTES = 1 << 20

/** Emits what works out a row's output, and calls `put` unless the row is to be dropped. */
export type Selection = (loop: Loop, row: Row, put: (slots: readonly Slot[]) => void) => void

export const selectColumns =
  (columns: readonly Column[]): Selection =>
  (_, row, put) =>
    put(columns.map((column) => slotIn(row, column)))

/** Ends a loop by gathering its rows into batches for a consumer. `memory` is released after each. */
export function outputTo(consumer: Consumer, select: Selection, memory: Lease, keepsEveryRow = false): Terminal {
  return {
    emit(loop, row) {
      const output = new Output(loop, consumer, memory, keepsEveryRow)
      select(loop, row, (slots) => output.emit(slots))
      return output
    },
  }
}

/**
 * The loop writes only what it computed. Of a column that merely passes through, it notes the row's number, and the
 * values are gathered afterwards, a column at a time; if no row was dropped they are not copied at all.
 */
class Output implements Outlet {
  readonly #count = new Int32Array(1)
  /** What each new batch needs, given its most rows. */
  readonly #starts: ((rows: number) => void)[] = []
  /** Of the strings and nested values that the loop has computed for this batch. */
  readonly #bytes = new Float64Array(1)
  readonly #rowNumbers = new Map<Code, () => Int32Array>()
  readonly #gathered: (() => Vector)[] = []
  #columns: readonly ((length: number, end: number) => Vector)[] = []
  #at!: Code<number>
  /** 0 between batches. */
  #capacity = 0

  constructor(
    private readonly loop: Loop,
    private readonly consumer: Consumer,
    private readonly memory: Lease,
    private readonly keepsEveryRow: boolean,
  ) {}

  emit(slots: readonly Slot[]): void {
    const { g } = this.loop
    const count = js`${g.bind(this.#count)}[0]`
    this.#at = g.constant(count)
    g.set(count, js`${this.#at} + 1 | 0`)
    this.#columns = slots.map((slot) => (slot.origin ? this.#passOn(slot.origin) : this.#write(slot.load())))
  }

  reserve(rows: number): number {
    if (this.#capacity === 0) {
      const sources = this.#gathered
        .map((get) => get())
        .filter(({ kind, length }) => kind !== 'dictionary' && length > 0)
      const bytesPerRow = sources.reduce((sum, source) => sum + v.flatSize([source]) / source.length, 0)
      this.#capacity = 2 * v.rowsWithin(BATCH_BYTES, rows, 1, bytesPerRow)
      for (const start of this.#starts) start(this.#capacity)
    }
    return this.#capacity / 2
  }

  *drain(end: number, isLast: boolean): Work {
    const length = this.#count[0]
    const isFull = 2 * length > this.#capacity || this.#bytes[0] > BATCH_BYTES
    if (!isLast && !isFull) return
    if (length > 0) yield* this.consumer.push({ length, columns: this.#columns.map((column) => column(length, end)) })
    this.#count[0] = this.#bytes[0] = this.#capacity = 0
    this.memory.release()
  }

  /** Emits a store of `values` for each row, and returns the way to those of the batch so far. */
  #array<A extends v.Lane | v.Codes>(arrayClass: ArrayClass<A>, values: readonly Code<number>[], skip = 0): () => A {
    const { g } = this.loop
    let array = v.HEAP.allocate(arrayClass, 0)
    this.#starts.push((rows) => {
      array = this.memory.allocate(arrayClass, skip + rows * values.length)
      array.fill(0, 0, skip)
    })
    const bound = g.read(() => array)
    values.forEach((value, i) => g.set(js`${bound}[${this.#at} * ${values.length} + ${skip + i} | 0]`, value))
    return () => array.subarray(0, skip + this.#count[0] * values.length) as A
  }

  #emitGrowth(bytes: Code<number>): void {
    const { g, endSoon } = this.loop
    g.when(js`(${g.bind(this.#bytes)}[0] += ${bytes}) > ${BATCH_BYTES}`, endSoon)
  }

  #passOn({ vector, index }: NonNullable<Slot['origin']>) {
    if (index === this.loop.index && this.keepsEveryRow) {
      return (length: number, end: number) => v.slice(vector.get(), end - length, end)
    }
    const rows = this.#rowNumbers.get(index) ?? this.#array(Int32Array, [index])
    this.#rowNumbers.set(index, rows)
    this.#gathered.push(vector.get)
    return (length: number): Vector => {
      const source = vector.get()
      if (source.kind !== 'bytes' || source.nulls || source.length >= length) return v.take(source, rows(), this.memory)
      return { kind: 'dictionary', length, nulls: undefined, codes: rows(), dictionary: source }
    }
  }

  #write(value: Value): (length: number) => Vector {
    const { g } = this.loop
    const { isNull, type } = value
    if (isNull === c.TRUE) return (length) => v.constantOf(type, null, length)
    const nulls = isNull && this.#array(Uint8Array, [js`+${isNull}`])
    const orZero = (code: Code<number>) => (isNull ? js`${isNull} ? 0 : ${code}` : code)
    switch (value.form) {
      case 'boolean':
      case 'narrow': {
        const bits = value.form === 'narrow' ? v.roundBits(value.bits) : 7
        const values = this.#array(v.laneFor(bits), [orZero(js`+${value.code}`)])
        return (length) => ({ kind: 'narrow', length, nulls: nulls?.(), values: values(), bits })
      }
      case 'float': {
        const values = this.#array(Float64Array, [orZero(value.code)])
        return (length) => ({ kind: 'float', length, nulls: nulls?.(), values: values() })
      }
      case 'wide': {
        const width = value.bits <= 63 ? 2 : 4
        const limbs = this.#array(Int32Array, value.limbs.slice(0, width).map(orZero))
        return () => v.narrowestOfLimbs(limbs(), width, nulls?.(), this.memory)
      }
      case 'bytes': {
        const { entry } = value
        if (entry && (entry.dictionary.get() as v.BytesVector).length > 0) {
          const codes = this.#array(Int32Array, [orZero(entry.code)])
          const dictionary = () => entry.dictionary.get() as v.BytesVector
          return (length) => ({
            kind: 'dictionary',
            length,
            nulls: nulls?.(),
            codes: codes(),
            dictionary: dictionary(),
          })
        }
        const text = new ByteBuffer()
        this.#starts.push(() => (text.length = 0))
        const bound = g.bind(text)
        g.when(c.not(isNull), () => g.run(js`${bound}.append(${value.bytes}, ${value.start}, ${value.end})`))
        this.#emitGrowth(orZero(js`${value.end} - ${value.start}`))
        const offsets = this.#array(Int32Array, [js`${bound}.length`], 1)
        return (length) => ({ kind: 'bytes', length, nulls: nulls?.(), offsets: offsets(), bytes: text.view() })
      }
      default: {
        const values: SqlValue[] = []
        this.#starts.push(() => (values.length = 0))
        const boxed = g.constant(c.box(g, value))
        g.run(js`${g.bind(values)}.push(${boxed})`)
        this.#emitGrowth(g.call(roughSize, boxed))
        return () => v.vectorOf(type, values)
      }
    }
  }
}

function roughSize(value: SqlValue): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return 8 + value.length
  if (!Array.isArray(value)) return 8
  let size = 8
  for (const part of value) size += roughSize(part)
  return size
}
