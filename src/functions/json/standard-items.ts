import { SqlError } from '../../errors/index.js'
import {
  bitsOfType,
  commonSuperType,
  decimal,
  DOUBLE,
  INTEGER,
  isInteger,
  MAX_DECIMAL_PRECISION,
  physicalOf,
  sameType,
  VARCHAR,
  type Type,
} from '../../types/index.js'
import {
  absExact,
  addExact,
  compareValues,
  divideExact,
  divideFloor,
  divideRounded,
  fitsBits,
  fitsDigits,
  multiplyExact,
  negateExact,
  parseDouble,
  powerOfTen,
  remainderExact,
  shiftDigits,
  subtractExact,
  type Exact,
} from '../../values/index.js'
import { scaleOf } from '../numeric.js'
import { doubleOf, isContainer, isNumber, isObject, Typed, type JsonNode } from './tree.js'

/** What the SQL/JSON path language does with single items: arithmetic, comparison and methods. */

/** Most paths take a failure as NULL, so it becomes an `SqlError`, with a costly stack, only if the query asks. */
export class PathFailure {
  constructor(readonly reason: string) {}

  toError(): SqlError {
    return new SqlError('PATH_EVALUATION_ERROR', `path evaluation failed: ${this.reason}`)
  }
}

export function fail(reason: string): never {
  throw new PathFailure(reason)
}

export function itemType(item: JsonNode): string {
  if (item instanceof Typed) {
    const { kind } = item.type
    return isNumber(item) ? 'number' : kind === 'time' || kind === 'timestamp' ? `${kind} without time zone` : kind
  }
  return item === null ? 'null' : Array.isArray(item) ? 'array' : typeof item
}

export function wrongType(expected: string, item: JsonNode): never {
  fail(`invalid item type. Expected: ${expected}, actual: ${itemType(item).toUpperCase()}`)
}

export const asNumber = (item: JsonNode): Typed => (isNumber(item) ? item : wrongType('NUMBER', item))

const isFloat = ({ type }: Typed) => physicalOf(type) === 'float'
export const decimalOfScale = (scale: number): Type => decimal(MAX_DECIMAL_PRECISION, scale)
const atScale = ({ type, value }: Typed, scale: number) => shiftDigits(value as Exact, scale - scaleOf(type))

function exactItem(type: Type, value: Exact): Typed {
  const fits = type.kind === 'decimal' ? fitsDigits(value, type.precision) : fitsBits(value, bitsOfType(type))
  return fits ? new Typed(type, value) : fail('numeric value out of range')
}

const FLOAT_OPERATORS: Readonly<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
}

export function arithmetic(operator: string, a: Typed, b: Typed): Typed {
  if (isFloat(a) || isFloat(b)) return new Typed(DOUBLE, FLOAT_OPERATORS[operator](doubleOf(a), doubleOf(b)))
  const isWhole = isInteger(a.type) && isInteger(b.type)
  const scales = [scaleOf(a.type), scaleOf(b.type)]
  const scale = operator === '*' ? scales[0] + scales[1] : Math.max(...scales)
  const type = isWhole ? commonSuperType(a.type, b.type)! : decimalOfScale(scale)
  if (operator === '*') return exactItem(type, multiplyExact(a.value as Exact, b.value as Exact))
  const [x, y] = [atScale(a, scale), atScale(b, scale)]
  if (operator === '+' || operator === '-') return exactItem(type, (operator === '+' ? addExact : subtractExact)(x, y))
  if (y === 0) fail('Division by zero')
  if (operator === '%') return exactItem(type, remainderExact(x, y))
  return exactItem(type, isWhole ? divideExact(x, y) : divideRounded(shiftDigits(x, scale), y))
}

/** Undefined if they cannot be compared; NaN if they are unequal and have no order. */
export function compareItems(a: JsonNode, b: JsonNode): number | undefined {
  if (a === null || b === null) return a === b ? 0 : NaN
  if (isContainer(a) || isContainer(b)) return undefined
  if (isNumber(a) && isNumber(b)) {
    const scale = Math.max(scaleOf(a.type), scaleOf(b.type))
    const [x, y] = [a, b].map((item) => (isFloat(a) || isFloat(b) ? doubleOf(item) : atScale(item, scale)))
    return x < y ? -1 : x > y ? 1 : x === y ? 0 : NaN
  }
  if (a instanceof Typed && b instanceof Typed)
    return sameType(a.type, b.type) ? compareValues(a.type, a.value, b.value) : undefined
  if (typeof a === 'string' && typeof b === 'string') return compareValues(VARCHAR, a, b)
  return typeof a === 'boolean' && typeof b === 'boolean' ? Number(a) - Number(b) : undefined
}

function keepingType(ofFloat: (value: number) => number, ofExact: (value: Exact) => Exact) {
  return (item: JsonNode): Typed => {
    const number = asNumber(item)
    const { type, value } = number
    return isFloat(number) ? new Typed(type, ofFloat(value as number)) : exactItem(type, ofExact(value as Exact))
  }
}

export const negate = keepingType((value) => -value, negateExact)

function floor(item: JsonNode): Typed {
  const { type, value } = asNumber(item)
  if (type.kind !== 'decimal') return keepingType(Math.floor, (whole) => whole)(item)
  return new Typed(decimalOfScale(0), divideFloor(value as Exact, powerOfTen(type.scale)))
}

function double(item: JsonNode): Typed {
  const value = typeof item === 'string' ? parseDouble(item) : doubleOf(asNumber(item))
  return new Typed(DOUBLE, value ?? fail(`Cannot cast '${item as string}' to DOUBLE`))
}

/** These apply to each element of an array, in lax mode. */
export const NUMERIC_METHODS = new Map<string, (item: JsonNode) => Typed>([
  ['abs', keepingType(Math.abs, absExact)],
  ['floor', floor],
  ['ceiling', (item) => negate(floor(negate(item)))],
  ['double', double],
])

/** `id` tells apart the objects of one sequence. */
export function keyValues(item: JsonNode, id: number): JsonNode[] {
  if (!isObject(item)) wrongType('OBJECT', item)
  return Array.from(item, ([name, value]) => new Map(Object.entries({ name, value, id: new Typed(INTEGER, id) })))
}
