import type { Type } from '../../../src/types/index.js'
import { isNullAt, type Vector } from '../../../src/vector/index.js'
import { dictionaryOf } from '../../formats/parquet/write/dictionary.js'
import { PlainValues } from '../../formats/parquet/write/plain-values.js'
import { primitiveFor } from '../../formats/parquet/write/schema.js'

/** The rows of a batch, apart by the values of some columns and in their order within each group. */
export function groupRows(length: number, keys: readonly Vector[], types: readonly Type[]): Int32Array[] {
  const all = new Int32Array(length)
  for (let row = 0; row < length; row++) all[row] = row
  return keys.reduce<Int32Array[]>((groups, key, i) => groups.flatMap((rows) => split(rows, key, types[i])), [all])
}

function split(rows: Int32Array, key: Vector, type: Type): Int32Array[] {
  if (key.kind === 'constant' || rows.length === 1) return [rows]
  const values = new PlainValues(primitiveFor(type).type!)
  values.append(key, rows)
  const { codes, entries } = dictionaryOf(values, () => false)!
  const ends = new Int32Array(entries.count + 1)
  for (let i = 0; i < rows.length; i++) {
    if (isNullAt(key, rows[i])) codes[i] = entries.count
    ends[codes[i]]++
  }

  const sorted = new Int32Array(rows.length)
  const groups: Int32Array[] = []
  for (let code = 0, start = 0; code < ends.length; code++) {
    const size = ends[code]
    if (size > 0) groups.push(sorted.subarray(start, start + size))
    ends[code] = start
    start += size
  }
  for (let i = 0; i < rows.length; i++) sorted[ends[codes[i]]++] = rows[i]
  return groups
}
