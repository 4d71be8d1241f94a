import type { Column, Domain, Expr, Table } from '../spi/index.js'
import type { Type } from '../types/index.js'

/** The logical plan. Each column is made by exactly one node and keeps its id on the way up. */

interface Estimated {
  /** The planner's guess at the rows put out, before any join's keys filter them. Only queries with joins have it. */
  readonly estimatedRows?: number
}

export interface Scan extends Estimated {
  readonly kind: 'scan'
  /** `catalog.schema.table`, for EXPLAIN. */
  readonly name: string
  readonly table: Table
  /** Each is named as the table names it. */
  readonly columns: readonly Column[]
  /** Advice for the connector: the filter above the scan still applies these conditions, which imply the domains. */
  readonly pushdown?: { readonly conditions: readonly Expr[]; readonly domains: ReadonlyMap<string, Domain> }
}

export interface Values {
  readonly kind: 'values'
  readonly columns: readonly Column[]
  /** Expressions that read no column. */
  readonly rows: readonly (readonly Expr[])[]
}

export interface Filter extends Estimated {
  readonly kind: 'filter'
  readonly input: Plan
  /** Conjuncts are tested from left to right. */
  readonly predicate: Expr
}

/** A column and what it holds. A column that passes through is its own expression. */
export interface Assignment {
  readonly column: Column
  readonly expr: Expr
}

/** Puts out its assignments and nothing else. */
export interface Project {
  readonly kind: 'project'
  readonly input: Plan
  readonly assignments: readonly Assignment[]
}

export interface AggregateCall {
  readonly column: Column
  readonly name: string
  /** Of the types that `resolveAggregate` asked for; none for `count(*)`. */
  readonly args: readonly Expr[]
  readonly filter?: Expr
  /** The order in which the function sees its rows. */
  readonly orderBy?: readonly { readonly expr: Expr; readonly descending: boolean; readonly nullsFirst: boolean }[]
  /** The planner rewrites these away. */
  readonly distinct?: boolean
}

/** Puts out the keys, then the calls. With no keys it gives exactly one row. */
export interface Aggregate extends Estimated {
  readonly kind: 'aggregate'
  readonly input: Plan
  readonly keys: readonly Assignment[]
  readonly calls: readonly AggregateCall[]
}

/**
 * | Type | Puts out |
 * | --- | --- |
 * | `inner`, `left`, `right`, `full` | both sides' columns, as in SQL |
 * | `single` | as `left`, but a second match is a `SUBQUERY_MULTIPLE_ROWS` error |
 * | `semi`, `anti` | the left rows that have a match, or have none |
 * | `rightSemi`, `rightAnti` | the right rows likewise |
 * | `mark` | every left row, with `mark` saying whether it has a match |
 */
export type JoinType =
  'inner' | 'left' | 'right' | 'full' | 'single' | 'semi' | 'anti' | 'rightSemi' | 'rightAnti' | 'mark'

/** Two expressions of one type that must be equal. With `nullsMatch`, NULL matches NULL and NaN matches NaN. */
export interface JoinKey {
  readonly left: Expr
  readonly right: Expr
  readonly nullsMatch?: boolean
}

/** The right side is built into a table, and the left streams past it. Rows match on the keys and the condition. */
export interface Join extends Estimated {
  readonly kind: 'join'
  readonly type: JoinType
  readonly left: Plan
  readonly right: Plan
  /** Found by the planner: the analyzer puts everything in `condition`. */
  readonly keys: readonly JoinKey[]
  readonly condition?: Expr
  readonly mark?: Column
  /** For a `mark` join of one key and no condition: the mark is NULL where `IN` would be. Otherwise it never is. */
  readonly nullAware?: boolean
}

/**
 * A subquery, which may read the columns of `input` and of every enclosing apply's input. The planner turns these into
 * joins. All put out the input's columns, and then:
 *
 * | Use | Adds |
 * | --- | --- |
 * | `scalar` | the subquery's one column: NULL if it has no row, an error if it has several |
 * | `exists` | `result`: whether it has a row |
 * | `any` | `result`: the three-valued OR of `test` over its rows. `x IN (...)` tests `x = column`; `ALL` is a negated `ANY`. |
 * | `lateral` | the subquery's columns, as an inner or left join on `condition` |
 */
export interface Apply {
  readonly kind: 'apply'
  readonly input: Plan
  readonly subquery: Plan
  readonly use:
    | { readonly kind: 'scalar' }
    | { readonly kind: 'exists'; readonly result: Column }
    | { readonly kind: 'any'; readonly result: Column; readonly test: Expr }
    | { readonly kind: 'lateral'; readonly type: 'inner' | 'left'; readonly condition?: Expr }
}

export interface SortKey {
  readonly column: Column
  readonly descending: boolean
  readonly nullsFirst: boolean
}

/** Filters, projections and limits above a sort keep its order. */
export interface Sort {
  readonly kind: 'sort'
  readonly input: Plan
  readonly keys: readonly SortKey[]
  /** Set by the planner where only this many of the first rows matter. */
  readonly limit?: number
}

