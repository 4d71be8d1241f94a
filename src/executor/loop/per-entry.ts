import { js, type BytesValue, type Emitter, type Value } from '../../codegen/index.js'
import type { Type } from '../../types/index.js'
import type { Vector } from '../../vector/index.js'
import { Field, Records } from './records.js'

/**
 * Computes a scalar once for each entry of a dictionary. It does so when a row first uses the entry, since an entry
 * that only filtered-out rows have must not raise an error.
 */
export function oncePerEntry(
  g: Emitter,
  entry: NonNullable<BytesValue['entry']>,
  type: Type,
  compute: () => Value,
): Value {
  const results = new Records()
  const known = results.addWords(1)
  const field = new Field(results, type)
  let dictionary: Vector | undefined
  g.beforeEachRun(() => {
    if (dictionary === entry.dictionary.get()) return
    dictionary = entry.dictionary.get()
    const size = dictionary.length * results.stride
    if (size > results.words.length) results.use(new Int32Array(size))
    else results.words.fill(0, 0, size)
    results.heap.length = 0
  })
  const record = results.bind(g)(g.constant(js`Math.imul(${entry.code}, ${results.stride})`))
  let computed!: Value
  g.when(js`${record.word(known)} === 0`, () => {
    computed = compute()
    field.store(record, computed)
    g.set(record.word(known), js`1`)
  })
  const value = field.loadKey(record, 'bits' in computed ? computed.bits : undefined)
  return { ...value, isNull: computed.isNull && value.isNull }
}
