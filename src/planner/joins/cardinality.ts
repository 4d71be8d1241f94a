import { product } from '../estimates/estimate.js'
import { indexOfLast, isSubset, type Attachment, type Edges, type Operand, type Relations } from './edges.js'

/** At least this share of rows is taken to survive an anti join, however sure the statistics are that all match. */
const LEAST_UNMATCHED = 0.2

/** How many rows each set of relations gives. This does not depend on the order in which they are joined. */
export class Cardinalities {
  readonly #known = new Map<Relations, number>([[0, 1]])

  constructor(private readonly edges: Edges) {}

  rowsOf(set: Relations): number {
    return Math.max(1, this.#expected(set))
  }

  #expected(set: Relations): number {
    let rows = this.#known.get(set)
    if (rows === undefined) this.#known.set(set, (rows = this.#estimate(set)))
    return rows
  }

  #estimate(set: Relations): number {
    const { attachments, estimates, predicates } = this.edges
    const index = indexOfLast(set)
    const last = 1 << index
    const rest = set ^ last
    const attachment = attachments[index]
    let rows = this.#expected(rest)
    rows *= attachment
      ? this.#growth(attachment, index, rows)
      : estimates[index].rows * this.#keySelectivity(last, rest)
    for (const { relations, selectivity } of predicates) {
      if (relations & last && isSubset(relations, set)) rows *= selectivity
    }
    return rows
  }

  #keySelectivity(added: Relations, rest: Relations): number {
    const keys: Operand[][] = []
    for (const { relations, members } of this.edges.classes) {
      if (!(relations & added) || !(relations & rest)) continue
      keys.push([
        members.find((member) => member.relations === added)!,
        ...members.filter((member) => member.relations & rest),
      ])
    }
    if (keys.length === 0) return 1
    const combinations = keys.map(([own, ...others]) =>
      Math.max(own.spread, Math.min(...others.map(({ spread }) => spread))),
    )

    // Several keys that one other relation shares are one composite key, with no more values than either table has rows.
    let divisor = product(combinations)
    for (const partner of keys.length > 1 ? keys.flatMap((key) => key.slice(1)) : []) {
      const isShared = keys.map((key) => key.some(({ relations }) => relations === partner.relations))
      const shared = combinations.filter((_, i) => isShared[i])
      const composite = compositeSpread(shared, [keys[0][0], partner])
      divisor = Math.min(divisor, composite * product(combinations.filter((_, i) => !isShared[i])))
    }
    return 1 / divisor
  }

  /** How many rows of an attached relation have the keys of one left row. */
  #candidatesPerRow({ keys }: Attachment, index: number): number {
    const { rows } = this.edges.estimates[index]
    if (keys.length === 0) return rows
    return (
      rows /
      compositeSpread(
        keys.map(([left, right]) => Math.max(left.spread, right.spread)),
        keys[0],
      )
    )
  }

  #growth(attachment: Attachment, index: number, leftRows: number): number {
    const { join, keys, selectivity } = attachment
    const matches = this.#candidatesPerRow(attachment, index) * selectivity
    const shareMatched = Math.min(1, matches, ...keys.map(([left, right]) => right.column.distinct / left.spread))
    switch (join.type) {
      case 'inner':
        return matches
      case 'semi':
        return shareMatched
      case 'anti':
        return Math.max(LEAST_UNMATCHED, 1 - shareMatched)
      case 'left':
        return Math.max(1, matches)
      case 'full':
        return Math.max(1, matches, this.edges.estimates[index].rows / leftRows)
      default:
        return 1
    }
  }
}

function compositeSpread(spreads: readonly number[], [a, b]: readonly Operand[]): number {
  return Math.max(...spreads, Math.min(product(spreads), a.column.tableRows, b.column.tableRows))
}
