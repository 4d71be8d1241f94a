import type { Identifier, Located, QualifiedName, TypeNode } from './names.js'
import type { Query, SortItem } from './queries.js'

export interface NullLiteral extends Located {
  readonly kind: 'null'
}
export interface BooleanLiteral extends Located {
  readonly kind: 'boolean'
  readonly value: boolean
}
export interface NumberLiteral extends Located {
  readonly kind: 'number'
  /** Decimal digits, with the sign, point and exponent if any were written. */
  readonly text: string
}
export interface StringLiteral extends Located {
  readonly kind: 'string'
  readonly value: string
}
export interface BinaryLiteral extends Located {
  readonly kind: 'binary'
  readonly hex: string
}
/** `DATE '2024-01-31'` */
export interface TypedLiteral extends Located {
  readonly kind: 'typedLiteral'
  readonly type: TypeNode
  readonly value: string
}
export type IntervalField = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second'
/** `INTERVAL -'1-6' YEAR TO MONTH`, or with no fields, `INTERVAL '3 days'`. */
export interface IntervalLiteral extends Located {
  readonly kind: 'interval'
  readonly value: string
  readonly negated: boolean
  readonly from?: IntervalField
  readonly to?: IntervalField
}
/** `$1` and the first `?` both have index 0. */
export interface Parameter extends Located {
  readonly kind: 'parameter'
  readonly index: number
}
/** `a.b.c`: which parts name a table, a column and a row's fields depends on what is in scope. */
export interface NameReference extends Located {
  readonly kind: 'name'
  readonly parts: QualifiedName
}
/** `CURRENT_DATE` and its kin, which take no parentheses unless for a precision. */
export interface SessionValue extends Located {
  readonly kind: 'sessionValue'
  readonly name: string
  readonly precision?: number
}
export interface FieldAccess extends Located {
  readonly kind: 'field'
  readonly base: Expression
  readonly field: Identifier
}
export interface Subscript extends Located {
  readonly kind: 'subscript'
  readonly base: Expression
  readonly index: Expression
}
export interface Unary extends Located {
  readonly kind: 'unary'
  readonly operator: '+' | '-'
  readonly operand: Expression
}
export interface Arithmetic extends Located {
  readonly kind: 'arithmetic'
  readonly operator: '+' | '-' | '*' | '/' | '%' | '||'
  readonly left: Expression
  readonly right: Expression
}
export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>='
export interface Comparison extends Located {
  readonly kind: 'comparison'
  readonly operator: ComparisonOperator | 'is distinct from'
  readonly left: Expression
  readonly right: Expression
}
/** A whole chain of ANDs or of ORs, however long, is one node. */
export interface Logical extends Located {
  readonly kind: 'logical'
  readonly operator: 'and' | 'or'
  readonly operands: readonly Expression[]
}
/** Also stands for the NOT inside `IS NOT NULL`, `NOT IN`, `NOT LIKE` and so on. */
export interface Not extends Located {
  readonly kind: 'not'
  readonly operand: Expression
}
export interface Is extends Located {
  readonly kind: 'is'
  /** Postgres's IS NOT NULL, which for a row is not the opposite of IS NULL. */
  readonly negated?: true
  readonly operand: Expression
  readonly value: null | boolean
}
export interface Between extends Located {
  readonly kind: 'between'
  readonly operand: Expression
  readonly low: Expression
  readonly high: Expression
}
export interface InList extends Located {
  readonly kind: 'inList'
  readonly operand: Expression
  readonly list: readonly Expression[]
}
export interface Like extends Located {
  readonly kind: 'like'
  readonly ignoreCase: boolean
  readonly operand: Expression
  readonly pattern: Expression
  readonly escape?: Expression
}
/** `x > ALL (query)`. `x IN (query)` is `x = ANY (query)`. */
export interface Quantified extends Located {
  readonly kind: 'quantified'
  readonly operator: ComparisonOperator
  readonly quantifier: 'any' | 'all'
  readonly operand: Expression
  readonly query: Query
}
export interface Subquery extends Located {
  readonly kind: 'subquery' | 'exists'
  readonly query: Query
}
export interface Case extends Located {
  readonly kind: 'case'
  readonly operand?: Expression
  readonly branches: readonly { readonly when: Expression; readonly then: Expression }[]
  readonly otherwise?: Expression
}
export interface Cast extends Located {
  readonly kind: 'cast'
  readonly operand: Expression
  readonly type: TypeNode
  /** `TRY_CAST` */
  readonly safe: boolean
}
export interface Extract extends Located {
  readonly kind: 'extract'
  /** In lower case. */
  readonly field: string
  readonly operand: Expression
}
export interface AtTimeZone extends Located {
  readonly kind: 'atTimeZone'
  readonly operand: Expression
  readonly zone: Expression
}
export interface Constructor extends Located {
  readonly kind: 'array' | 'row'
  readonly elements: readonly Expression[]
}
export interface Lambda extends Located {
  readonly kind: 'lambda'
  readonly parameters: readonly Identifier[]
  readonly body: Expression
}
/** Keyword forms are calls too: `SUBSTRING(s FROM 2)` is `substring(s, 2)`, and `count(*)` has no arguments. */
export interface Call extends Located {
  readonly kind: 'call'
  readonly name: QualifiedName
  readonly args: readonly Expression[]
  readonly distinct?: boolean
  readonly orderBy?: readonly SortItem[]
  readonly withinGroup?: readonly SortItem[]
  readonly filter?: Expression
  readonly nullTreatment?: 'ignore' | 'respect'
  readonly window?: Window
}

export interface Window extends Located {
  /** The named window that this one is, or refines. */
  readonly base?: Identifier
  readonly partitionBy: readonly Expression[]
  readonly orderBy: readonly SortItem[]
  readonly frame?: { readonly unit: 'rows' | 'range' | 'groups'; readonly start: FrameBound; readonly end?: FrameBound }
}
export interface FrameBound extends Located {
  readonly side: 'preceding' | 'current row' | 'following'
  /** Absent for `UNBOUNDED` and `CURRENT ROW`. */
  readonly distance?: Expression
}

export type Expression =
  | NullLiteral
  | BooleanLiteral
  | NumberLiteral
  | StringLiteral
  | BinaryLiteral
  | TypedLiteral
  | IntervalLiteral
  | Parameter
  | NameReference
  | SessionValue
  | FieldAccess
  | Subscript
  | Unary
  | Arithmetic
  | Comparison
  | Logical
  | Not
  | Is
  | Between
  | InList
  | Like
  | Quantified
  | Subquery
  | Case
  | Cast
  | Extract
  | AtTimeZone
  | Constructor
  | Lambda
  | Call
