import { isDeepStrictEqual } from 'node:util'
import { SqlError } from '../errors/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import type { Clause } from './clause.js'
import { at } from './context.js'
import { value } from './expressions.js'
import { ordinal } from './ordering.js'
import { findField } from './scope.js'
import { outputOf, type Item, type Output } from './select-list.js'
import { requireComparable } from './typing.js'

type Keys = readonly Expr[]

const MAX_GROUPING_SETS = 2048

/**
 * The sets of keys that a GROUP BY stands for. An item of the select list that it points at is analyzed here and only
 * here, so that its subqueries run before the grouping: those are the `outputs`.
 */
export function analyzeGroupBy(clause: Clause, { elements, distinct }: ast.GroupBy, items: readonly Item[]) {
  const outputs = new Map<Item, Output>()
  const analyzeKey = (node: ast.Expression): Expr => {
    const item = ordinal(clause, node, items) ?? aliasedItem(clause, node, items)
    if (!item) return value(clause, node)
    const output = outputs.get(item) ?? outputOf(clause, item)
    outputs.set(item, output)
    return output.expr
  }
  const key = (node: ast.Expression) => at(node, () => requireComparable(analyzeKey(node), 'GROUP BY'))

  let sets: readonly Keys[] = [[]]
  for (const element of elements) {
    const parts = element.sets.map((set) => set.map(key))
    sets = at(element, () => product(sets, setsOf(element.form, parts)))
  }
  const isFirst = (set: Keys, index: number) => sets.findIndex((other) => haveSameKeys(set, other)) === index
  return { sets: distinct ? sets.filter(isFirst) : sets, outputs }
}

function setsOf(form: ast.GroupingElement['form'], parts: readonly Keys[]): readonly Keys[] {
  if (form === 'cube') return parts.reduce<readonly Keys[]>((sets, part) => product(sets, [part, []]), [[]])
  if (form === 'rollup') return [...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).flat()), []]
  return parts.length > 0 ? parts : [[]]
}

function product(left: readonly Keys[], right: readonly Keys[]): Keys[] {
  if (left.length * right.length > MAX_GROUPING_SETS) {
    throw new SqlError('TOO_MANY_GROUPING_SETS', `GROUP BY has more than ${MAX_GROUPING_SETS} grouping sets`)
  }
  return left.flatMap((first) => right.map((second) => [...first, ...second]))
}

const covers = (set: Keys, keys: Keys) => keys.every((key) => set.some((own) => isDeepStrictEqual(own, key)))
const haveSameKeys = (a: Keys, b: Keys) => covers(a, b) && covers(b, a)

function aliasedItem({ analysis, scope }: Clause, node: ast.Expression, items: readonly Item[]): Item | undefined {
  if (!analysis.dialect.groupsByAlias || node.kind !== 'name' || node.parts.length > 1) return undefined
  const { key } = analysis.dialect.name(node.parts[0])
  if (findField(scope.fields, [key], node)) return undefined
  const [item, another] = items.filter(({ name }) => name?.key === key)
  if (another) throw new SqlError('AMBIGUOUS_NAME', `GROUP BY '${key}' is ambiguous`, node.position)
  return item
}
