import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { bitsOfType, physicalOf, VARBINARY, type Type } from '../../types/index.js'
import { appendValue, ByteBuffer, copyBytes, readValue } from '../../values/index.js'
import {
  narrowest,
  narrowestOfLimbs,
  vectorOf,
  type Allocator,
  type BytesVector,
  type FlatVector,
} from '../../vector/index.js'

/** Records of one size, side by side, each known by the index of its first word. Their strings are in `heap`. */
export class Records {
  words: Int32Array = new Int32Array(0)
  floats: Float64Array = new Float64Array(0)
  heap = new ByteBuffer()
  #size = 0

  /** Words from one record to the next: even, so that doubles stay aligned. */
  get stride(): number {
    return this.#size + (this.#size & 1)
  }

  /** These add to the layout, and return the offset in words. */
  addWords(count: number): number {
    return (this.#size += count) - count
  }

  addFloat(): number {
    this.#size = this.stride
    return this.addWords(2)
  }

  use(words: Int32Array): void {
    this.words = words
    this.floats = new Float64Array(words.buffer, words.byteOffset, words.length >> 1)
  }

  /** The strings of the given records, whose start and end in the heap are the two words at `offset`. */
  readBytes(offset: number, rows: Int32Array, nulls: Uint8Array | undefined, memory: Allocator): BytesVector {
    const { words, heap } = this
    const { length } = rows
    const offsets = memory.allocate(Int32Array, length + 1)
    offsets[0] = 0
    for (let i = 0; i < length; i++) {
      offsets[i + 1] = offsets[i] + (nulls?.[i] ? 0 : words[rows[i] + offset + 1] - words[rows[i] + offset])
    }
    const bytes = memory.allocate(Uint8Array, offsets[length])
    for (let i = 0; i < length; i++) {
      if (!nulls?.[i]) copyBytes(heap.bytes, words[rows[i] + offset], words[rows[i] + offset + 1], bytes, offsets[i])
    }
    return { kind: 'bytes', length, nulls, offsets, bytes }
  }

  /** Starts an empty heap that grows in `memory`. */
  newHeap(memory: Allocator): void {
    this.heap = new ByteBuffer(64, (length) => memory.allocate(Uint8Array, length))
  }

  /** Gives a loop its way to any one record. */
  bind(g: Emitter): (at: Code<number>) => RecordRef {
    const [words, floats, heap] = [g.read(() => this.words), g.read(() => this.floats), g.read(() => this.heap)]
    return (at) => ({
      g,
      heap,
      at,
      word: (offset) => js`${words}[${at} + ${offset} | 0]`,
      float: (offset) => js`${floats}[(${at} >> 1) + ${offset / 2} | 0]`,
    })
  }
}

export interface RecordRef {
  readonly g: Emitter
  readonly heap: Code<ByteBuffer>
  readonly at: Code<number>
  word(offset: number): Code<number>
  float(offset: number): Code<number>
}

/** A place in each record for a value of one type. Its layout depends on the type alone, so lanes meet in it. */
export class Field {
  readonly #present: number
  readonly #data: number
  readonly #limbCount: 1 | 2 | 4

