import { tpcdsDataset } from '../../conformance/tpcds/dataset.js'
import type { Suite } from '../workload.js'

/** Below this, some queries divide by a count of no rows. */
const SMALLEST_SCALE = 1

export const suite: Suite = async (wanted) => {
  const scale = Math.max(wanted, SMALLEST_SCALE)
  return {
    title: `TPC-DS at scale ${scale}, Snappy Parquet written by Trino`,
    dataset: await tpcdsDataset(scale),
    bars: scale === 1 ? { cold: { mean: 2, each: 1 } } : undefined,
    // DuckDB averages and divides decimals as doubles, which here changes the rows and not just their last digits.
    defaults: { engines: ['trino', 'cold'], warmups: 2, rounds: 2 },
  }
}
