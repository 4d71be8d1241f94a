import type { Allocator } from '../../../src/vector/index.js'
import { withRoom } from '../words.js'
import type { Position } from './fields.js'
import type { Hybrid } from './hybrid.js'

/** One leaf's repetition and definition levels for a batch, from which every field above it gets its shape. */
export class Levels {
  private repetitions = new Int32Array(0)
  private definitions = new Int32Array(0)
  private flags = new Uint8Array(0)
  private length = 0
  private leaf!: Position
  /** No entry so far is NULL, and the definitions have not been written out. Never so in a list. */
  private isAllDefined = true

  begin(leaf: Position): void {
    this.leaf = leaf
    this.length = 0
    this.isAllDefined = leaf.depth === 0
  }

  /** Comes before `appendDefinitions` of the same entries. */
  appendRepetitions(levels: Int32Array): void {
    this.repetitions = withRoom(this.repetitions, this.length, levels.length)
    this.repetitions.set(levels, this.length)
  }

  /** Returns how many of the `count` entries have a value. */
  appendDefinitions(from: Hybrid | undefined, count: number): number {
    const { length: start } = this
    const { defined } = this.leaf
    const end = (this.length += count)
    if (!from || (this.isAllDefined && from.skipRun(defined, count))) return count
    if (this.isSimple) return count - this.flagNulls(from, start, end)
    const definitions = (this.definitions = this.isAllDefined
      ? withRoom(this.definitions, 0, end).fill(defined, 0, start)
      : withRoom(this.definitions, start, count))
    this.isAllDefined = false
    from.read(definitions, start, count)
    return count - countBelow(defined, definitions, start, end)
  }

  /** Most columns are just optional. Their levels are bits, which go straight into `flags`. */
  private get isSimple(): boolean {
    return this.leaf.depth === 0 && this.leaf.defined === 1
  }

  private flagNulls(from: Hybrid, start: number, end: number): number {
    const known = this.isAllDefined ? 0 : start
    this.flags = withRoom(this.flags, known, end - known + 8).fill(0, known, end)
    this.isAllDefined = false
    return from.flagZeros(this.flags, start, end - start)
  }

  /** How many values the field has, and which of them are NULL. */
  rowsOf(field: Position, memory: Allocator): { length: number; nulls: Uint8Array | undefined } {
    if (this.isAllDefined || (this.isSimple && field.defined === 0)) return { length: this.length, nulls: undefined }
    const length = this.isSimple ? this.length : this.flagRowsOf(field)
    const flags = this.flags.subarray(0, length)
    if (!flags.includes(1)) return { length, nulls: undefined }
    const nulls = memory.allocate(Uint8Array, length)
    nulls.set(flags)
    return { length, nulls }
  }

  private flagRowsOf({ depth, placed, defined }: Position): number {
    const { repetitions, definitions, length: entries } = this
    const flags = (this.flags = withRoom(this.flags, 0, entries))
    const isFlat = this.leaf.depth === 0
    let length = 0
    for (let i = 0; i < entries; i++) {
      if (isFlat || (repetitions[i] <= depth && definitions[i] >= placed))
        flags[length++] = (definitions[i] - defined) >>> 31
    }
    return length
  }

  /** Where each of a field's `length` lists starts among its elements. */
  offsetsOf({ depth, placed, defined }: Position, length: number, memory: Allocator): Int32Array {
    const { repetitions, definitions, length: entries } = this
    const offsets = memory.allocate(Int32Array, length + 1)
    let elements = 0
    for (let i = 0, row = 0; i < entries; i++) {
      if (repetitions[i] <= depth && definitions[i] >= placed) offsets[row++] = elements
      if (repetitions[i] <= depth + 1 && definitions[i] > defined) elements++
    }
    offsets[length] = elements
    return offsets
  }
}

// This loop stands alone because V8 compiles a running loop together with the code after it, which has not yet run,
// and then falls back to the interpreter there on every call.
function countBelow(level: number, levels: Int32Array, start: number, end: number): number {
  let count = 0
  for (let i = start; i < end; i++) count += (levels[i] - level) >>> 31
  return count
}
