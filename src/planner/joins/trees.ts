import { SWAPPED } from '../build.js'
import {
  FILTERS_LEFT_SIDE,
  insertCost,
  KEY_FILTER_COST,
  OUTPUT_COST,
  PAIR_COST,
  probeCost,
  takesKeyFilter,
  WIDEST_KEY_FILTER,
} from '../estimates/costs.js'
import { spanOf } from '../estimates/estimate.js'
import type { JoinType } from '../plan.js'
import { Cardinalities } from './cardinality.js'
import { indexOfLast, isSingle, isSubset, type Attachment, type Edges, type Operand } from './edges.js'
import type { Predicate, Relations } from './edges.js'

/** One way to join a set of relations, and what it would cost. */
export type Tree = Leaf | Fork

interface Leaf {
  readonly relations: Relations
  readonly rows: number
  /** In nanoseconds, leaving out what every order pays alike. */
  readonly cost: number
  readonly left?: undefined
}

interface Shape {
  readonly type: JoinType
  readonly left: Tree
  readonly right: Tree
  readonly attachment?: Attachment
  /** Left, then right. */
  readonly keys: readonly (readonly Operand[])[]
  /** Whether anything relates the two sides. */
  readonly isLinked: boolean
}

export interface Fork extends Omit<Leaf, 'left'>, Shape {
  readonly buildCost: number
  /** For the left rows that pass the key filter, and the rows that they make. */
  readonly streamCost: number
  readonly keyFilter?: KeyFilter
}

/** The executor drops a share of one left relation's rows as it scans them, since the built side lacks their key. */
interface KeyFilter {
  readonly target: Relations
  /** Within that relation. */
  readonly avoidableCost: number
  readonly passing: number
}

const KEEPS_RIGHT_ROWS: ReadonlySet<JoinType> = new Set(['right', 'rightSemi', 'rightAnti'])

/** A filter is lost if its join spills, so of two equal plans the one that needs it less is better. */
const TRUST_IN_KEY_FILTERS = 0.9

export class TreeBuilder {
  readonly leaves: readonly Tree[]
  readonly #cardinalities: Cardinalities

  constructor(readonly edges: Edges) {
    this.#cardinalities = new Cardinalities(edges)
    this.leaves = edges.estimates.map(({ rows, cost }, i) => ({ relations: 1 << i, rows, cost }))
  }

  /** The cheaper way round. Undefined if the two may not be joined, or only as a cross product that is not allowed. */
  join(a: Tree, b: Tree, allowsCross: boolean): Fork | undefined {
    const [left, right] = this.attachmentOf(a) ? [b, a] : [a, b]
    const attachment = this.attachmentOf(right)
    if (this.attachmentOf(left) || (attachment && !isSubset(attachment.requires, left.relations))) return undefined
    const keys = attachment?.keys ?? this.#keysBetween(left, right)
    const isLinked = !!attachment || keys.length > 0 || this.predicatesJoining(left, right).length > 0
    if (!isLinked && !allowsCross) return undefined

    const type = attachment?.join.type ?? 'inner'
    const forwards = this.#fork({ type, left, right, attachment, keys, isLinked })
    const swapped = SWAPPED[type]
    if (!swapped) return forwards
    const swappedKeys = keys.map(([a, b]) => [b, a])
    const backwards = this.#fork({ type: swapped, left: right, right: left, attachment, keys: swappedKeys, isLinked })
    return backwards.cost < forwards.cost ? backwards : forwards
  }

  attachmentOf({ relations }: Tree): Attachment | undefined {
    return isSingle(relations) ? this.edges.attachments[indexOfLast(relations)] : undefined
  }

  /** Those that neither side could test, but their join can. */
  predicatesJoining(left: Tree, right: Tree): Predicate[] {
    const isTestedIn = (tree: Tree, relations: Relations) => !!tree.left && isSubset(relations, tree.relations)
    return this.edges.predicates.filter(
      ({ relations }) =>
        isSubset(relations, left.relations | right.relations) &&
        !isTestedIn(left, relations) &&
        !isTestedIn(right, relations),
    )
  }

