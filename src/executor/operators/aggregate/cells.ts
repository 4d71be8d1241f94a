import * as c from '../../../codegen/index.js'
import { js, type Code, type Value } from '../../../codegen/index.js'
import type { Cell, CellSpec, StateBuffer } from '../../../functions/index.js'
import { BIGINT, DOUBLE, VARBINARY } from '../../../types/index.js'
import { copyBytes, writeLimbs } from '../../../values/index.js'
import { NARROW_BITS, narrowest, narrowestOfLimbs, type Allocator, type Vector } from '../../../vector/index.js'
import { Field, type RecordRef, type Records } from '../../loop/records.js'

/** How one cell of an aggregate's state lies in each group's record. */
export interface CellLayout {
  clear(record: RecordRef): void
  at(record: RecordRef): Cell
  read(rows: Int32Array, memory: Allocator): Vector
}

export function layOutCell(records: Records, { kind, type }: CellSpec): CellLayout {
  if (kind === 'count') return counter(records)
  if (kind === 'total') return type.kind === 'double' ? floatTotal(records) : exactTotal(records)
  if (kind === 'buffer') return growingBuffer(records)
  const field = new Field(records, type)
  return {
    clear: (record) => field.clear(record),
    at: (record) => ({ ...NO_USE, store: (value) => field.store(record, value), load: () => field.load(record) }),
    read: (rows, memory) => field.read(rows, memory),
  }
}

function misused(): never {
  throw new TypeError('That kind of cell does not do this')
}

const NO_USE = { add: misused, store: misused, buffer: misused }

const adding = (add: Cell['add'], load: Cell['load']): Cell => ({ ...NO_USE, add, load })

const increase = ({ g }: RecordRef, target: Code<number>, amount: Code<number>) =>
  g.set(target, js`${target} + ${amount}`)

function readFloats({ floats }: Records, offset: number, rows: Int32Array, memory: Allocator): Float64Array {
  const values = memory.allocate(Float64Array, rows.length)
  for (let i = 0; i < rows.length; i++) values[i] = floats[(rows[i] + offset) >> 1]
  return values
}

function counter(records: Records): CellLayout {
  const count = records.addFloat()
  return {
    clear: ({ g, float }) => g.set(float(count), c.ZERO),
    at: (record) =>
      adding(
        (value) => increase(record, record.float(count), c.exact.roughly(c.asExact(value))),
        () => c.narrowValue(BIGINT, record.g.constant(record.float(count)), NARROW_BITS),
      ),
    read: (rows, memory) => narrowest(readFloats(records, count, rows, memory), undefined, memory),
  }
}

/** A total starts as -0, which no sum of other values comes to, so it needs no flag to say that it is still NULL. */
const NOTHING_ADDED = js`-0`

function loadTotal(record: RecordRef, offset: number, valueOf: (total: Code<number>) => Value): Value {
  const total = record.g.constant(record.float(offset))
  return { ...valueOf(total), isNull: record.g.constant(js<boolean>`Object.is(${total}, ${NOTHING_ADDED})`) }
}

function takeNulls(totals: Float64Array, memory: Allocator): Uint8Array | undefined {
  let nulls: Uint8Array | undefined
  for (let i = 0; i < totals.length; i++) {
    if (!Object.is(totals[i], -0)) continue
    nulls ??= memory.allocate(Uint8Array, totals.length).fill(0)
    nulls[i] = 1
    totals[i] = 0
  }
  return nulls
}

function floatTotal(records: Records): CellLayout {
  const total = records.addFloat()
  return {
    clear: ({ g, float }) => g.set(float(total), NOTHING_ADDED),
    at: (record) =>
      adding(
        (value) => increase(record, record.float(total), js`${c.asFloat(value).code} + 0`),
        () => loadTotal(record, total, (code) => c.floatValue(DOUBLE, code)),
      ),
    read(rows, memory) {
      const values = readFloats(records, total, rows, memory)
      return { kind: 'float', length: rows.length, nulls: takeNulls(values, memory), values }
    },
  }
}

