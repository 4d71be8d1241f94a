import { SqlError, type Position } from '../errors/index.js'
import type { Expression, QueryBody, Relation, SelectItem, Statement, TypeNode } from './ast.js'

export type Node = Expression | QueryBody | Relation | SelectItem | Statement | TypeNode

/** Every later stage recurses over the tree, and this many levels leave each of them room on the stack. */
export const MAX_DEPTH = 400

export function tooDeep(position: Position): SqlError {
  return new SqlError('QUERY_TEXT_TOO_LARGE', `Statement is nested more than ${MAX_DEPTH} levels deep`, position)
}

/** The nodes directly below a node, whatever lists and records hold them. */
export function childNodes(node: Node): Node[] {
  const children: Node[] = []
  const collect = (holder: object) => {
    for (const value of Object.values(holder) as unknown[]) {
      if (typeof value !== 'object' || value === null) continue
      if ('kind' in value && 'position' in value) children.push(value as Node)
      else collect(value)
    }
  }
  collect(node)
  return children
}

/** The parser builds `a + b + c` in a loop, so only the finished tree shows how deep it has become. */
export function checkDepth(root: Node): void {
  let level = [root]
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) throw tooDeep(level[0].position)
    level = level.flatMap(childNodes)
  }
}
