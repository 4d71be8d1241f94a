import * as c from '../../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../../codegen/index.js'
import type { CellSpec } from '../../../functions/index.js'
import type { Type } from '../../../types/index.js'
import type { Allocator, Batch, Lease, Vector } from '../../../vector/index.js'
import { Field, Records, type RecordRef } from '../../loop/records.js'
import type { Workspace } from '../../workspace.js'
import { layOutCell, type CellLayout } from './cells.js'

/** The most combinations of codes that are worth an array, which is cleared for each new dictionary. */
const MAX_SHORTCUTS = 1 << 17

/** Places in `#state`, which generated code reads and writes. */
const END = 0

/** Groups as records, found by open addressing. A record holds its hash, its keys and its cells. */
export class GroupTable {
  readonly cells: readonly CellLayout[]
  readonly #records = new Records()
  readonly #hash = this.#records.addWords(1)
  readonly #keys: readonly Field[]
  /** Where the next record goes. No record is at 0, which marks an empty slot. */
  readonly #state = new Int32Array(1)
  #slots: Int32Array = new Int32Array(0)
  #memory: Lease
  readonly #strings: Lease
  /** Counts the times that the table has been emptied. */
  #generation = 0

  constructor(
    private readonly space: Workspace,
    keyTypes: readonly Type[],
    cells: readonly CellSpec[],
  ) {
    this.#keys = keyTypes.map((type) => new Field(this.#records, type))
    this.cells = cells.map((cell) => layOutCell(this.#records, cell))
    this.#memory = space.lease()
    this.#strings = space.lease()
    this.clear()
  }

  get groups(): number {
    return this.#state[END] / this.#records.stride - 1
  }

  get recordBytes(): number {
    return 4 * this.#records.stride
  }

  get stringBytes(): number {
    return this.#records.heap.length
  }

  /** How much memory the table would take with room for that many more groups. */
  sizeWith(more: number): number {
    const slots = this.#slotsFor(more)
    return 4 * slots + 2 * slots * this.#records.stride + 2 * this.stringBytes
  }

  #slotsFor(more: number): number {
    const groups = this.#keys.length === 0 ? 1 : this.groups + more
    return Math.max(this.#slots.length, 2 ** (33 - Math.clz32(Math.max(1, groups - 1))))
  }

  reserve(more: number): void {
    // Between runs of the loop, nothing refers to the arrays that the strings have outgrown.
    for (const outgrown of this.#strings.blocks.splice(0, this.#strings.blocks.length - 1))
      this.space.arena.free(outgrown)
    const size = this.#slotsFor(more)
    if (size === this.#slots.length) return
    const { stride, words: old } = this.#records
    const memory = this.space.lease()
    const slots = memory.allocate(Int32Array, size).fill(0)
    const words = memory.allocate(Int32Array, (size / 2 + 1) * stride)
    const end = this.#state[END]
    words.set(old.subarray(0, end))
    const shift = Math.clz32(size) + 1
    for (let at = stride; at < end; at += stride) {
      let slot = words[at + this.#hash] >>> shift
      while (slots[slot] !== 0) slot = (slot + 1) & (size - 1)
      slots[slot] = at
    }
    this.#memory.release()
    this.#memory = memory
    this.#slots = slots
    this.#records.use(words)
  }

  /** Forgets every group, but keeps the room. */
  clear(): void {
    this.#slots.fill(0)
    this.#state[END] = this.#records.stride
    this.#strings.release()
    this.#records.newHeap(this.#strings)
    this.#generation++
  }

  /** Forgets every group, and frees the room. */
  release(): void {
    this.#slots = new Int32Array(0)
    this.#records.use(this.#slots)
    this.#memory.release()
    this.clear()
  }

  /** Emits the search for a row's group, which adds the group if it is new. */
  emitLookUp(g: Emitter, keys: readonly Value[]): RecordRef {
    const recordAt = this.#records.bind(g)
    const shortcut = this.#emitShortcut(g, keys)
    const at = g.variable(shortcut?.known ?? c.ZERO)
    g.when(shortcut ? js`${at} === 0` : c.TRUE, () => {
      this.#emitSearch(g, keys, at, recordAt)
      shortcut?.learn(at)
    })
    return recordAt(g.constant(at))
  }

  #emitSearch(g: Emitter, values: readonly Value[], at: Code<number>, recordAt: (at: Code<number>) => RecordRef): void {
    const keys = values.map((value) => c.scalarKey(g, value))
    const slots = g.read(() => this.#slots)
    const mask = g.readInt(() => this.#slots.length - 1)
    const hash = c.hashKeys(g, keys)
    const slot = g.variable(js`${hash} >>> ${g.readInt(() => Math.clz32(this.#slots.length) + 1)} | 0`)
    const record = recordAt(at)
    g.loop((found) => {
      g.set(at, js`${slots}[${slot}]`)
      g.when(js`${at} === 0`, () => {
        const end = js`${g.bind(this.#state)}[${END}]`
        g.set(at, end)
        g.set(end, js`${at} + ${this.#records.stride} | 0`)
        g.set(js`${slots}[${slot}]`, at)
        g.set(record.word(this.#hash), hash)
        keys.forEach((key, i) => this.#keys[i].store(record, values[i], key))
        for (const cell of this.cells) cell.clear(record)
        found()
      })
      const same = keys.map((key, i) => c.sameKey(g, key, this.#keys[i].loadKey(record)))
      g.when(c.and(js`${record.word(this.#hash)} === ${hash}`, ...same), found)
      g.set(slot, js`${slot} + 1 & ${mask}`)
    })
  }

  /** Where every key is a small code, an array indexed by the codes remembers each group, and nothing is hashed. */
  #emitShortcut(g: Emitter, keys: readonly Value[]) {
    const codes = keys.flatMap((key) => smallCodeOf(key) ?? [])
    if (codes.length < keys.length) return undefined
    let known = new Int32Array(1)
    let steps: number[] = []
    let isUsable = false
    let madeFor: unknown[] = []
    g.beforeEachRun(() => {
      const now = [this.#generation, ...codes.map((code) => code.dictionary?.())]
      if (now.every((part, i) => part === madeFor[i])) return
      madeFor = now
      let size = 1
      steps = codes.map((code) => (size *= code.count()) / code.count())
      isUsable = size <= MAX_SHORTCUTS
      if (!isUsable) steps.fill(0)
      if (isUsable && size > known.length) known = new Int32Array(size)
      else known.fill(0, 0, isUsable ? size : 1)
    })
    const terms = codes.map(({ code }, i) => js`Math.imul(${code}, ${g.readInt(() => steps[i])})`)
    const index = g.constant(terms.reduce((sum, term) => js`${sum} + ${term} | 0`, c.ZERO))
    const entry = js`${g.read(() => known)}[${index}]`
    return {
      known: entry,
      learn: (at: Code<number>) =>
        g.when(
          g.read(() => isUsable),
          () => g.set(entry, at),
        ),
    }
  }

  hashes(memory: Allocator): Int32Array {
    const { words, stride } = this.#records
    const hashes = memory.allocate(Int32Array, this.groups)
    for (let i = 0; i < hashes.length; i++) hashes[i] = words[(i + 1) * stride + this.#hash]
    return hashes
  }

  /** The keys and then the cells of the groups with these numbers, which count from 0 in order of arrival. */
  read(groups: Int32Array, memory: Allocator): Batch {
    const { stride } = this.#records
    const rows = memory.allocate(Int32Array, groups.length)
    for (let i = 0; i < rows.length; i++) rows[i] = (groups[i] + 1) * stride
    return { length: rows.length, columns: [...this.#keys, ...this.cells].map((part) => part.read(rows, memory)) }
  }
}

interface SmallCode {
  /** From 0 to `count() - 1`. */
  readonly code: Code<number>
  count(): number
  /** The codes keep their meaning for as long as this stays the same. */
  dictionary?(): Vector
}

function smallCodeOf(key: Value): SmallCode | undefined {
  const plain = plainCodeOf(key)
  if (!plain || !key.isNull) return plain
  return { ...plain, code: js`${key.isNull} ? 0 : ${plain.code} + 1`, count: () => plain.count() + 1 }
}

function plainCodeOf(key: Value): SmallCode | undefined {
  if (key.form === 'boolean') return { code: js`+${key.code}`, count: () => 2 }
  if (key.form === 'narrow' && key.bits <= 15)
    return { code: js`${key.code} + ${2 ** key.bits}`, count: () => 2 ** (key.bits + 1) }
  if (key.form !== 'bytes' || !key.entry) return undefined
  const { code, dictionary } = key.entry
  return { code, count: () => dictionary.get().length, dictionary: dictionary.get }
}
