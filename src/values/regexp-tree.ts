import { SqlError } from '../errors/index.js'

/** A parsed regular expression. Flags have been applied to its nodes, since JavaScript has none for a part. */
export type RegexpNode =
  /** JavaScript's source for one character of a set. */
  | { readonly kind: 'set'; readonly source: string }
  | { readonly kind: 'character'; readonly character: string; readonly ignoreCase: boolean }
  /** JavaScript's source for a test that takes no character. */
  | { readonly kind: 'anchor'; readonly source: string }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly RegexpNode[] }
  | { readonly kind: 'capture'; readonly group: number; readonly body: RegexpNode }
  | { readonly kind: 'atomic'; readonly body: RegexpNode }
  | { readonly kind: 'look'; readonly behind: boolean; readonly negated: boolean; readonly body: RegexpNode }
  | {
      readonly kind: 'repeat'
      readonly min: number
      readonly max: number
      readonly lazy: boolean
      readonly body: RegexpNode
    }
  | { readonly kind: 'reference'; readonly group: number; readonly ignoreCase: boolean }

export const invalidPattern = (reason: string): SqlError =>
  new SqlError('INVALID_FUNCTION_ARGUMENT', `Invalid regular expression: ${reason}`)

export const childrenOf = (node: RegexpNode): readonly RegexpNode[] =>
  'parts' in node ? node.parts : 'body' in node ? [node.body] : []

export const nodesOf = (node: RegexpNode): RegexpNode[] => [node, ...childrenOf(node).flatMap(nodesOf)]

/** The fewest and the most characters that a node matches. */
export function widthOf(node: RegexpNode): readonly [min: number, max: number] {
  switch (node.kind) {
    case 'set':
    case 'character':
      return [1, 1]
    case 'anchor':
    case 'look':
      return [0, 0]
    case 'reference':
      return [0, Infinity]
    case 'sequence':
      return node.parts.map(widthOf).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0])
    case 'choice':
      return node.parts.map(widthOf).reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])])
    case 'repeat': {
      const [min, max] = widthOf(node.body)
      return [min * node.min, max === 0 || node.max === 0 ? 0 : max * node.max]
    }
    default:
      return widthOf(node.body)
  }
}

/** The groups that take part in every match of a node. */
export function certainGroups(node: RegexpNode): number[] {
  const isOptional =
    node.kind === 'choice' || (node.kind === 'repeat' && node.min === 0) || (node.kind === 'look' && node.negated)
  if (isOptional) return []
  return [...(node.kind === 'capture' ? [node.group] : []), ...childrenOf(node).flatMap(certainGroups)]
}
