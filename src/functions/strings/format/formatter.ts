import { notSupported } from '../../../errors/index.js'
import { isInteger, typeName, type Type } from '../../../types/index.js'
import {
  absExact,
  formatDecimal,
  formatValue,
  javaDigits,
  type Digits,
  type Exact,
  type SqlValue,
} from '../../../values/index.js'
import { invalidArgument } from '../../numeric.js'
import { checkSize } from '../kernels.js'
import { fixed, general, hexadecimal, scientific, withCommas } from './numbers.js'
import { isoText, isTimeField, momentReader, timeField } from './times.js'

/** Java's `Formatter`, over SQL values. A format is read once, for the types of its arguments. */

interface Specifier {
  readonly flags: string
  readonly width?: number
  readonly precision?: number
  /** In lower case. */
  readonly conversion: string
  /** What follows `%t`. */
  readonly field: string
}

/** Writes a value that is not NULL. */
type Writer = (value: never) => string

/** What each conversion allows. */
const RULES: Readonly<Record<string, { readonly flags: string; readonly precision?: true }>> = {
  b: { flags: '-', precision: true },
  h: { flags: '-', precision: true },
  s: { flags: '-', precision: true },
  c: { flags: '-' },
  t: { flags: '-' },
  d: { flags: '-+ 0,(' },
  o: { flags: '-#0' },
  x: { flags: '-#0' },
  e: { flags: '-#+ 0(', precision: true },
  f: { flags: '-#+ 0,(', precision: true },
  g: { flags: '-+ 0,(', precision: true },
  a: { flags: '-#+ 0', precision: true },
  '%': { flags: '-' },
  n: { flags: '' },
}