/** A double takes the additions while it is narrow, and is emptied into four limbs whenever it outgrows that. */
function exactTotal(records: Records): CellLayout {
  const recent = records.addFloat()
  const carried = records.addWords(4)
  const hasCarried = new Int32Array(1)

  const carry = (record: RecordRef, limbs: c.Limbs) => {
    const { g } = record
    const word = (i: number) => record.word(carried + i)
    g.run(g.call(c.addWide, word(0), word(1), word(2), word(3), ...limbs))
    for (let i = 0; i < 4; i++) g.set(word(i), js`${g.bind(c.WIDE_RESULT)}[${i}]`)
    g.set(js`${g.bind(hasCarried)}[0]`, js`1`)
  }
  const add = (record: RecordRef, value: c.ExactValue) => {
    const { g } = record
    if (value.form === 'wide') {
      carry(record, value.limbs)
      return increase(record, record.float(recent), c.ZERO)
    }
    const sum = g.constant(js`${record.float(recent)} + ${value.code}`)
    g.set(record.float(recent), sum)
    g.when(js`Math.abs(${sum}) >= ${2 ** NARROW_BITS}`, () => {
      carry(record, c.exact.limbsOf(c.narrowValue(value.type, sum, NARROW_BITS)))
      g.set(record.float(recent), c.ZERO)
    })
  }
  const load = ({ g, word }: RecordRef, total: Code<number>) => {
    const narrow = c.narrowValue(BIGINT, g.constant(js`${total} + 0`), NARROW_BITS)
    const limbs = [word(carried), word(carried + 1), word(carried + 2), word(carried + 3)] as const
    return c.exact.add(g, { form: 'wide', type: BIGINT, limbs, bits: 127 }, narrow)
  }
  return {
    clear({ g, float, word }) {
      g.set(float(recent), NOTHING_ADDED)
      for (let i = 0; i < 4; i++) g.set(word(carried + i), c.ZERO)
    },
    at: (record) =>
      adding(
        (value) => add(record, c.asExact(value)),
        () => loadTotal(record, recent, (code) => load(record, code)),
      ),
    read(rows, memory) {
      const values = readFloats(records, recent, rows, memory)
      const nulls = takeNulls(values, memory)
      if (hasCarried[0] === 0) return narrowest(values, nulls, memory)
      const { words } = records
      const limbs = memory.allocate(Int32Array, 4 * rows.length)
      for (let i = 0, to = 0; i < rows.length; i++, to += 4) {
        const from = rows[i] + carried
        writeLimbs(values[i], limbs, to, 4)
        // prettier-ignore
        c.addWide(limbs[to], limbs[to + 1], limbs[to + 2], limbs[to + 3], words[from], words[from + 1], words[from + 2], words[from + 3])
        for (let limb = 0; limb < 4; limb++) limbs[to + limb] = c.WIDE_RESULT[limb]
      }
      return narrowestOfLimbs(limbs, 4, nulls, memory)
    },
  }
}

function growingBuffer(records: Records): CellLayout {
  const offset = records.addWords(3)
  const buffer = new HeapBuffer(records)
  return {
    clear({ g, word }) {
      for (let i = 0; i < 3; i++) g.set(word(offset + i), c.ZERO)
    },
    at: ({ g, word, heap, at }) => ({
      ...NO_USE,
      buffer: () => g.constant(js<StateBuffer>`${g.bind(buffer)}.moveTo(${at} + ${offset})`),
      load: () =>
        c.bytesValue(VARBINARY, g.constant(js`${heap}.bytes`), g.constant(word(offset)), g.constant(word(offset + 1))),
    }),
    read: (rows, memory) => records.readBytes(offset, rows, undefined, memory),
  }
}

/** A view of three words of a record: where its bytes start and end in the heap, and how many it has room for. */
class HeapBuffer implements StateBuffer {
  #at = 0

  constructor(private readonly records: Records) {}

  moveTo(at: number): this {
    this.#at = at
    return this
  }

  get bytes(): Uint8Array {
    return this.records.heap.bytes
  }

  get start(): number {
    return this.records.words[this.#at]
  }

  get length(): number {
    return this.records.words[this.#at + 1] - this.start
  }

  get capacity(): number {
    return this.records.words[this.#at + 2]
  }

  resize(length: number): void {
    const before = this.length
    this.#setLength(length)
    if (length > before) this.bytes.fill(0, this.start + before, this.start + length)
  }

  append(from: Uint8Array, start: number, end: number): void {
    const before = this.length
    this.#setLength(before + end - start)
    copyBytes(from, start, end, this.bytes, this.start + before)
  }

  #setLength(length: number): void {
    const { words, heap } = this.records
    if (length > this.capacity) {
      const capacity = Math.max(length, 2 * this.capacity)
      const isLast = this.start + this.capacity === heap.length
      const start = isLast ? this.start : heap.length
      heap.reserve(start + capacity - heap.length)
      heap.length = start + capacity
      if (!isLast) copyBytes(heap.bytes, this.start, this.start + this.length, heap.bytes, start)
      words[this.#at] = start
      words[this.#at + 2] = capacity
    }
    words[this.#at + 1] = this.start + length
  }
}
