import { tpchDataset } from '../../conformance/tpch/dataset.js'
import type { Suite } from '../workload.js'

export const tpch: Suite = async (scale) => ({
  title: `TPC-H at scale ${scale}, Snappy Parquet written by Trino`,
  dataset: await tpchDataset(scale),
  bars: scale === 1 ? { cold: 2, warm: 5 } : undefined,
})
