import { argsOf, type Domain, type Expr, type Range } from '../../spi/index.js'
import { physicalOf } from '../../types/index.js'
import { allOf, columnTestOf, testsImpliedBy, type ColumnTest } from '../domains.js'
import { strictFormOf } from '../effects.js'
import { operandOf } from '../exprs.js'
import { estimateExpr, numberOf, type ColumnEstimate, type Estimate } from './estimate.js'

/** The shares of rows that pass, where statistics say nothing. */
const EQUALITY = 0.1
const INEQUALITY = 1 / 3
const PATTERN = 0.05
const ANYTHING = 0.5
/** A bound on a computed value, as in HAVING, is mostly there to pick out the extremes. */
const THRESHOLD = 0.1
/** But a sum or a count that is asked to be above zero mostly is. */
const POSITIVE = 0.8

/** In a table this small, a column that is looked up by value is likely to name its rows. */
const LOOKUP_TABLE_ROWS = 100

export function estimateFilter(input: Estimate, condition: Expr): Estimate {
  const columns = new Map(input.columns)
  for (const test of testsImpliedBy(condition)) {
    columns.set(test.column.id, restricted(test, estimateExpr(test.column, input)))
  }
  return { ...input, rows: Math.max(1, input.rows * selectivity(condition, input)), columns }
}

/** Conditions on different columns are taken to be independent. */
function selectivityOfAll(conditions: readonly Expr[], input: Estimate): number {
  const tests: ColumnTest[] = []
  let share = 1
  for (const conjunct of conditions) {
    const test = columnTestOf(conjunct)
    if (test) tests.push(test)
    else share *= selectivity(conjunct, input)
  }
  for (const test of allOf(tests)) share *= shareOfRows(test, estimateExpr(test.column, input))
  return share
}

/** The share of rows for which the condition is true, if values are spread evenly. */
export function selectivity(condition: Expr, input: Estimate): number {
  const test = columnTestOf(condition)
  if (test) return shareOfRows(test, estimateExpr(test.column, input))
  const inner = strictFormOf(condition)
  if (inner) return selectivity(inner, input)
  const negated = operandOf('not', condition)
  if (negated) return Math.max(PATTERN, 1 - selectivity(negated, input))

  const args = argsOf(condition)
  const shareEqual = () => Math.min(...args.slice(0, 2).map((arg) => shareOfOneValue(arg, input)))
  switch (condition.kind === 'call' ? condition.name : condition.kind) {
    case 'and':
      return selectivityOfAll(args, input)
    case 'or':
      return 1 - args.reduce((failing, arg) => failing * (1 - selectivity(arg, input)), 1)
    case 'in':
      return Math.min(1, (args.length - 1) * shareEqual())
    case '=':
      return shareEqual()
    case '<>':
    case 'is distinct from':
      return Math.max(ANYTHING, 1 - shareEqual())
    case '<':
    case '<=':
    case '>':
    case '>=':
      return INEQUALITY
    case 'like':
    case 'is null':
      return PATTERN
    default:
      return ANYTHING
  }
}

const shareOfOneValue = (expr: Expr, input: Estimate): number => shareOfPoint(estimateExpr(expr, input))

function shareOfPoint({ population, isGuess }: ColumnEstimate): number {
  return isGuess && population > LOOKUP_TABLE_ROWS ? EQUALITY : 1 / population
}

function shareOfRows(test: ColumnTest, column: ColumnEstimate): number {
  // A column that statistics do not cover may well have NULLs.
  const nulls = test.domain.nullAllowed ? column.nullFraction || (column.range ? 0 : PATTERN) : 0
  return nulls + (1 - column.nullFraction) * shareOfValues(test, column)
}

const isPoint = ({ low, high }: Range): boolean => low !== undefined && low.value === high?.value

function shareOfValues({ column: { type }, domain }: ColumnTest, column: ColumnEstimate): number {
  const step = physicalOf(type) === 'exact' ? 1 : 0
  const shareOfRange = (range: Range): number => {
    const { low, high } = range
    if (isPoint(range)) return type.kind === 'boolean' ? ANYTHING : shareOfPoint(column)
    if (!low && !high) return 1
    if (!column.range && column.ceiling === Infinity) return !high && low?.value === 0 ? POSITIVE : THRESHOLD
    if (!column.range) return low && high ? INEQUALITY ** 2 : INEQUALITY
    if (column.range.min === column.range.max) return 1
    const { min, max } = column.range
    const from = Math.max(min, (numberOf(low?.value) ?? -Infinity) + (low?.inclusive ? 0 : step))
    const to = Math.min(max, (numberOf(high?.value) ?? Infinity) - (high?.inclusive ? 0 : step))
    return Math.max(0, to - from + step) / (max - min + step)
  }
  return Math.min(
    1,
    domain.ranges.reduce((sum, range) => sum + shareOfRange(range), 0),
  )
}

function restricted(test: ColumnTest, column: ColumnEstimate): ColumnEstimate {
  const { ranges, nullAllowed } = test.domain
  const isListed = ranges.every(isPoint)
  const population = Math.max(1, isListed ? ranges.length : column.population * shareOfValues(test, column))
  return {
    ...column,
    population,
    ceiling: column.ceiling * (population / column.population),
    isGuess: column.isGuess && !isListed,
    distinct: Math.min(column.distinct, population),
    nullFraction: nullAllowed ? column.nullFraction : 0,
    range: column.range && clamped(column.range, test.domain),
  }
}

function clamped({ min, max }: { min: number; max: number }, { ranges }: Domain): ColumnEstimate['range'] {
  const from = Math.max(min, numberOf(ranges[0]?.low?.value) ?? min)
  return { min: from, max: Math.max(from, Math.min(max, numberOf(ranges.at(-1)?.high?.value) ?? max)) }
}
