import {
  asBytes,
  asExact,
  box,
  exact,
  js,
  narrowValue,
  ZERO,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import { BIGINT, bitsOfType, INTEGER, varchar, VARCHAR, type Type } from '../../types/index.js'
import { emitDigits, emitLong } from '../casts/digits.js'
import { scalar, type Emit, type ScalarOverload } from '../declare.js'
import { checkArgument, invalidArgument, toNumber } from '../numeric.js'
import { INTEGRAL } from '../overloads.js'

/** The bits and digits of integers. 64 bits in two's complement are handled as two signed halves. */

type Halves = readonly [low: Code<number>, high: Code<number>]

function halvesOf(g: Emitter, value: Value): Halves {
  const [low, high] = exact.limbsOf(asExact(value))
  return [g.constant(low), g.constant(high)]
}

/** Takes halves that are known to lie within `bits`. */
function fromHalves(g: Emitter, type: Type, halves: Halves, bits: number): Value {
  const [low, high] = halves.map((half) => g.constant(half))
  return exact.fromKnownLimbs(g, type, [low, high, js`${high} >> 31`, js`${high} >> 31`], bits)
}

function logical(operate: (a: Code<number>, b: Code<number>) => Code<number>): ScalarOverload {
  const emit: Emit = (g, args) => {
    const [a, b] = args.map((arg) => halvesOf(g, arg))
    const bits = Math.min(63, Math.max(...args.map((arg) => asExact(arg).bits)))
    return fromHalves(g, BIGINT, [operate(a[0], b[0]), operate(a[1], b[1])], bits)
  }
  return { args: [BIGINT, BIGINT], returns: BIGINT, emit }
}

const emitNot: Emit = (g, [value]) => {
  const [low, high] = halvesOf(g, value)
  return fromHalves(g, BIGINT, [js`~${low}`, js`~${high}`], Math.min(63, asExact(value).bits))
}

/** 32 bits of a number from bit `at` on, where zeros lie below it and `fill` above. */
function bitsFrom(low: number, high: number, fill: number, at: number): number {
  if (at <= 0) return at <= -32 ? 0 : low << -at
  if (at < 32) return (low >>> at) | (high << -at)
  if (at >= 64) return fill
  return at === 32 ? high : (high >>> at) | (fill << -at)
}

/** To the right, or to the left by a negative count. */
const shifted = (g: Emitter, [low, high]: Halves, fill: Code<number>, count: Code<number>): Halves => [
  g.call(bitsFrom, low, high, fill, count),
  g.call(bitsFrom, low, high, fill, js`${count} + 32`),
]

/** The lowest `width` bits, as an unsigned number. */
function masked(g: Emitter, [low, high]: Halves, width: Code<number>): Halves {
  const [lowMask, highMask] = shifted(g, [js`-1`, js`-1`], ZERO, js`64 - ${width}`)
  return [g.constant(js`${low} & ${lowMask}`), g.constant(js`${high} & ${highMask}`)]
}

type Shift = (g: Emitter, halves: Halves, count: Code<number>, width: Code<number>) => Halves

const left: Shift = (g, halves, count) => shifted(g, halves, ZERO, js`0 - ${count}`)
const right: Shift = (g, halves, count, width) => shifted(g, masked(g, halves, width), ZERO, count)
const rightKeepingSign: Shift = (g, halves, count) => shifted(g, halves, js`${halves[1]} >> 31`, count)

/** Within the argument's own type. A negative count is taken modulo 64, as Java does. */
function shifting(shift: Shift): ScalarOverload {
  const emit: Emit = (g, [value, places], { returns }) => {
    const bits = bitsOfType(returns)
    const given = toNumber(g, places)
    const count = g.constant(js`${given} >= 64 ? 64 : ${given} & 63`)
    const halves = shift(g, halvesOf(g, value), count, js`${bits + 1}`)
    if (bits > 31) return fromHalves(g, returns, halves, shift === rightKeepingSign ? asExact(value).bits : bits)
    return narrowValue(returns, g.constant(js`${halves[0]} << ${31 - bits} >> ${31 - bits}`), bits)
  }
  return { args: [INTEGRAL, INTEGER], returns: INTEGRAL, emit }
}

function checkWidth(width: number): void {
  if (width < 2 || width > 64) throw invalidArgument(`Bits specified must be between 2 and 64, got ${width}`)
}

function checkShift(count: number, width?: number): void {
  if (width !== undefined) checkWidth(width)
  checkArgument(count >= 0 || width === 64, 'Specified shift must be positive')
}

/** Presto's older shifts, within a number of bits that is given. Any count is taken modulo 64. */
function shiftingWithin(shift: Shift, hasWidth: boolean): ScalarOverload {
  const emit: Emit = (g, [value, places, bits]) => {
    const width = hasWidth ? toNumber(g, bits) : js`64`
    g.run(g.call(checkShift, toNumber(g, places), hasWidth ? width : js<undefined>`undefined`))
    const count = g.constant(js`${halvesOf(g, places)[0]} & 63`)
    return fromHalves(g, BIGINT, masked(g, shift(g, halvesOf(g, value), count, width), width), 63)
  }
  return { args: hasWidth ? [BIGINT, BIGINT, BIGINT] : [BIGINT, BIGINT], returns: BIGINT, emit }
}

function countOnes(half: number): number {
  const pairs = half - ((half >>> 1) & 0x55555555)
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
}

function bitCount(low: number, high: number, width: number): number {
  checkWidth(width)
  const sign = high >> 31
  if (bitsFrom(low, high, sign, width - 1) !== sign || bitsFrom(low, high, sign, width + 31) !== sign) {
    throw invalidArgument(`Number must be representable with the bits specified, which are ${width}`)
  }
  return countOnes(low) + countOnes(high) + sign * (64 - width)
}

function checkRadix(radix: number): number {
  checkArgument(radix >= 2 && radix <= 36, 'Radix must be between 2 and 36')
  return radix | 0
}

const emitRadix = (g: Emitter, radix: Value) => g.constant(g.call(checkRadix, toNumber(g, radix)))

const notANumber = (text: string, radix: number) => invalidArgument(`Not a valid base-${radix} number: ${text}`)

const emitFromBase: Emit = (g, [text, base]) => {
  const radix = emitRadix(g, base)
  return emitLong(g, asBytes(text), radix, () => g.throw(notANumber, box(g, text) as Code<string>, radix))
}

export const BITWISE = [
  scalar(
    'bitwise_and',
    'The bits that both numbers have.',
    logical((a, b) => js`${a} & ${b}`),
  ),
  scalar(
    'bitwise_or',
    'The bits that either number has.',
    logical((a, b) => js`${a} | ${b}`),
  ),
  scalar(
    'bitwise_xor',
    'The bits that just one of the numbers has.',
    logical((a, b) => js`${a} ^ ${b}`),
  ),
  scalar('bitwise_not', 'The bits that a number lacks.', { args: [BIGINT], returns: BIGINT, emit: emitNot }),
  scalar('bitwise_left_shift', 'Shifts bits to the left.', shifting(left)),
  scalar('bitwise_right_shift', 'Shifts bits to the right, bringing in zeros.', shifting(right)),
  scalar('bitwise_right_shift_arithmetic', 'Shifts bits to the right, keeping the sign.', shifting(rightKeepingSign)),
  scalar('bitwise_shift_left', 'Shifts to the left within a number of bits.', shiftingWithin(left, true)),
  scalar('bitwise_logical_shift_right', 'Shifts to the right within a number of bits.', shiftingWithin(right, true)),
  scalar(
    'bitwise_arithmetic_shift_right',
    'Shifts 64 bits to the right, keeping the sign.',
    shiftingWithin(rightKeepingSign, false),
  ),
  scalar('bit_count', 'How many bits are set in a signed number of a given width.', {
    args: [BIGINT, BIGINT],
    returns: BIGINT,
    emit: (g, [value, width]) =>
      narrowValue(BIGINT, g.constant(g.call(bitCount, ...halvesOf(g, value), toNumber(g, width))), 7),
  }),
  scalar('to_base', 'The digits of a number in a base from 2 to 36.', {
    args: [BIGINT, BIGINT],
    returns: varchar(64),
    emit: (g, [value, radix], { returns }) => emitDigits(g, value, returns, emitRadix(g, radix)),
  }),
  scalar('from_base', 'The number that digits spell in a base from 2 to 36.', {
    args: [VARCHAR, BIGINT],
    returns: BIGINT,
    emit: emitFromBase,
  }),
]