export interface Limit {
  readonly kind: 'limit'
  readonly input: Plan
  readonly offset: number
  readonly count?: number
}

/** `UNION ALL`. Each input names its columns that become the union's, which have the same types. */
export interface Union {
  readonly kind: 'union'
  readonly columns: readonly Column[]
  readonly inputs: readonly { readonly plan: Plan; readonly columns: readonly Column[] }[]
}

/**
 * One end of a frame. For ROWS and GROUPS the offset is a bigint. For RANGE it is only checked, and the end is where
 * `key`, the one sort key, reaches `boundary`: the current row's key with the offset applied, of the same type.
 * The executor raises the errors for an offset that is NULL or negative.
 */
export type FrameBound =
  | { readonly kind: 'unbounded' | 'current' }
  | {
      readonly kind: 'preceding' | 'following'
      readonly offset: Expr
      readonly range?: { readonly key: Expr; readonly boundary: Expr }
    }

export interface Frame {
  readonly unit: 'rows' | 'range' | 'groups'
  readonly start: FrameBound
  readonly end: FrameBound
}

/** A window function, or an aggregate over each row's frame. */
export interface WindowCall extends Pick<AggregateCall, 'column' | 'name' | 'args' | 'filter'> {
  readonly frame: Frame
  readonly ignoreNulls?: boolean
}

/** Puts out the input's columns and the calls', in no order. */
export interface Window {
  readonly kind: 'window'
  readonly input: Plan
  readonly partitionBy: readonly Column[]
  readonly orderBy: readonly SortKey[]
  readonly calls: readonly WindowCall[]
}

/** An array or a map, and its columns: the element, the key and the value, or each field of elements that are rows. */
export interface UnnestSource {
  readonly expr: Expr
  readonly columns: readonly Column[]
  readonly expandsRows?: boolean
}

/** Repeats each input row for each position of its longest collection. The shorter ones are padded with NULLs. */
export interface Unnest {
  readonly kind: 'unnest'
  readonly input: Plan
  readonly sources: readonly UnnestSource[]
  /** The position, from 1. */
  readonly ordinality?: Column
  /** Whether a row with nothing to unnest comes out once, with NULLs. */
  readonly outer?: boolean
}

/** The rows of the first input, and then those of the second, run again and again until it gives none. */
export interface Recursion extends Omit<Union, 'kind'> {
  readonly kind: 'recursion'
  readonly id: number
  /** More rounds of the second input than this that give rows are an error. */
  readonly maxDepth?: number
}

/** Within a recursion's second input: the rows of its latest round or of all so far, with a column for each of its own. */
export interface EarlierRows {
  readonly kind: 'earlierRows'
  readonly recursion: number
  readonly rounds: 'latest' | 'all'
  readonly columns: readonly Column[]
}

/** The rows of `input`, which runs once for all the nodes that hold this very object, with a column for each of its own. */
export interface Shared {
  readonly kind: 'shared'
  readonly input: Plan
  readonly columns: readonly Column[]
}

export type Plan =
  | Shared
  | Window
  | Unnest
  | Recursion
  | EarlierRows
  | Scan
  | Values
  | Filter
  | Project
  | Aggregate
  | Join
  | Apply
  | Sort
  | Limit
  | Union

/** A whole query: a plan, and the columns of it that the client gets. One may be listed twice. */
export interface Query {
  readonly plan: Plan
  readonly columns: readonly Column[]
}

/** Makes the columns of one query. */
export class ColumnFactory {
  #nextId = 0

  create(name: string, type: Type): Column {
    return { kind: 'column', type, id: this.#nextId++, name }
  }
}

export function outputsOf(plan: Plan): readonly Column[] {
  switch (plan.kind) {
    case 'scan':
    case 'values':
    case 'union':
    case 'recursion':
    case 'earlierRows':
    case 'shared':
      return plan.columns
    case 'window':
      return [...outputsOf(plan.input), ...plan.calls.map(({ column }) => column)]
    case 'unnest':
      return [
        ...outputsOf(plan.input),
        ...plan.sources.flatMap(({ columns }) => columns),
        ...(plan.ordinality ? [plan.ordinality] : []),
      ]
    case 'filter':
    case 'sort':
    case 'limit':
      return outputsOf(plan.input)
    case 'project':
      return plan.assignments.map(({ column }) => column)
    case 'aggregate':
      return [...plan.keys, ...plan.calls].map(({ column }) => column)
    case 'apply':
      return [...outputsOf(plan.input), ...('result' in plan.use ? [plan.use.result] : outputsOf(plan.subquery))]
    case 'join':
      if (plan.type === 'rightSemi' || plan.type === 'rightAnti') return outputsOf(plan.right)
      if (plan.type === 'semi' || plan.type === 'anti') return outputsOf(plan.left)
      return [...outputsOf(plan.left), ...(plan.mark ? [plan.mark] : outputsOf(plan.right))]
  }
}
