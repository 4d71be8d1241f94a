import { isSubset } from './edges.js'
import type { Fork, Tree, TreeBuilder } from './trees.js'

/** Beyond this many relations, or this many joins to weigh, trying every order would take longer than most queries. */
const MAX_RELATIONS = 12
const MAX_JOINS = 4000

/** The cheapest tree over all relations that could be found. It has a cross product only where nothing else is left. */
export function findCheapestTree(builder: TreeBuilder): Tree {
  const { leaves } = builder
  return joinGreedily((leaves.length <= MAX_RELATIONS && joinConnected(builder)) || leaves, builder)
}

/** Dynamic programming over bushy trees: the best tree for each connected part of the graph, unless it gives up. */
function joinConnected(builder: TreeBuilder): Tree[] | undefined {
  const best = new Array<Tree | undefined>(1 << builder.leaves.length).fill(undefined)
  for (const leaf of builder.leaves) best[leaf.relations] = leaf
  let weighed = 0
  for (let set = 3; set < best.length; set++) {
    // Each split is met once, as the subset that lacks the set's lowest relation.
    const upper = set & (set - 1)
    for (let part = upper; part > 0; part = (part - 1) & upper) {
      const a = best[set ^ part]
      const b = best[part]
      const tree = a && b && builder.join(a, b, false)
      if (tree && ++weighed > MAX_JOINS) return undefined
      if (tree && tree.cost < (best[set]?.cost ?? Infinity)) best[set] = tree
    }
  }
  // A superset has the larger mask, so this takes the largest parts first.
  const parts: Tree[] = []
  for (let set = best.length - 1, remaining = set; remaining !== 0; set--) {
    const tree = best[set]
    if (!tree || !isSubset(set, remaining)) continue
    parts.push(tree)
    remaining ^= set
  }
  return parts
}

/** Again and again joins the two trees that give the fewest rows. */
function joinGreedily(parts: readonly Tree[], builder: TreeBuilder): Tree {
  if (parts.length === 1) return parts[0]
  const rank = ({ isLinked, keys }: Fork) => (keys.length > 0 ? 0 : isLinked ? 1 : 2)
  const candidates = parts.flatMap((a, i) => parts.slice(i + 1).flatMap((b) => builder.join(a, b, true) ?? []))
  const chosen = candidates.reduce((a, b) => ((rank(b) - rank(a) || b.rows - a.rows || b.cost - a.cost) < 0 ? b : a))
  return joinGreedily([...parts.filter(({ relations }) => !(relations & chosen.relations)), chosen], builder)
}
