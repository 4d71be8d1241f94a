import fc from 'fast-check'
import { box, Emitter, literalValue, VectorRef, ZERO } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { BIGINT, bitsOfType, decimal, INTEGER, SMALLINT, TINYINT } from '../../types/index.js'
import { exact } from '../../values/index.js'
import { vectorOf } from '../../vector/index.js'
import { castImplementation, resolveScalar, scalarImplementation } from '../index.js'

const SEEDED = { seed: 1, numRuns: 1500 }

const tenTo = (digits) => 10n ** BigInt(digits)
const abs = (value) => (value < 0n ? -value : value)
const scaleOf = (type) => type.scale ?? 0

function rangeOf(type) {
  const limit = 2n ** BigInt(bitsOfType(type))
  return type.kind === 'decimal' ? [1n - tenTo(type.precision), tenTo(type.precision) - 1n] : [-limit, limit - 1n]
}

/** Mostly values at which the lane changes, each as a column or as a literal. */
function operandOf(type) {
  const [min, max] = rangeOf(type)
  const edges = [0, 7, 15, 24, 31, 40, 52, 53, 63, 64, 96].flatMap((bits) =>
    [-1n, 0n, 1n].map((by) => 2n ** BigInt(bits) + by),
  )
  const inRange = [min, max, ...edges, ...edges.map((edge) => -edge)].filter((edge) => edge >= min && edge <= max)
  const value = fc.oneof({ arbitrary: fc.constantFrom(...inRange), weight: 3 }, fc.bigInt(min, max))
  return fc.record({ type: fc.constant(type), value, isLiteral: fc.boolean() })
}

const integerType = fc.constantFrom(TINYINT, SMALLINT, INTEGER, BIGINT)
const decimalType = fc
  .constantFrom(1, 4, 9, 12, 16, 18, 19, 30, 38)
  .chain((precision) => fc.nat(Math.min(precision, 19)).map((scale) => decimal(precision, scale)))

/** Runs generated code, and gives its result or the name of its error. */
function run(implementation, operands, returns) {
  const literals = operands.map(({ value, isLiteral }) => (isLiteral ? exact(value) : undefined))
  const loop = Emitter.generate('UTC', (g) => {
    const args = operands.map(({ type, value, isLiteral }) => {
      const vector = vectorOf(type, [exact(value)])
      return isLiteral ? literalValue(g, type, exact(value)) : new VectorRef(g, type, () => vector).load(ZERO)
    })
    return box(g, implementation.emit(g, args, { args: operands.map(({ type }) => type), returns, literals }))
  })
  try {
    return loop(0, 1)
  } catch (error) {
    return SqlError.from(error).code
  }
}

/** The fraction in the units of a type, or `overflow` if it does not fit. */
function inType(type, [numerator, denominator], overflow, rounds = true) {
  if (denominator === 0n) return 'DIVISION_BY_ZERO'
  const [top, bottom] = [abs(numerator) * tenTo(scaleOf(type)), abs(denominator)]
  const value =
    (numerator * denominator < 0n ? -1n : 1n) * (rounds ? (2n * top + bottom) / (2n * bottom) : top / bottom)
  const [min, max] = rangeOf(type)
  return value >= min && value <= max ? exact(value) : overflow
}

const fractionOf = ({ type, value }): [bigint, bigint] => [value, tenTo(scaleOf(type))]

describe('generated arithmetic, in every lane', () => {
  const ON_FRACTIONS = {
    '+': ([a, b], [c, d]) => [a * d + c * b, b * d],
    '-': ([a, b], [c, d]) => [a * d - c * b, b * d],
    '*': ([a, b], [c, d]) => [a * c, b * d],
    '/': ([a, b], [c, d]) => [a * d, b * c],
    '%': ([a, b], [c, d]) => (c === 0n ? [0n, 0n] : [(a * d) % (c * b), b * d]),
  }
  const OPERANDS = {
    integers: integerType.chain((type) => fc.tuple(operandOf(type), operandOf(type))),
    decimals: fc.tuple(decimalType.chain(operandOf), decimalType.chain(operandOf)),
  }

  for (const [operator, onFractions] of Object.entries(ON_FRACTIONS)) {
    for (const [kind, operands] of Object.entries(OPERANDS)) {
      it(`agrees with BigInt on ${operator} of ${kind}`, () => {
        const agrees = ([a, b]) => {
          const { args, returns } = resolveScalar(operator, [a.type, b.type])!
          const expected = inType(
            returns,
            onFractions(fractionOf(a), fractionOf(b)),
            'NUMERIC_VALUE_OUT_OF_RANGE',
            kind === 'decimals',
          )
          return Object.is(run(scalarImplementation(operator, args), [a, b], returns), expected)
        }
        fc.assert(fc.property(operands, agrees), SEEDED)
      })
    }
  }

  it('agrees with BigInt on casts among integers and decimals', () => {
    const exactType = fc.oneof(integerType, decimalType)
    const agrees = (operand, to) => {
      const hasDecimal = operand.type.kind === 'decimal' || to.kind === 'decimal'
      const expected = inType(
        to,
        fractionOf(operand),
        hasDecimal ? 'INVALID_CAST_ARGUMENT' : 'NUMERIC_VALUE_OUT_OF_RANGE',
      )
      return Object.is(run(castImplementation(operand.type, to), [operand], to), expected)
    }
    fc.assert(fc.property(exactType.chain(operandOf), exactType, agrees), SEEDED)
  })
})
