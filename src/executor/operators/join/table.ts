import * as c from '../../../codegen/index.js'
import { Emitter, js } from '../../../codegen/index.js'
import { isZoned, physicalOf } from '../../../types/index.js'
import {
  batchOf,
  concatBatches,
  takeBatch,
  type Allocator,
  type Batch,
  type NarrowVector,
  type Vector,
} from '../../../vector/index.js'
import { batchRow, slotIn } from '../../loop/row.js'
import type { Consumer, Work } from '../../loop/stage.js'
import { emitsBuildRows, type Chunk, type HashJoin, type JoinTable, type KeySet, type Probe } from '../../pipeline.js'
import type { Workspace } from '../../workspace.js'

/** A key is its own bucket if that takes no more buckets than this for each row, or few in all. */
const BUCKETS_PER_ROW = 8
const FEW_BUCKETS = 1 << 18
const MAX_BITMAP_BITS = 1 << 26

/** The memory that building takes beyond the chunks' own, at most. */
export function joinTableSize(chunks: readonly Chunk[]): number {
  return chunks.reduce(
    (sum, chunk) => sum + chunk.flatSize + (chunk.file === undefined ? 0 : chunk.size) + chunk.rows * 32,
    0,
  )
}

/** Frees the chunks, unless it fails: then they are as they were. */
export function buildJoinTable(space: Workspace, join: HashJoin, chunks: readonly Chunk[]): JoinTable {
  const memory = space.lease()
  try {
    const rows = space.withScratch((scratch) => {
      const batches = chunks.map((chunk) => space.peek(chunk, scratch))
      const types = join.buildColumns.map(({ type }) => type)
      return batches.length > 0 ? concatBatches(batches, memory) : batchOf(types, [])
    })
    const table = index(space.timeZone, join, rows, memory)
    space.free(chunks)
    return { ...table, blocks: memory.blocks }
  } catch (error) {
    memory.release()
    throw error
  }
}

function index(timeZone: string, join: HashJoin, rows: Batch, memory: Allocator): Omit<JoinTable, 'blocks'> {
  const { length } = rows
  const keys = join.keys.map(({ build }) => rows.columns[join.buildColumns.findIndex(({ id }) => id === build.id)])
  const keySets = join.keys.map(({ build, nullsMatch }, i) => {
    const key = keys[i]
    const isNumber = physicalOf(build.type) === 'exact' && build.type.kind !== 'boolean' && !isZoned(build.type)
    return isNumber && key.kind === 'narrow' && !nullsMatch ? keySetOf(key, memory) : undefined
  })
  const next = memory.allocate(Int32Array, length)
  const range = keys.length === 1 ? keySets[0] : undefined
  const chains =
    range && range.max - range.min < Math.max(FEW_BUCKETS, BUCKETS_PER_ROW * length)
      ? chainByValue(keys[0] as NarrowVector, range, next, memory)
      : chainByHash(timeZone, join, rows, next, memory)
  const matched = emitsBuildRows(join) ? memory.allocate(Uint8Array, length).fill(0) : undefined
  return { ...chains, rows, next, matched, keySets, isEmpty: length === 0, hasNullKey: keys.some(hasNull) }
}

const hasNull = (vector: Vector): boolean =>
  vector.kind === 'constant' ? hasNull(vector.value) : !!vector.nulls?.includes(1)

function keySetOf({ values, nulls, length }: NarrowVector, memory: Allocator): KeySet | undefined {
  let min = Infinity
  let max = -Infinity
  for (let i = 0; i < length; i++) {
    if (nulls !== undefined && nulls[i] === 1) continue
    if (values[i] < min) min = values[i]
    if (values[i] > max) max = values[i]
  }
  if (min > max) return undefined
  if (max - min >= MAX_BITMAP_BITS) return { min, max }
  const bitmap = memory.allocate(Int32Array, ((max - min) >> 5) + 1).fill(0)
  for (let i = 0; i < length; i++) {
    const bit = (values[i] - min) | 0
    if (nulls === undefined || nulls[i] === 0) bitmap[bit >> 5] |= 1 << bit
  }
  return { min, max, bitmap }
}

function chainByValue({ values, nulls }: NarrowVector, { min, max }: KeySet, next: Int32Array, memory: Allocator) {
  const heads = memory.allocate(Int32Array, max - min + 1).fill(-1)
  let unique = true
  for (let row = next.length - 1; row >= 0; row--) {
    if (nulls !== undefined && nulls[row] === 1) continue
    const bucket = (values[row] - min) | 0
    if ((next[row] = heads[bucket]) >= 0) unique = false
    heads[bucket] = row
  }
  return { heads, unique, addressing: { min } }
}

function chainByHash(timeZone: string, join: HashJoin, rows: Batch, next: Int32Array, memory: Allocator) {
  const hashes = memory.allocate(Int32Array, rows.length)
  hashRows(timeZone, join, rows, hashes, next)
  const shift = Math.clz32(2 * rows.length + 1)
  const heads = memory.allocate(Int32Array, 2 ** (32 - shift)).fill(-1)
  let unique = true
  for (let row = rows.length - 1; row >= 0; row--) {
    if (next[row] === 1) continue
    const bucket = hashes[row] >>> shift
    // Equal hashes may not be equal keys, but taking them so only costs the probe a little speed.
    for (let other = heads[bucket]; unique && other >= 0; other = next[other]) unique = hashes[other] !== hashes[row]
    next[row] = heads[bucket]
    heads[bucket] = row
  }
  return { heads, unique, addressing: { hashes, shift } }
}

/** `neverMatches` gets 1 for a row with a NULL key, and otherwise 0. */
function hashRows(timeZone: string, join: HashJoin, rows: Batch, hashes: Int32Array, neverMatches: Int32Array): void {
  const run = Emitter.generate(timeZone, (g, from, to) => {
    g.forRange(from, to, (i) => {
      const row = batchRow(g, join.buildColumns, () => rows, i)
      const keys = join.keys.map(({ build }) => c.scalarKey(g, slotIn(row, build).load()))
      const nulls = keys.map((key, k) => (join.keys[k].nullsMatch ? undefined : key.isNull))
      g.set(js`${g.bind(hashes)}[${i}]`, c.hashKeys(g, keys))
      g.set(js`${g.bind(neverMatches)}[${i}]`, js`+${c.or(...nulls)}`)
    })
    return to
  })
  run(0, rows.length)
}

/** Once all probes are done: the table's rows that a right semi join matched, or that any other did not. */
export function* pushBuildRows(space: Workspace, { join, table }: Probe, consumer: Consumer): Work {
  const { matched, rows } = table
  if (!matched) return
  const wanted = join.type === 'rightSemi' ? 1 : 0
  const memory = space.lease()
  for (let row = 0; row < rows.length; memory.release()) {
    const selected = memory.allocate(Int32Array, space.settings.batchRows)
    let count = 0
    for (; row < rows.length && count < selected.length; row++) if (matched[row] === wanted) selected[count++] = row
    yield* consumer.push(takeBatch(rows, selected.subarray(0, count), memory))
  }
}
