import {
  asBytes,
  box,
  buildBytes,
  bytesValue,
  choose,
  exact,
  js,
  narrowValue,
  unbox,
  type BytesValue,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { asDecimal, bitsOfType, isInteger, isNumeric, typeName, type Type } from '../../types/index.js'
import {
  countCodePoints,
  formatScientific,
  formatValue,
  parseDecimal,
  parseValue,
  skipCodePoints,
  unparsable,
  type ByteBuffer,
  type SqlValue,
} from '../../values/index.js'
import { NARROW_BITS } from '../../vector/index.js'
import { floatResult } from '../numeric.js'
import { emitDigits, emitLong, readShortNumber } from './digits.js'
import type { Cast } from './index.js'

/** Casts to and from text. */

const SPACE = 0x20

/** The most code points that a varchar or char holds. */
export const lengthOf = (type: Type): number => ('length' in type ? type.length : undefined) ?? Infinity

function appendPadded(buffer: ByteBuffer, bytes: Uint8Array, start: number, end: number, length: number): void {
  buffer.append(bytes, start, end)
  for (let count = countCodePoints(bytes, start, end); count < length; count++) buffer.appendByte(SPACE)
}

/** A char with the trailing spaces that it is held without; any other text as it is. */
export function emitPadded(g: Emitter, value: Value, type: Type): BytesValue {
  const text = asBytes(value)
  if (type.kind !== 'char') return text
  return buildBytes(g, type, (buffer) =>
    g.run(g.call(appendPadded, buffer, text.bytes, text.start, text.end, g.bind(type.length))),
  )
}

export function endWithoutSpaces(bytes: Uint8Array, start: number, end: number): number {
  while (end > start && bytes[end - 1] === SPACE) end--
  return end
}

/** Whether every value of one text type is held by the same bytes in the other. */
export function keepsBytes(from: Type, to: Type): boolean {
  if (from.kind !== to.kind || (from.kind !== 'varchar' && from.kind !== 'char')) return false
  return lengthOf(from) <= lengthOf(to)
}

/** Between varchar and char, cutting off what does not fit. */
export const textToText: Cast = (g, value, from, to) => {
  const { bytes, start, end } = to.kind === 'char' ? asBytes(value) : emitPadded(g, value, from)
  const length = lengthOf(to)
  const cut = length === Infinity ? end : g.call(skipCodePoints, bytes, start, end, g.bind(length))
  return bytesValue(
    to,
    bytes,
    start,
    g.constant(to.kind === 'char' ? g.call(endWithoutSpaces, bytes, start, cut) : cut),
  )
}

export function castFromText(parse: (type: Type, text: string) => SqlValue): Cast {
  return (g, value, _, to) => unbox(g, to, g.call(parse, g.bind(to), box(g, value) as Code<string>))
}

/** A sign, a zero and a point. */
const MOST_BESIDE_DIGITS = 3

/** Every dialect writes integers and decimals alike, so `format` only sees those that may be too long. */
export function castToText(format: (from: Type, value: SqlValue, to: Type) => string): Cast {
  return (g, value, from, to) => {
    const number = asDecimal(from)
    if (number && number.precision + MOST_BESIDE_DIGITS <= lengthOf(to))
      return emitDigits(g, value, to, js`10`, number.scale)
    return unbox(g, to, g.call(format, g.bind(from), box(g, value), g.bind(to)))
  }
}

/** Casts leave out the sign that results show before a year past 9999. */
export const plainText = (type: Type, value: SqlValue): string => formatValue(type, value).replace(/^\+/, '')

/** Fewer than it takes to tell all reals apart, but all that Trino writes. */
function sevenDigits(real: number): string {
  const text = formatScientific(real, 'real')
  if (real === 0 || !Number.isFinite(real)) return text
  const [mantissa, exponent] = text.split('E')
  const [rounded, carry] = formatScientific(Number(parseDecimal(mantissa, 8, 6)) / 1e6).split('E')
  return `${rounded}E${Number(exponent) + Number(carry)}`
}

function trinoText(type: Type, value: SqlValue): string {
  if (type.kind === 'double') return formatScientific(value as number)
  if (type.kind === 'real') return sevenDigits(value as number)
  return type.kind === 'date' ? plainText(type, value) : formatValue(type, value)
}

function fittingText(from: Type, value: SqlValue, to: Type): string {
  const text = trinoText(from, value)
  if (text.length <= lengthOf(to)) return text
  throw new SqlError('INVALID_CAST_ARGUMENT', `Value ${text} cannot be represented as ${typeName(to)}`)
}

const textToAny = castFromText(parseValue)

const textToInteger: Cast = (g, value, _, to) => {
  const fail = () => g.throw(unparsable, g.bind(to), box(g, value) as Code<string>)
  return exact.fit(g, emitLong(g, asBytes(value), js`10`, fail), to, fail)
}

const textToFraction: Cast = (g, value, from, to) => {
  const { bytes, start, end } = asBytes(value)
  const isDecimal = to.kind === 'decimal'
  const short = g.constant(g.call(readShortNumber, bytes, start, end, js`${isDecimal ? to.scale : -1}`))
  const fits = js<boolean>`Math.abs(${short}) < ${isDecimal ? 10 ** to.precision : Infinity}`
  return choose(g, to, (give) =>
    g.when(
      fits,
      () => give(isDecimal ? narrowValue(to, short, Math.min(NARROW_BITS, bitsOfType(to))) : floatResult(g, to, short)),
      () => give(textToAny(g, value, from, to)),
    ),
  )
}

export const textToScalar: Cast = (g, value, from, to) =>
  (isInteger(to) ? textToInteger : isNumeric(to) ? textToFraction : textToAny)(g, value, from, to)

export const scalarToText = castToText(fittingText)