const SPECIFIER = /%(?:(\d+)\$)?([-#+ 0,(<]*)(\d+)?(?:\.(\d+))?([tT][a-zA-Z]|[^]|$)/g

const invalidFormat = (reason: string) => invalidArgument(`Invalid format string: ${reason}`)

function check({ flags, width, precision, conversion, field }: Specifier, letters: string): void {
  const rule = RULES[conversion]
  const refuse = (reason: string) => {
    throw invalidFormat(`%${letters} ${reason}`)
  }
  if (!rule || /^[DOFN]/.test(letters) || (conversion === 't' && !isTimeField(field))) refuse('is no conversion')
  if (![...flags].every((flag) => rule.flags.includes(flag))) refuse(`does not take the flags '${flags}'`)
  if (/(.).*\1|-.*0|0.*-|\+.* | .*\+/.test(flags)) refuse(`has flags that conflict: '${flags}'`)
  if (width === undefined && /[-0]/.test(flags)) refuse('needs a width')
  if (precision !== undefined && !rule.precision) refuse('takes no precision')
  checkSize((width ?? 0) + (precision ?? 0))
}

function signed(magnitude: string, isNegative: boolean, { flags, width = 0 }: Specifier, prefix = ''): string {
  const closing = isNegative && flags.includes('(') ? ')' : ''
  const positive = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : ''
  const opening = (closing ? '(' : isNegative ? '-' : positive) + prefix
  const isZeroed = flags.includes('0') && magnitude !== 'Infinity'
  return opening + (isZeroed ? magnitude.padStart(width - opening.length - closing.length, '0') : magnitude) + closing
}

function integerWriter(specifier: Specifier): Writer {
  const { conversion, flags } = specifier
  if (conversion === 'd') {
    const isGrouped = flags.includes(',')
    return (value: Exact) => {
      const digits = String(absExact(value))
      return signed(isGrouped ? withCommas(digits) : digits, value < 0, specifier)
    }
  }
  const [radix, prefix] = conversion === 'x' ? [16, '0x'] : [8, '0']
  return (value: Exact) => {
    const unsigned = value < 0 ? BigInt.asUintN(64, BigInt(value)) : value
    return signed(unsigned.toString(radix), false, specifier, flags.includes('#') ? prefix : '')
  }
}

const NOTATIONS: Readonly<Record<string, typeof fixed>> = { e: scientific, f: fixed, g: general }

function fractionWriter(specifier: Specifier, type: Type): Writer | undefined {
  const { conversion, flags, precision } = specifier
  const style = { isGrouped: flags.includes(','), keepsPoint: flags.includes('#') }
  const write = (digits: Digits) => NOTATIONS[conversion](digits, precision ?? 6, style)
  if (type.kind === 'decimal' && conversion !== 'a') {
    return (value: Exact) => {
      const digits = String(absExact(value))
      return signed(
        write({ digits: value === 0 ? '' : digits, point: digits.length - type.scale }),
        value < 0,
        specifier,
      )
    }
  }
  if (type.kind !== 'double' && type.kind !== 'real') return undefined
  return (value: number) => {
    if (Number.isNaN(value)) return 'NaN'
    const [magnitude, isNegative] = [Math.abs(value), value < 0 || Object.is(value, -0)]
    if (magnitude === Infinity) return signed('Infinity', isNegative, specifier)
    if (conversion === 'a') return signed(hexadecimal(magnitude, precision), isNegative, specifier, '0x')
    return signed(
      write(value === 0 ? { digits: '', point: 1 } : javaDigits(magnitude, 'double')),
      isNegative,
      specifier,
    )
  }
}

/** Java's `BigDecimal` has an exponent when more than five zeros follow the point. */
function decimalText(value: Exact, scale: number): string {
  const digits = String(absExact(value))
  const exponent = digits.length - 1 - scale
  return exponent >= -6 ? formatDecimal(value, scale) : `${formatDecimal(value, digits.length - 1)}E${exponent}`
}

function textWriter(type: Type): Writer {
  if (type.kind === 'decimal') return (value: Exact) => decimalText(value, type.scale)
  const momentOf = !isInteger(type) && momentReader(type)
  return momentOf ? (value: Exact) => isoText(momentOf(value)) : (value: SqlValue) => formatValue(type, value)
}

/** Undefined if the conversion does not take the type. */
function writerOf(specifier: Specifier, type: Type): Writer | undefined {
  switch (specifier.conversion) {
    case 's':
      return textWriter(type)
    case 'b':
      return (value: SqlValue) => String(value !== false)
    case 'h':
      throw notSupported("The format %h, which is Java's hash code,")
    case 'c':
      return undefined
    case 't': {
      const momentOf = momentReader(type)
      return momentOf && ((value: Exact) => timeField(specifier.field, momentOf(value)) ?? mismatch(specifier, type))
    }
    case 'd':
    case 'o':
    case 'x':
      return isInteger(type) ? integerWriter(specifier) : undefined
    default:
      return fractionWriter(specifier, type)
  }
}

function mismatch({ conversion, field }: Specifier, type: Type): never {
  throw invalidFormat(`%${conversion}${field} does not take ${typeName(type)}`)
}

function justified(text: string, { flags, width }: Specifier): string {
  return width === undefined ? text : flags.includes('-') ? text.padEnd(width) : text.padStart(width)
}

/** Java counts UTF-16 units, and writes half of a pair as a question mark. */
const shortened = (text: string, length: number) => text.slice(0, length).replace(/[\ud800-\udbff]$/, '?')

type Piece = string | ((values: readonly SqlValue[]) => string)

function pieceOf(specifier: Specifier, isUpperCase: boolean, index: number, type: Type): Piece {
  const { conversion, precision } = specifier
  const write = (writerOf(specifier, type) ?? (() => mismatch(specifier, type))) as (value: SqlValue) => string
  const isText = conversion === 's' || conversion === 'b'
  return (values) => {
    const value = values[index]
    const whole = value !== null ? write(value) : conversion === 'b' ? 'false' : 'null'
    const text = precision !== undefined && (isText || value === null) ? shortened(whole, precision) : whole
    return justified(isUpperCase ? text.toUpperCase() : text, specifier)
  }
}

function piecesOf(format: string, types: readonly Type[]): Piece[] {
  const pieces: Piece[] = []
  let [end, next, index] = [0, 0, -1]
  for (const match of format.matchAll(SPECIFIER)) {
    const [whole, position, flags, width, precision, letters] = match
    pieces.push(format.slice(end, match.index))
    end = match.index + whole.length
    const specifier: Specifier = {
      flags: flags.replace('<', ''),
      width: width === undefined ? undefined : Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      conversion: letters.charAt(0).toLowerCase(),
      field: letters.slice(1),
    }
    check(specifier, letters)
    if (letters === '%' || letters === 'n') {
      pieces.push(justified(letters === 'n' ? '\n' : '%', specifier))
      continue
    }
    if (!flags.includes('<')) index = position ? Number(position) - 1 : next++
    if (!types[index]) throw invalidFormat(`${whole} has no argument`)
    pieces.push(pieceOf(specifier, letters[0] !== specifier.conversion, index, types[index]))
  }
  return [...pieces, format.slice(end)].filter((piece) => piece !== '')
}

export function compileFormat(format: string, types: readonly Type[]): (values: readonly SqlValue[]) => string {
  const pieces = piecesOf(format, types)
  return (values) => {
    let text = ''
    for (const piece of pieces) {
      text += typeof piece === 'string' ? piece : piece(values)
      checkSize(text.length)
    }
    return text
  }
}
