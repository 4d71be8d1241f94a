import { arrayOf, BIGINT, DOUBLE, isNumeric, mapOf, physicalOf, REAL, VARCHAR, type Type } from '../../types/index.js'
import { addExact, type Exact } from '../../values/index.js'
import { scalar, type CallSite, type ScalarOverload } from '../declare.js'
import { checked, invalidArgument } from '../numeric.js'
import { arrayPattern, variable } from '../overloads.js'
import { elementOf } from './lists.js'

/** Presto's arithmetic over the elements of an array or the values of a map. */

type Numbers<N = number> = readonly (N | null)[]

const DOUBLES = arrayOf(DOUBLE)
const WEIGHTS = mapOf(VARCHAR, DOUBLE)
const ADDENDS = arrayPattern(
  variable('T', (arg) => (isNumeric(arg) || arg.kind.startsWith('interval') ? arg : undefined)),
)

const rounderOf = (type: Type) => (type.kind === 'real' ? Math.fround : (value: number) => value)

function adderOf(type: Type): (a: Exact, b: Exact) => Exact {
  if (physicalOf(type) === 'exact') return (a, b) => checked(addExact(a, b), type)
  const round = rounderOf(type)
  return (a, b) => round((a as number) + (b as number))
}

function sumOf(type: Type): ScalarOverload {
  const add = adderOf(type)
  const impl = (items: Numbers<Exact>) => items.reduce<Exact>((sum, item) => (item === null ? sum : add(sum, item)), 0)
  return { args: [arrayOf(type)], returns: type, impl }
}

const total = (items: Numbers) => items.reduce<number>((sum, item) => sum + (item ?? 0), 0)

function average(items: Numbers): number | null {
  const present = items.filter((item) => item !== null)
  return present.length === 0 ? null : total(present) / present.length
}

function prepareRunningSums({ returns }: CallSite) {
  const add = adderOf(elementOf(returns))
  return (items: Numbers<Exact>) => {
    let sum: Exact | null = 0
    return items.map((item) => (sum = sum === null || item === null ? null : add(sum, item)))
  }
}

function normalizing(type: Type): ScalarOverload {
  const round = rounderOf(type)
  const impl = (items: Numbers, p: number) => {
    if (p < 0) throw invalidArgument(`array_normalize only supports non-negative p: ${p}`)
    if (p === 0) return items
    if (!items.every((item) => item !== null)) return null
    const norm = round(total(items.map((item) => Math.abs(item) ** p)) ** (1 / p))
    return norm === 0 ? items : items.map((item) => round(item / norm))
  }
  return { args: [arrayOf(type), type], returns: arrayOf(type), nullable: true, impl }
}

function normalizeWeights(entries: readonly (readonly [string, number | null])[]) {
  const sum = total(entries.map(([, weight]) => weight))
  return entries.map(([key, weight]) => [key, weight === null ? null : weight / sum])
}

export const SUMS = [
  scalar('array_sum', 'The sum of the elements that are not NULL.', sumOf(BIGINT), sumOf(DOUBLE)),
  scalar('array_average', 'The mean of the elements that are not NULL.', {
    args: [DOUBLES],
    returns: DOUBLE,
    nullable: true,
    impl: average,
  }),
  scalar('array_cum_sum', 'The running sums of the elements, which are NULL from the first NULL on.', {
    args: [ADDENDS],
    returns: ADDENDS,
    prepare: prepareRunningSums,
  }),
  scalar('array_normalize', 'The elements divided by their p-norm.', normalizing(REAL), normalizing(DOUBLE)),
  scalar('map_normalize', 'A map with its values divided by their sum.', {
    args: [WEIGHTS],
    returns: WEIGHTS,
    impl: normalizeWeights,
  }),
]
