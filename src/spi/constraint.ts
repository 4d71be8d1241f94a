import type { SqlValue } from '../values/index.js'

export interface Bound {
  readonly value: SqlValue
  readonly inclusive: boolean
}

/** A missing bound is no bound. */
export interface Range {
  readonly low?: Bound
  readonly high?: Bound
}

/** The values of a column, in its own type, that a row may have and still matter. NaN lies only in the unbounded range. */
export interface Domain {
  readonly ranges: readonly Range[]
  readonly nullAllowed: boolean
}

/** What lets a connector skip data. It is advice: the engine still filters every row that it gets. */
export interface Constraint {
  /** By column name. A column that is not here may have any value. */
  readonly domains: ReadonlyMap<string, Domain>
  /**
   * Given values that whole groups of rows share, such as partition keys, says for each group whether it can matter.
   * This applies every condition that reads only those columns, also ones that no domain expresses.
   */
  admits(columns: readonly string[], groups: readonly (readonly SqlValue[])[]): boolean[]
}

export const UNCONSTRAINED: Constraint = { domains: new Map(), admits: (_, groups) => groups.map(() => true) }
