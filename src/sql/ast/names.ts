import type { Position } from '../../errors/index.js'

/** Whatever an error can point at. An operator's node is positioned at the operator, any other at its first token. */
export interface Located {
  readonly position: Position
}

/** A name in the case it was written in: whether case matters is the dialect's choice. */
export interface Identifier extends Located {
  readonly value: string
  readonly quoted: boolean
}

/** One or more dotted parts, outermost first. */
export type QualifiedName = readonly Identifier[]

/** `int[]`, `integer ARRAY` and `array<int>` are all the type named `array` with one argument. */
export interface NamedTypeNode extends Located {
  readonly kind: 'namedType'
  /** In lower case, words joined by one space: `double precision`, `timestamp with time zone`. */
  readonly name: string
  readonly args: readonly (number | TypeNode)[]
}
export interface RowTypeNode extends Located {
  readonly kind: 'rowType'
  readonly fields: readonly { readonly name?: Identifier; readonly type: TypeNode }[]
}
export type TypeNode = NamedTypeNode | RowTypeNode