  constructor(
    private readonly records: Records,
    readonly type: Type,
  ) {
    const physical = physicalOf(type)
    this.#limbCount = bitsOfType(type) <= 31 ? 1 : bitsOfType(type) <= 63 ? 2 : 4
    this.#present = records.addWords(1)
    this.#data =
      physical === 'float' ? records.addFloat() : records.addWords(physical === 'exact' ? this.#limbCount : 2)
  }

  clear({ g, word }: RecordRef): void {
    g.set(word(this.#present), c.ZERO)
  }

  /** An array, map or row is kept as its `scalarKey`, and then whole, since a key leaves some things out. */
  store(record: RecordRef, original: Value, value = c.scalarKey(record.g, original)): void {
    const { g, word } = record
    g.set(word(this.#present), js`+${c.not(value.isNull)}`)
    g.when(c.not(value.isNull), () => {
      if (value.form === 'boolean') g.set(word(this.#data), js`+${value.code}`)
      else if (value.form === 'float') g.set(record.float(this.#data), value.code)
      else if (value.form === 'bytes') {
        g.set(word(this.#data), js`${record.heap}.length`)
        g.run(js`${record.heap}.append(${value.bytes}, ${value.start}, ${value.end})`)
        g.set(word(this.#data + 1), js`${record.heap}.length`)
        if (original !== value)
          g.run(g.call(appendValue, record.heap, g.bind(this.type), c.box(g, c.notNull(original))))
      } else {
        const limbs = c.exact.limbsOf(c.asExact(value))
        for (let i = 0; i < this.#limbCount; i++) g.set(word(this.#data + i), limbs[i])
      }
    })
  }

  load(record: RecordRef): Value {
    const { g } = record
    const key = this.loadKey(record)
    if (physicalOf(this.type) !== 'nested') return key
    const { bytes, end } = c.asBytes(key)
    return c.onlyWhen(g, this.type, c.not(key.isNull), () =>
      c.unbox(g, this.type, g.call(readValue, g.bind(this.type), bytes, end)),
    )
  }

  /** The value's `scalarKey`. Its code reads the record each time, so it follows later stores. */
  loadKey(record: RecordRef, bits = bitsOfType(this.type)): Value {
    const { type } = this
    const isNull = js<boolean>`${record.word(this.#present)} === 0`
    const word = (i: number) => record.word(this.#data + i)
    if (type.kind === 'boolean') return { ...c.booleanValue(js`${word(0)} !== 0`), isNull }
    switch (physicalOf(type)) {
      case 'float':
        return { ...c.floatValue(type, record.float(this.#data)), isNull }
      case 'exact': {
        const limb = (i: number) => (i < this.#limbCount ? word(i) : js`${word(this.#limbCount - 1)} >> 31`)
        const limbs = [limb(0), limb(1), limb(2), limb(3)] as const
        return { ...c.exact.fromKnownLimbs(record.g, type, limbs, Math.min(bits, bitsOfType(type))), isNull }
      }
      default:
        return {
          ...c.bytesValue(physicalOf(type) === 'nested' ? VARBINARY : type, js`${record.heap}.bytes`, word(0), word(1)),
          isNull,
        }
    }
  }

  /** The field of the given records, as a vector. */
  read(rows: Int32Array, memory: Allocator): FlatVector {
    const { words, floats, heap } = this.records
    const { length } = rows
    const data = this.#data
    const nulls = this.#readNulls(rows, memory)
    switch (physicalOf(this.type)) {
      case 'exact': {
        const width = this.#limbCount
        const limbs = memory.allocate(Int32Array, length * width)
        for (let limb = 0; limb < width; limb++) {
          for (let i = 0; i < length; i++) limbs[i * width + limb] = nulls?.[i] ? 0 : words[rows[i] + data + limb]
        }
        return width === 1 ? narrowest(limbs, nulls, memory) : narrowestOfLimbs(limbs, width, nulls, memory)
      }
      case 'float': {
        const values = memory.allocate(Float64Array, length)
        for (let i = 0; i < length; i++) values[i] = nulls?.[i] ? 0 : floats[(rows[i] + data) >> 1]
        return { kind: 'float', length, nulls, values }
      }
      case 'bytes':
        return this.records.readBytes(data, rows, nulls, memory)
      case 'nested': {
        const value = (at: number, i: number) =>
          nulls?.[i] ? null : readValue(this.type, heap.bytes, words[at + data + 1])
        return vectorOf(this.type, Array.from(rows, value))
      }
    }
  }

  #readNulls(rows: Int32Array, memory: Allocator): Uint8Array | undefined {
    const { words } = this.records
    const present = this.#present
    let nulls: Uint8Array | undefined
    for (let i = 0; i < rows.length; i++) {
      if (words[rows[i] + present] === 0) (nulls ??= memory.allocate(Uint8Array, rows.length).fill(0))[i] = 1
    }
    return nulls
  }
}
