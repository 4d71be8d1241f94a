import { ByteBuffer } from '../../values/index.js'
import type { StateBuffer } from './declare.js'

/** A state that belongs to no group, for a scalar function that folds as an aggregate does. */
export class HeapState extends ByteBuffer implements StateBuffer {
  readonly start = 0

  get capacity(): number {
    return this.bytes.length
  }

  resize(length: number): void {
    this.reserve(length - this.length)
    this.bytes.fill(0, this.length, length)
    this.length = length
  }
}
