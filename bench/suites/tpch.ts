import { tpchDataset } from '../../conformance/tpch/dataset.js'
import type { Suite } from '../workload.js'

export const suite: Suite = async (scale) => ({
  title: `TPC-H at scale ${scale}, Snappy Parquet written by Trino`,
  dataset: await tpchDataset(scale),
  bars: scale === 1 ? { cold: { mean: 2 }, warm: { mean: 5 } } : undefined,
})
