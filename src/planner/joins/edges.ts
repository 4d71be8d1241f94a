import { argsOf, type Expr } from '../../spi/index.js'
import { physicalOf } from '../../types/index.js'
import { equalityOf } from '../equalities.js'
import { estimateExpr, spanOf, type ColumnEstimate, type Estimate } from '../estimates/estimate.js'
import { selectivity } from '../estimates/selectivity.js'
import { conjuncts, fingerprint } from '../exprs.js'
import type { Join, JoinKey } from '../plan.js'
import { exprsOf, outputIds } from '../tree.js'
import type { JoinGraph } from './graph.js'

/** How the relations of a join graph are linked, and how much each link filters. */

/** A set of relations: bit `i` stands for relation `i`. */
export type Relations = number

export const isSubset = (part: Relations, whole: Relations): boolean => (part & ~whole) === 0
export const isSingle = (set: Relations): boolean => set !== 0 && (set & (set - 1)) === 0
export const indexOfLast = (set: Relations): number => 31 - Math.clz32(set)

/** One side of an equality. */
export interface Operand {
  readonly expr: Expr
  readonly relations: Relations
  readonly column: ColumnEstimate
  /** A given value is in one of this many of its rows. */
  readonly spread: number
}

/** Expressions that are all equal, each of another relation, so that any two of them can join. Largest relation first. */
export interface EqualityClass {
  readonly relations: Relations
  readonly members: readonly Operand[]
}

export interface Predicate {
  readonly expr: Expr
  readonly relations: Relations
  readonly selectivity: number
  /** Set if it can be a key of a join that has one operand on each side. */
  readonly operands?: readonly Operand[]
}

/** How a relation that is not joined freely attaches to others. */
export interface Attachment {
  readonly join: Join
  readonly requires: Relations
  /** Left, then right. */
  readonly keys: readonly (readonly Operand[])[]
  /** Of the rest of the condition. */
  readonly selectivity: number
}

export class Edges {
  readonly classes: readonly EqualityClass[]
  readonly predicates: readonly Predicate[]
  /** By relation. */
  readonly attachments: readonly (Attachment | undefined)[]
  readonly #owners = new Map<number, Relations>()
  readonly #everything: Estimate

  constructor(
    graph: JoinGraph,
    readonly estimates: readonly Estimate[],
  ) {
    const columns = new Map<number, ColumnEstimate>()
    graph.relations.forEach(({ plan, attachment }, i) => {
      for (const id of outputIds(plan)) this.#owners.set(id, 1 << i)
      if (attachment?.mark) this.#owners.set(attachment.mark.id, 1 << i)
      for (const [id, column] of estimates[i].columns) columns.set(id, column)
    })
    this.#everything = { rows: Math.max(...estimates.map(({ rows }) => rows)), cost: 0, columns }
    this.attachments = graph.relations.map(({ attachment }, i) => attachment && this.#attach(attachment, 1 << i))

    const classes: Expr[][] = []
    const others = graph.conditions.filter((condition) => !this.#addToClasses(condition, classes))
    this.classes = classes.map((exprs) => {
      const rowsOf = ({ relations }: Operand) => estimates[indexOfLast(relations)].rows
      const members = this.#operands(exprs).sort((a, b) => rowsOf(b) - rowsOf(a))
      return { relations: members.reduce((set, member) => set | member.relations, 0), members }
    })
    this.predicates = others.map((expr) => this.#predicate(expr))
  }

  #relationsOf(expr: Expr): Relations {
    if (expr.kind === 'column') return this.#owners.get(expr.id)!
    return argsOf(expr).reduce((set, arg) => set | this.#relationsOf(arg), 0)
  }

  /** False if the condition is no plain equality, or would make two expressions of one relation equal. */
  #addToClasses(condition: Expr, classes: Expr[][]): boolean {
    const key = equalityOf(condition)
    if (!key || key.nullsMatch || physicalOf(key.left.type) === 'nested') return false
    const sides = [key.left, key.right]
    const isFree = (set: Relations) => isSingle(set) && !this.attachments[indexOfLast(set)]
    if (!sides.every((side) => isFree(this.#relationsOf(side)))) return false

    const [a, b] = sides.map((side) => {
      const wanted = fingerprint(side)
      return classes.find((members) => members.some((member) => fingerprint(member) === wanted)) ?? [side]
    })
    if (a === b) return true
    if (a.some((x) => b.some((y) => this.#relationsOf(x) === this.#relationsOf(y)))) return false
    classes.splice(0, classes.length, ...classes.filter((members) => members !== a && members !== b), [...a, ...b])
    return true
  }

  /**
   * A column that was not measured is taken to be a key or a reference to one, and so to have as many values as the
   * smallest ceiling allows. But one with a much wider range, as a calendar has, also has values that the others lack.
   * Short of that, a serial key is known to have all of its own.
   */
  #operands(exprs: readonly Expr[]): Operand[] {
    const sets = exprs.map((expr) => this.#relationsOf(expr))
    const columns = exprs.map((expr, i) =>
      estimateExpr(expr, isSingle(sets[i]) ? this.estimates[indexOfLast(sets[i])] : this.#everything),
    )
    const smallest = columns.reduce((a, b) => (b.ceiling < a.ceiling ? b : a))
    return columns.map((column, i) => {
      const isWider = (spanOf(column) ?? 0) > 2 * (spanOf(smallest) ?? Infinity)
      const isMeasured = (column.isSerial && !isWider) || column.population < 0.99 * column.ceiling
      const spread = isMeasured ? column.population : Math.max(smallest.ceiling, isWider ? column.distinct : 0)
      return { expr: exprs[i], relations: sets[i], column, spread }
    })
  }

  #predicate(expr: Expr): Predicate {
    const relations = this.#relationsOf(expr)
    const key = equalityOf(expr)
    if (!key || isSingle(relations)) return { expr, relations, selectivity: selectivity(expr, this.#everything) }
    const operands = this.#operands([key.left, key.right])
    return { expr, relations, selectivity: 1 / Math.max(operands[0].spread, operands[1].spread), operands }
  }

  #attach(join: Join, own: Relations): Attachment {
    const operandsOf = ({ left, right }: JoinKey) => this.#operands([left, right])
    const keys = join.keys.map(operandsOf)
    let share = 1
    for (const condition of conjuncts(join.condition)) {
      const { operands, selectivity } = this.#predicate(condition)
      const [left, right] = operands?.[0].relations === own ? operands.toReversed() : (operands ?? [])
      if (right?.relations === own && (left.relations & own) === 0) keys.push([left, right])
      else share *= selectivity
    }
    const requires = exprsOf(join).reduce((set, expr) => set | this.#relationsOf(expr), 0) & ~own
    return { join, requires, keys, selectivity: share }
  }
}