  /** One equality for each class that has a member on both sides. */
  classKeys(left: Tree, right: Tree): Operand[][] {
    const keys: Operand[][] = []
    for (const { relations, members } of this.edges.classes) {
      if (relations & left.relations && relations & right.relations) keys.push(facing(members, left, right)!)
    }
    return keys
  }

  #keysBetween(left: Tree, right: Tree): Operand[][] {
    const keys = this.classKeys(left, right)
    for (const { operands } of this.edges.predicates) {
      const key = operands && facing(operands, left, right)
      if (key) keys.push(key)
    }
    return keys
  }

  #fork({ type, left, right, attachment, keys, isLinked }: Shape): Fork {
    const relations = left.relations | right.relations
    const rows = this.#cardinalities.rowsOf(relations)
    const keyFilter = FILTERS_LEFT_SIDE.has(type) ? this.#bestKeyFilter(keys, right) : undefined
    const probes = left.rows * (keyFilter?.passing ?? 1)
    const pairs = keys.length === 0 ? left.rows * right.rows : 0
    const streamCost = probes * probeCost(right.rows) + pairs * PAIR_COST + rows * OUTPUT_COST
    const buildCost = right.rows * insertCost(right.rows)
    const cost = left.cost + right.cost + buildCost + streamCost - (keyFilter ? this.#netSaving(keyFilter, left) : 0)
    return { relations, rows, cost, type, left, right, attachment, keys, isLinked, buildCost, streamCost, keyFilter }
  }

  #bestKeyFilter(keys: Fork['keys'], right: Tree): KeyFilter | undefined {
    let best: KeyFilter | undefined
    for (const [probe, built] of keys) {
      const { avoidableCost } = probe.column
      if (avoidableCost === undefined || !takesKeyFilter(probe.expr.type)) continue
      if ((spanOf(built.column) ?? spanOf(probe.column) ?? Infinity) > WIDEST_KEY_FILTER) continue
      const passing = Math.min(1, this.#distinctIn(built, right) / Math.max(probe.spread, built.spread))
      if (passing < (best?.passing ?? 1)) best = { target: probe.relations, avoidableCost, passing }
    }
    return best
  }

  /** Columns that a join has made equal have no more values than the poorest of them. */
  #distinctIn(operand: Operand, tree: Tree): number {
    let distinct = Math.min(operand.column.distinct, tree.rows)
    for (const { members } of this.edges.classes) {
      if (!members.includes(operand)) continue
      for (const { relations, column } of members)
        if (relations & tree.relations) distinct = Math.min(distinct, column.distinct)
    }
    return distinct
  }

  #netSaving({ target, avoidableCost, passing }: KeyFilter, tree: Tree): number {
    const tested = this.leaves[indexOfLast(target)].rows
    return TRUST_IN_KEY_FILTERS * (1 - passing) * avoidableIn(tree, target, avoidableCost) - tested * KEY_FILTER_COST
  }
}

function facing(operands: readonly Operand[], left: Tree, right: Tree): Operand[] | undefined {
  const a = operands.find(({ relations }) => isSubset(relations, left.relations))
  const b = operands.find(({ relations }) => isSubset(relations, right.relations))
  return a && b && [a, b]
}

/** The part of a tree's cost that would vanish with the rows of one relation, given that part of the relation's own. */
export function avoidableIn(tree: Tree, relation: Relations, ownCost: number): number {
  if (!tree.left) return ownCost
  const { type, left, right, keyFilter } = tree
  if (left.relations & relation) {
    if (KEEPS_RIGHT_ROWS.has(type) || type === 'full') return 0
    return avoidableIn(left, relation, ownCost) * (keyFilter?.passing ?? 1) + tree.streamCost
  }
  if (type !== 'inner' && !KEEPS_RIGHT_ROWS.has(type)) return 0
  // Fewer rows built make a sharper filter for the other side.
  const streamed = keyFilter
    ? avoidableIn(left, keyFilter.target, keyFilter.avoidableCost) * keyFilter.passing + tree.streamCost
    : tree.rows * OUTPUT_COST
  return avoidableIn(right, relation, ownCost) + tree.buildCost + streamed
}
