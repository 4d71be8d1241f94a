import {
  asBytes,
  buildBytes,
  bytesValue,
  js,
  narrowValue,
  not,
  unlessNull,
  ZERO,
  type BytesValue,
} from '../../codegen/index.js'
import { arrayOf, BIGINT, char, INTEGER, MAX_CHAR_LENGTH, VARBINARY, VARCHAR } from '../../types/index.js'
import {
  copyBytes,
  countCodePoints,
  nextCodePoint,
  skipCodePoints,
  skipCodePointsBack,
  type ByteBuffer,
} from '../../values/index.js'
import { emitPadded, lengthOf, textToText } from '../casts/text.js'
import { hidden, scalar, type Emit, type ScalarOverload } from '../declare.js'
import { checkArgument, invalidArgument, toNumber } from '../numeric.js'
import { ANY_CHAR, ANY_VARCHAR, derived, type Derived, type Parameter } from '../overloads.js'
import { building, checkSize, counting, slice, slicing } from './kernels.js'
import { ONLY_CHAR, VARCHAR_OF_CHAR } from './signatures.js'

/** Measuring, cutting and joining strings. */

type Skip = typeof skipCodePoints

/** What positions and lengths count. */
interface Units {
  readonly count: typeof countCodePoints
  readonly skip: Skip
  readonly skipBack: Skip
}

const CODE_POINTS: Units = { count: countCodePoints, skip: skipCodePoints, skipBack: skipCodePointsBack }

const BYTES: Units = {
  count: (_, start, end) => end - start,
  skip: (_, start, end, count) => Math.min(end, start + count),
  skipBack: (_, start, end, count) => (end - count < start ? -1 : end - count),
}

/** Position 1 is the first unit and -1 the last. Position 0, or one outside the value, starts at its end. */
function substringStart({ skip, skipBack }: Units): Skip {
  return function substringStart(bytes, start, end, position) {
    if (position > 0) return skip(bytes, start, end, position - 1)
    const at = skipBack(bytes, start, end, -position)
    return at < 0 ? end : at
  }
}

function substrings(type: Parameter, returns: Parameter | Derived, units: Units): ScalarOverload[] {
  const startOf = substringStart(units)
  const emit: Emit = (g, [value, position, length], site) => {
    // Presto gives a char, and does not count the spaces at its end.
    const keepsChar = site.returns.kind === 'char'
    const { bytes, start, end } = keepsChar ? asBytes(value) : emitPadded(g, value, site.args[0])
    const from = g.constant(g.call(startOf, bytes, start, end, toNumber(g, position)))
    const to = length ? g.constant(g.call(units.skip, bytes, from, end, js`Math.max(0, ${toNumber(g, length)})`)) : end
    const part = bytesValue(site.returns, bytes, from, to)
    return keepsChar ? textToText(g, part, VARCHAR, site.returns) : part
  }
  return [
    { args: [type, BIGINT], returns, emit },
    { args: [type, BIGINT, BIGINT], returns, emit },
  ]
}

function trail(bytes: Uint8Array, start: number, end: number, count: number): boolean {
  return slice(Math.max(start, skipCodePointsBack(bytes, start, end, count)), end)
}

const emitConcat: Emit = (g, args, site) => {
  const parts = args.map((arg, i) => emitPadded(g, arg, site.args[i]))
  const size = parts.map(({ start, end }) => js`${end} - ${start}`).reduce((sum, length) => js`${sum} + ${length}`)
  g.run(g.call(checkSize, size))
  return buildBytes(g, site.returns, (out) => {
    for (const { bytes, start, end } of parts) g.run(js`${out}.append(${bytes}, ${start}, ${end})`)
  })
}

const CONCAT = scalar(
  'concat',
  'Joins strings end to end.',
  ...[VARCHAR, VARBINARY].map((type) => ({ args: [type, type], variadic: true, returns: type, emit: emitConcat })),
  {
    args: [ANY_CHAR, ANY_CHAR],
    returns: derived('char(x+y)', ([a, b]) => char(Math.min(MAX_CHAR_LENGTH, lengthOf(a) + lengthOf(b)))),
    emit: (g, args, site) => textToText(g, emitConcat(g, args, site), VARCHAR, site.returns),
  },
)

/** Presto knows the name and the types, and so calls this a bad argument. */
const CONCAT_OF_ONE = hidden('concat', {
  args: [VARCHAR],
  returns: derived('varchar', () => {
    throw invalidArgument('There must be two or more concatenation arguments')
  }),
  emit: emitConcat,
})

const emitConcatWith: Emit = (g, [first, ...parts]) =>
  unlessNull(g, VARCHAR, [first], ([separator]) =>
    buildBytes(g, VARCHAR, (out) => {
      const append = ({ bytes, start, end }: BytesValue) => g.run(js`${out}.append(${bytes}, ${start}, ${end})`)
      const count = g.variable(ZERO)
      for (const part of parts) {
        g.when(not(part.isNull), () => {
          g.when(js`${count}++ > 0`, () => append(asBytes(separator)))
          append(asBytes(part))
          g.run(g.call(checkSize, js`${out}.length`))
        })
      }
    }),
  )

function joinPresent(separator: string, parts: readonly (string | null)[]): string {
  const present = parts.filter((part) => part !== null)
  checkSize(present.reduce((size, part) => size + part.length + separator.length, 0))
  return present.join(separator)
}

