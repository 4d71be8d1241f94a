import type { Bound, Column, Domain, Expr, Literal, Range } from '../spi/index.js'
import { isOrderable, isZoned, physicalOf } from '../types/index.js'
import { areHeldAlike, operandOf } from './exprs.js'
import { intersect, unite } from './ranges.js'

/** That a column's value lies in a domain. */
export interface ColumnTest {
  readonly column: Column
  readonly domain: Domain
}

/** Tests that every row passes for which the condition is true, at most one for each column. */
export function testsImpliedBy(condition: Expr): ColumnTest[] {
  if (condition.kind === 'and') return allOf(condition.args.flatMap(testsImpliedBy))
  if (condition.kind === 'or') return anyOf(condition.args.map(testsImpliedBy))
  const test = columnTestOf(condition) ?? prefixTestOf(condition)
  return test ? [test] : []
}

/** Makes one test of those on the same column. */
export function allOf(tests: readonly ColumnTest[]): ColumnTest[] {
  const byColumn = new Map<number, ColumnTest>()
  for (const { column, domain } of tests) {
    const earlier = byColumn.get(column.id)
    byColumn.set(column.id, { column, domain: earlier ? intersect(column.type, earlier.domain, domain) : domain })
  }
  return [...byColumn.values()]
}

/** A column that some branch does not restrict is not restricted. */
function anyOf(branches: readonly ColumnTest[][]): ColumnTest[] {
  return branches[0].flatMap(({ column }) => {
    const domains = branches.map((tests) => tests.find((test) => test.column.id === column.id)?.domain)
    if (!domains.every((domain) => domain !== undefined)) return []
    const ranges = domains.flatMap((domain) => domain.ranges)
    const nullAllowed = domains.some((domain) => domain.nullAllowed)
    return { column, domain: { ranges: unite(column.type, ranges), nullAllowed } }
  })
}

const point = (value: Bound['value']): Range => ({ low: { value, inclusive: true }, high: { value, inclusive: true } })

const RANGES: ReadonlyMap<string, (value: Bound['value']) => Range> = new Map([
  ['=', point],
  ['<', (value) => ({ high: { value, inclusive: false } })],
  ['<=', (value) => ({ high: { value, inclusive: true } })],
  ['>', (value) => ({ low: { value, inclusive: false } })],
  ['>=', (value) => ({ low: { value, inclusive: true } })],
])

/** Defined if the condition means no more and no less than such a test. */
export function columnTestOf(condition: Expr): ColumnTest | undefined {
  const negated = operandOf('not', condition)
  const test = negated ?? condition
  if (test.kind === 'column') return { column: test, domain: { ranges: [point(!negated)], nullAllowed: false } }
  if (test.kind !== 'call' && test.kind !== 'in') return undefined
  const [column, ...operands] = test.args
  if (column?.kind !== 'column' || isZoned(column.type)) return undefined
  const operator = test.kind === 'call' ? test.name : '='
  if (operator === 'is null') return { column, domain: { ranges: negated ? [{}] : [], nullAllowed: !negated } }
  const rangeOf = RANGES.get(operator)
  if (negated || !rangeOf || !operands.every((operand) => isBoundOf(column, operand))) return undefined
  const ranges = operands.filter(({ value }) => value !== null).map(({ value }) => rangeOf(value))
  return { column, domain: { ranges: unite(column.type, ranges), nullAllowed: false } }
}

/** Text that is LIKE 'abc%' lies from 'abc' up to 'abd'. */
function prefixTestOf(condition: Expr): ColumnTest | undefined {
  if (condition.kind !== 'call' || condition.name !== 'like' || condition.args.length !== 2) return undefined
  const [column, pattern] = condition.args
  if (column.kind !== 'column' || column.type.kind !== 'varchar' || pattern.kind !== 'literal') return undefined
  // It ends before any character whose successor is not ASCII.
  const [prefix] = String(pattern.value ?? '').split(/[%_]|[^ -~]/, 1)
  if (prefix === '') return undefined
  const next = prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1)
  const range = { low: { value: prefix, inclusive: true }, high: { value: next, inclusive: false } }
  return { column, domain: { ranges: [range], nullAllowed: false } }
}

function isBoundOf({ type }: Column, operand: Expr): operand is Literal {
  if (operand.kind !== 'literal' || physicalOf(type) === 'nested' || Number.isNaN(operand.value)) return false
  return isOrderable(type) && areHeldAlike(type, operand.type)
}
