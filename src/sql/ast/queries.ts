import type { Expression, Window } from './expressions.js'
import type { Identifier, Located, QualifiedName } from './names.js'

export interface Query extends Located {
  readonly kind: 'query'
  readonly with?: With
  readonly body: QueryBody
  readonly orderBy: readonly SortItem[]
  readonly offset?: Expression
  /** From `LIMIT` or `FETCH`; absent for `LIMIT ALL`. */
  readonly limit?: Expression
  readonly withTies?: boolean
}
export interface With extends Located {
  readonly recursive: boolean
  readonly queries: readonly NamedQuery[]
}
export interface NamedQuery {
  readonly name: Identifier
  readonly columns?: readonly Identifier[]
  readonly query: Query
}
export interface SortItem {
  readonly key: Expression
  readonly descending: boolean
  readonly nulls?: 'first' | 'last'
}

/** `TABLE t` is read as `SELECT * FROM t`. */
export interface Select extends Located {
  readonly kind: 'select'
  readonly distinct: boolean
  readonly items: readonly SelectItem[]
  /** Commas are cross joins. */
  readonly from?: Relation
  readonly where?: Expression
  readonly groupBy?: GroupBy
  readonly having?: Expression
  readonly windows: readonly { readonly name: Identifier; readonly window: Window }[]
}
export interface Values extends Located {
  readonly kind: 'values'
  /** A row of several columns is a `row` expression. */
  readonly rows: readonly Expression[]
}
/** A whole chain of one operator, applied from the left, is one node. */
export interface SetOperation extends Located {
  readonly kind: 'setOperation'
  readonly operator: 'union' | 'intersect' | 'except'
  readonly all: boolean
  readonly operands: readonly QueryBody[]
}
export type QueryBody = Select | Values | SetOperation | Query

export interface SelectExpression extends Located {
  readonly kind: 'item'
  readonly expression: Expression
  readonly alias?: Identifier
}
/** `*`, `t.*` or `(a row).* AS (x, y)` */
export interface SelectAll extends Located {
  readonly kind: 'star'
  readonly of?: Expression
  readonly aliases?: readonly Identifier[]
}
export type SelectItem = SelectExpression | SelectAll

export interface GroupBy {
  readonly distinct: boolean
  readonly elements: readonly GroupingElement[]
}
/** A `plain` element has exactly one set: `a`, `(a, b)` or `()`. */
export interface GroupingElement extends Located {
  readonly form: 'plain' | 'rollup' | 'cube' | 'grouping sets'
  readonly sets: readonly (readonly Expression[])[]
}

export interface TableReference extends Located {
  readonly kind: 'table'
  readonly name: QualifiedName
  /** `FOR VERSION AS OF ...` */
  readonly asOf?: { readonly by: 'version' | 'timestamp'; readonly value: Expression }
}
export interface DerivedTable extends Located {
  readonly kind: 'derived'
  readonly lateral: boolean
  readonly query: Query
}
export interface Unnest extends Located {
  readonly kind: 'unnest'
  readonly args: readonly Expression[]
  readonly withOrdinality: boolean
}
export interface TableFunction extends Located {
  readonly kind: 'tableFunction'
  readonly name: QualifiedName
  readonly args: readonly Expression[]
  readonly withOrdinality: boolean
}
export interface AliasedRelation extends Located {
  readonly kind: 'aliased'
  readonly relation: Relation
  readonly alias: Identifier
  readonly columns?: readonly Identifier[]
}
export interface SampledRelation extends Located {
  readonly kind: 'sampled'
  readonly relation: Relation
  readonly method: 'bernoulli' | 'system'
  readonly percentage: Expression
}
/** A cross join is an inner join with no `on`, `using` or `natural`. */
export interface Join extends Located {
  readonly kind: 'join'
  readonly type: 'inner' | 'left' | 'right' | 'full'
  readonly left: Relation
  readonly right: Relation
  readonly on?: Expression
  readonly using?: readonly Identifier[]
  readonly natural?: boolean
}
export type Relation = TableReference | DerivedTable | Unnest | TableFunction | AliasedRelation | SampledRelation | Join