/** A value that is longer than `size` already is cut to it. */
function padder(side: 'left' | 'right', { count, skip }: Units) {
  return function pad(
    out: ByteBuffer,
    bytes: Uint8Array,
    start: number,
    end: number,
    size: number,
    fill: Uint8Array,
    from: number,
    to: number,
  ): void {
    checkArgument(size >= 0 && size < 2 ** 31, 'Target length must be in the range [0..2147483647]')
    checkArgument(to > from, 'Padding string must not be empty')
    const missing = size - count(bytes, start, end)
    if (missing <= 0) return out.append(bytes, start, skip(bytes, start, end, size))
    const fillUnits = Math.max(1, count(fill, from, to))
    const fillBytes = Math.floor(missing / fillUnits) * (to - from) + skip(fill, from, to, missing % fillUnits) - from
    checkSize(fillBytes + end - start)
    if (side === 'right') out.append(bytes, start, end)
    appendCycling(out, fill, from, to, fillBytes)
    if (side === 'left') out.append(bytes, start, end)
  }
}

function appendCycling(out: ByteBuffer, fill: Uint8Array, from: number, to: number, count: number): void {
  out.reserve(count)
  const { bytes, length } = out
  for (let i = 0, at = from; i < count; i++) {
    bytes[length + i] = fill[at]
    if (++at === to) at = from
  }
  out.length += count
}

const padding = (side: 'left' | 'right'): ScalarOverload[] => [
  { args: [VARCHAR, BIGINT, VARCHAR], returns: VARCHAR, emit: building(padder(side, CODE_POINTS)) },
  { args: [VARBINARY, BIGINT, VARBINARY], returns: VARBINARY, emit: building(padder(side, BYTES)) },
]

/** Postgres fills with spaces unless told otherwise, and takes an empty fill or a negative length without complaint. */
function postgresPadding(side: 'left' | 'right'): ScalarOverload[] {
  const pad = padder(side, CODE_POINTS)
  const SPACE = Uint8Array.of(0x20)
  const padLeniently: typeof pad = (out, bytes, start, end, size, fill = SPACE, from = 0, to = 1) => {
    if (size <= 0) return
    if (to > from) pad(out, bytes, start, end, size, fill, from, to)
    else out.append(bytes, start, skipCodePoints(bytes, start, end, size))
  }
  return [[], [VARCHAR]].map((fill) => ({
    args: [VARCHAR, BIGINT, ...fill],
    returns: VARCHAR,
    emit: building(padLeniently),
  }))
}

function reverseText(out: ByteBuffer, bytes: Uint8Array, start: number, end: number): void {
  out.reserve(end - start)
  const reversed = out.bytes
  for (let at = start; at < end;) {
    const next = nextCodePoint(bytes, at, end)
    if (next === at + 1) reversed[end - next] = bytes[at]
    else copyBytes(bytes, at, next, reversed, end - next)
    at = next
  }
  out.length = end - start
}

function reverseBytes(out: ByteBuffer, bytes: Uint8Array, start: number, end: number): void {
  for (let at = end - 1; at >= start; at--) out.appendByte(bytes[at])
}

export const STRINGS = [
  scalar(
    ['substr', 'substring'],
    'The part of a string from a position, counted from the end if negative, and of at most a length.',
    ...substrings(ANY_VARCHAR, ANY_VARCHAR, CODE_POINTS),
    ...substrings(ANY_CHAR, VARCHAR_OF_CHAR, CODE_POINTS),
    ...substrings(VARBINARY, VARBINARY, BYTES),
  ),
  ...['presto substr', 'presto substring'].map((name) =>
    hidden(name, ...substrings(ONLY_CHAR, ONLY_CHAR, CODE_POINTS)),
  ),
  scalar('trail', 'The last characters of a string.', {
    args: [VARCHAR, INTEGER],
    returns: VARCHAR,
    emit: slicing(trail),
  }),
  scalar(
    'length',
    'How many code points a string has, or bytes a varbinary.',
    { args: [VARCHAR], returns: BIGINT, emit: counting(CODE_POINTS.count) },
    {
      args: [ANY_CHAR],
      returns: BIGINT,
      emit: (g, _, site) => narrowValue(BIGINT, g.bind(lengthOf(site.args[0])), 31),
    },
    { args: [VARBINARY], returns: BIGINT, emit: counting(BYTES.count) },
  ),
  CONCAT,
  CONCAT_OF_ONE,
  scalar(
    'concat_ws',
    'Joins strings with a separator, leaving out NULLs.',
    { args: [VARCHAR, VARCHAR], variadic: true, returns: VARCHAR, acceptsNulls: true, emit: emitConcatWith },
    { args: [VARCHAR, arrayOf(VARCHAR)], returns: VARCHAR, impl: joinPresent },
  ),
  scalar('lpad', 'Fills a string on the left up to a length, or cuts it to that length.', ...padding('left')),
  scalar('rpad', 'Fills a string on the right up to a length, or cuts it to that length.', ...padding('right')),
  hidden('postgres lpad', ...postgresPadding('left')),
  hidden('postgres rpad', ...postgresPadding('right')),
  scalar(
    'reverse',
    'The code points of a string, or the bytes of a varbinary, in reverse order.',
    { args: [ANY_VARCHAR], returns: ANY_VARCHAR, emit: building(reverseText) },
    { args: [VARBINARY], returns: VARBINARY, emit: building(reverseBytes) },
  ),
]
