import type { Dataset } from '../conformance/tpch/dataset.js'

/** Tables that Trino wrote, with queries over them and the ratios to Trino that Lakewire has to reach. */
export interface Workload {
  readonly title: string
  readonly dataset: Dataset
  /** Absent at a size of data that the bars were not set for. */
  readonly bars?: { readonly cold: number; readonly warm: number }
}

export type Suite = (scale: number) => Promise<Workload>
