import * as c from '../../codegen/index.js'
import { js, type BytesValue, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { childTypes, isZoned, physicalOf, VARBINARY, type Type } from '../../types/index.js'
import * as values from '../../values/index.js'
import { PRESENT, ValueReader, type ByteBuffer, type SqlValue } from '../../values/index.js'
import { doubleAt, setDouble } from '../sketches/little-endian.js'
import { buffered } from './buffers.js'
import type { Accumulator, AggregateSite, StateBuffer } from './declare.js'
import {
  appendEntries,
  closePart,
  entryEnd,
  keyStart,
  mergeEntries,
  settle,
  valueStart,
  type Compaction,
} from './entries.js'

/** Between rows and the entries of `entries.ts`. */

export interface Entry {
  readonly order?: BytesValue
  readonly key?: Value
  /** Doubles that come first in the value, where `combine` can change them. */
  readonly tallies?: readonly Code<number>[]
  readonly values?: readonly Value[]
  /** Bytes that come last in the value, as they are. */
  readonly raw?: BytesValue
}

interface Collecting {
  readonly g: Emitter
  readonly state: Code<StateBuffer>
  readonly site: AggregateSite
  append(entry: Entry): void
}

interface Collector {
  readonly acceptsNulls?: boolean
  readonly compaction?: Compaction
  add(args: readonly Value[], collecting: Collecting): void
}

export function collector(name: string, { acceptsNulls, compaction, add }: Collector): Accumulator {
  return buffered(name, {
    acceptsNulls,
    add(g, state, args, site) {
      const append = (entry: Entry) => {
        const { bytes, start, end } = encode(g, entry)
        g.run(g.call(appendEntries, state, bytes, start, end, g.bind(compaction)))
      }
      add(args, { g, state, site, append })
    },
    merge: (state, other) => mergeEntries(state, other, compaction),
  })
}

/** What an entry is sorted by, if the call has an ORDER BY. */
export const callOrder = (site: AggregateSite): BytesValue | undefined =>
  site.isOrdered ? site.sortKey?.() : undefined

/** Whether values that are not distinct are the same in every way. Other keys are held twice: to compare, and to read. */
const isOwnKey = (type: Type): boolean =>
  physicalOf(type) !== 'float' && !isZoned(type) && type.kind !== 'map' && childTypes(type).every(isOwnKey)

function encode(g: Emitter, { order, key, tallies = [], values = [], raw }: Entry): BytesValue {
  return c.buildBytes(g, VARBINARY, (out) => {
    const appendRaw = ({ bytes, start, end }: BytesValue) => g.run(js`${out}.append(${bytes}, ${start}, ${end})`)
    const part = (fill?: () => void) => {
      const start = g.constant(js`${out}.length`)
      g.run(js`${out}.appendByte(0)`)
      if (!fill) return
      fill()
      g.run(g.call(closePart, out, start))
    }
    const appendKey = (value: Value) =>
      isOwnKey(value.type)
        ? emitValue(g, out, value)
        : appendRaw(c.sortKey(g, [{ value, descending: false, nullsFirst: false }]))
    part(order && (() => appendRaw(order)))
    part(key && (() => appendKey(key)))
    part(() => {
      for (const tally of tallies) g.run(g.call(appendDouble, out, tally))
      for (const value of values) emitValue(g, out, value)
      if (key && !isOwnKey(key.type)) emitValue(g, out, key)
      if (raw) appendRaw(raw)
    })
  })
}

function appendDouble(out: ByteBuffer, value: number): void {
  out.reserve(8)
  setDouble(out.bytes, out.length, value)
  out.length += 8
}

/** A marker, then what `appendValue` writes, without boxing a scalar. */
function emitValue(g: Emitter, out: Code<ByteBuffer>, given: Value): void {
  g.run(js`${out}.appendByte(${given.isNull ?? c.FALSE} ? ${values.NULL_LAST} : ${PRESENT})`)
  const value = c.notNull(given)
  const append = () => {
    if (value.form === 'narrow' || value.form === 'wide')
      return g.call(values.appendExactKey, out, c.ZERO, ...c.exact.limbsOf(value))
    if (value.form === 'float') return g.call(values.appendFloatKey, out, c.ZERO, value.code)
    if (value.form === 'bytes') return g.call(values.appendBytesKey, out, c.ZERO, value.bytes, value.start, value.end)
    return g.call(values.appendValue, out, g.bind(value.type), c.box(g, value))
  }
  g.when(c.not(given.isNull), () => g.run(append()))
}

/** Reads an entry's `tallies`, then its `values`, then its `key`. */
export class EntryReader extends ValueReader {
  #entry = 0

  moveTo(entry: number): this {
    this.#entry = entry
    this.at = valueStart(this.bytes, entry)
    return this
  }

  tally(): number {
    return doubleAt(this.bytes, (this.at += 8) - 8)
  }

  value(type: Type): SqlValue {
    return this.bytes[this.at++] === PRESENT ? this.read(type) : null
  }

  key(type: Type): SqlValue {
    if (this.at === entryEnd(this.bytes, this.#entry)) this.at = keyStart(this.bytes, this.#entry)
    return this.value(type)
  }
}

/** What `read` makes of each entry, in order. */
export function readEntries<T>(
  state: Uint8Array,
  compaction: Compaction | undefined,
  read: (reader: EntryReader) => T,
): T[] {
  const { bytes, entries } = settle(state, compaction)
  const reader = new EntryReader(bytes, 0)
  return entries.map((entry) => read(reader.moveTo(entry)))
}

/** Emits `visit` for each element of an array, or each key and value of a map, that is not NULL itself. */
export function forEachItem(g: Emitter, list: Value, visit: (parts: Value[]) => void): void {
  const types = childTypes(list.type)
  if (list.form === 'nested') {
    const { start, end } = list.vector.range(list.index)
    return g.forRange(start, end, (index) => visit(types.map((_, i) => list.vector.child(i).load(index))))
  }
  const items = g.constant(c.box(g, list))
  g.forRange(c.ZERO, js`${items}.length`, (index) => {
    const item = js<SqlValue>`${items}[${index}]`
    visit(types.map((type, i) => c.unboxNullable(g, type, types.length === 1 ? item : js`${item}[${i}]`)))
  })
}
