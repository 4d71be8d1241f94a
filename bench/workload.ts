import type { Dataset } from '../conformance/datasets/dataset.js'
import type { EngineName } from './engines.js'
import type { Schedule } from './measure.js'

/** How many times faster than Trino: in the geometric mean, and in every single query. */
export interface Bar {
  readonly mean?: number
  readonly each?: number
}

/** Tables that Trino wrote, with queries over them and the ratios to Trino that Lakewire has to reach. */
export interface Workload {
  readonly title: string
  readonly dataset: Dataset
  /** Absent at a size of data that the bars were not set for. */
  readonly bars?: { readonly cold?: Bar; readonly warm?: Bar }
  /** What runs, and how often, unless the command line says otherwise. */
  readonly defaults?: Partial<Schedule> & { readonly engines?: readonly EngineName[] }
}

/** What each file in `suites/` exports as `suite`. */
export type Suite = (scale: number) => Promise<Workload>
