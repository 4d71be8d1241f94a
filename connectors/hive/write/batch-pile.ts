import { concatBatches, HEAP, type Allocator, type Batch } from '../../../src/vector/index.js'

/** Copies of batches, which outlast the memory that they came in, to be taken as one. */
export class BatchPile implements Allocator {
  private batches: Batch[] = []
  bytes = 0

  add(batch: Batch): void {
    this.batches.push(concatBatches([batch], this))
  }

  take(): Batch | undefined {
    const { batches } = this
    this.batches = []
    this.bytes = 0
    return batches.length > 0 ? concatBatches(batches, HEAP) : undefined
  }

  allocate: Allocator['allocate'] = (arrayClass, length) => {
    this.bytes += ARRAY_OVERHEAD + length * arrayClass.BYTES_PER_ELEMENT
    return HEAP.allocate(arrayClass, length)
  }
}

/** What an array weighs on the heap, which is most of a batch of few rows. */
const ARRAY_OVERHEAD = 256
