import { sliceBatch } from '../../vector/index.js'
import type { Consumer } from '../loop/stage.js'
import type { LimitStep } from '../pipeline.js'

/** Thrown through everything before a limit that has its rows, once those after it have dealt with them. */
export const ENOUGH = Symbol('enough')

export function limitTo(consumer: Consumer, { offset, end, seen }: LimitStep): Consumer {
  return {
    *push(batch) {
      const before = Number(Atomics.add(seen, 0, BigInt(batch.length)))
      const [from, to] = [Math.max(0, offset - before), Math.min(batch.length, end - before)]
      if (from < to) yield* consumer.push(sliceBatch(batch, from, to))
      if (before + batch.length >= end) throw ENOUGH
    },
  }
}
