import type { Plan } from '../../planner/index.js'

export interface OperatorProfile {
  /** How many it put out. */
  rows: number
  /** The workers' time, in milliseconds. Operators that are fused into one loop count towards the one that ends it. */
  milliseconds: number
  /** Decoded by a scan, or held by an operator until its input ended. */
  bytes: number
}

/** What EXPLAIN ANALYZE shows. A node that never ran is missing. */
export type Profile = Map<Plan, OperatorProfile>
