import * as c from '../../codegen/index.js'
import { js, type BytesValue, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { childTypes, VARBINARY, type Type } from '../../types/index.js'
import * as values from '../../values/index.js'
import { PRESENT, ValueReader, type ByteBuffer, type SqlValue } from '../../values/index.js'
import { setDouble } from '../sketches/little-endian.js'
import { buffered } from './buffers.js'
import type { Accumulator, AggregateSite, StateBuffer } from './declare.js'
import { appendEntries, closePart, mergeEntries, settle, valueStart, type Compaction } from './entries.js'

/** Between rows and the entries of `entries.ts`. */

export interface Entry {
  readonly order?: BytesValue
  /** Not stored in a form that can be read back, so repeat it among the `values` if the result needs it. */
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

function encode(g: Emitter, { order, key, tallies = [], values = [], raw }: Entry): BytesValue {
  return c.buildBytes(g, VARBINARY, (out) => {
    const appendRaw = ({ bytes, start, end }: BytesValue) => g.run(js`${out}.append(${bytes}, ${start}, ${end})`)
    const part = (fill: () => void) => {
      const start = g.constant(js`${out}.length`)
      g.run(js`${out}.appendByte(0)`)
      fill()
      g.run(g.call(closePart, out, start))
    }
    part(() => order && appendRaw(order))
    part(() => key && appendRaw(c.sortKey(g, [{ value: key, descending: false, nullsFirst: false }])))
    part(() => {
      for (const tally of tallies) g.run(g.call(appendDouble, out, tally))
      for (const value of values) emitValue(g, out, value)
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

/** Reads one of an entry's `values`. */
export const readNullable = (reader: ValueReader, type: Type): SqlValue =>
  reader.bytes[reader.at++] === PRESENT ? reader.read(type) : null

/** What `read` makes of the value of each entry, in order. */
export function readEntries<T>(
  state: Uint8Array,
  compaction: Compaction | undefined,
  read: (reader: ValueReader) => T,
): T[] {
  const { bytes, entries } = settle(state, compaction)
  const reader = new ValueReader(bytes, 0)
  return entries.map((entry) => {
    reader.at = valueStart(bytes, entry)
    return read(reader)
  })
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
