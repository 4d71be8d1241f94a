import {
  asBytes,
  booleanValue,
  buildBytes,
  bytesValue,
  js,
  narrowValue,
  type BytesValue,
  type Code,
  type Emitter,
} from '../../codegen/index.js'
import { BIGINT, BOOLEAN, char, MAX_CHAR_LENGTH, VARBINARY, varchar, VARCHAR, type Type } from '../../types/index.js'
import {
  countCodePoints,
  equalBytes,
  skipCodePoints,
  skipCodePointsBack,
  textLength,
  type Exact,
} from '../../values/index.js'
import { emitPadded, lengthOf, textToText } from '../casts/text.js'
import { ARRAY_CONCATENATIONS } from '../collections/access.js'
import { rememberLast, scalar, type Emit, type ScalarOverload } from '../declare.js'
import { invalidArgument, toNumber } from '../numeric.js'
import { ANY_CHAR, ANY_VARCHAR, derived, type Derived, type Parameter } from '../overloads.js'

const MAX_VARCHAR_LENGTH = 2 ** 31 - 2

/** What a function of a char gives in Trino, where it may shorten the value. */
const VARCHAR_OF_CHAR = derived('varchar(x)', ([type]) => varchar(lengthOf(type)))

type Skip = typeof skipCodePoints

const skipBytes: Skip = (_, start, end, count) => Math.min(end, start + count)
const skipBytesBack: Skip = (_, start, end, count) => (end - count < start ? -1 : end - count)

/** Position 1 is the first unit and -1 the last. Position 0, or one outside the value, starts at its end. */
function substringStart(skip: Skip, skipBack: Skip): Skip {
  return function substringStart(bytes, start, end, position) {
    if (position > 0) return skip(bytes, start, end, position - 1)
    const at = skipBack(bytes, start, end, -position)
    return at < 0 ? end : at
  }
}

/** The result is a range of the argument's own bytes. */
function substrings(type: Parameter, returns: Type | Derived, skip: Skip, skipBack: Skip): ScalarOverload[] {
  const startOf = substringStart(skip, skipBack)
  const emit: Emit = (g, [value, position, length], site) => {
    const { bytes, start, end } = emitPadded(g, value, site.args[0])
    const from = g.constant(g.call(startOf, bytes, start, end, toNumber(g, position)))
    const to = length ? g.constant(g.call(skip, bytes, from, end, js`Math.max(0, ${toNumber(g, length)})`)) : end
    return bytesValue(site.returns, bytes, from, to)
  }
  return [
    { args: [type, BIGINT], returns, emit },
    { args: [type, BIGINT, BIGINT], returns, emit },
  ]
}

const SUBSTR = scalar(
  ['substr', 'substring'],
  'The part of a string from a position, counted from the end if negative, and of at most a length.',
  ...substrings(ANY_VARCHAR, ANY_VARCHAR, skipCodePoints, skipCodePointsBack),
  ...substrings(ANY_CHAR, VARCHAR_OF_CHAR, skipCodePoints, skipCodePointsBack),
  ...substrings(VARBINARY, VARBINARY, skipBytes, skipBytesBack),
)

function measuring(
  type: Parameter,
  measure: (g: Emitter, text: BytesValue, type: Type) => Code<number>,
): ScalarOverload {
  return {
    args: [type],
    returns: BIGINT,
    emit: (g, [text], { args }) => narrowValue(BIGINT, g.constant(measure(g, asBytes(text), args[0])), 31),
  }
}

const LENGTH = scalar(
  'length',
  'How many code points a string has, or bytes a varbinary.',
  measuring(VARCHAR, (g, { bytes, start, end }) => g.call(countCodePoints, bytes, start, end)),
  measuring(ANY_CHAR, (g, _, type) => g.bind(lengthOf(type))),
  measuring(VARBINARY, (_, { start, end }) => js`${end} - ${start}`),
)

const emitConcat: Emit = (g, args, site) =>
  buildBytes(g, site.returns, (buffer) =>
    args.forEach((arg, i) => {
      const { bytes, start, end } = emitPadded(g, arg, site.args[i])
      g.run(js`${buffer}.append(${bytes}, ${start}, ${end})`)
    }),
  )

const CONCAT = scalar(
  'concat',
  'Joins strings or arrays end to end.',
  ...ARRAY_CONCATENATIONS,
  ...[VARCHAR, VARBINARY].map((type) => ({ args: [type, type], variadic: true, returns: type, emit: emitConcat })),
  {
    args: [ANY_CHAR, ANY_CHAR],
    returns: derived('char(x+y)', ([a, b]) => char(Math.min(MAX_CHAR_LENGTH, lengthOf(a) + lengthOf(b)))),
    emit: (g, args, site) => textToText(g, emitConcat(g, args, site), VARCHAR, site.returns),
  },
)

/** Java maps each code point to one other, whatever stands around it; JavaScript may give several, as SS for ß. */
function mappingCase(mapText: (text: string) => string, mapAlone: (character: string) => string): ScalarOverload[] {
  const mapCharacter = (character: string) => {
    const mapped = mapText(character)
    return textLength(mapped) === 1 ? mapped : mapAlone(character)
  }
  const impl = (text: string) =>
    /[\u0080-\uffff]/.test(text) ? Array.from(text, mapCharacter).join('') : mapText(text)
  return [ANY_VARCHAR, ANY_CHAR].map((type) => ({ args: [type], returns: type, impl }))
}

/** Of the letters whose capital is several, only the Greek ones with an iota below have a single one too, close by. */
function singleCapital(letter: string): string {
  const nearby = [8, 9].map((distance) => String.fromCodePoint(letter.codePointAt(0)! + distance))
  return nearby.find((capital) => capital.toLowerCase() === letter) ?? letter
}

/** Java's whitespace, which leaves out the spaces that do not break. */
const WHITESPACE = new Set(
  '\t\n\v\f\r\x1c\x1d\x1e\x1f \u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u2028\u2029\u205f\u3000',
)

function trimming(leading: boolean, trailing: boolean): ScalarOverload[] {
  const trim = (text: string, unwanted: ReadonlySet<string>) => {
    const units: ArrayLike<string> = /[\ud800-\udfff]/.test(text) ? [...text] : text
    let [start, end] = [0, units.length]
    while (leading && start < end && unwanted.has(units[start])) start++
    while (trailing && end > start && unwanted.has(units[end - 1])) end--
    return Array.isArray(units) ? units.slice(start, end).join('') : text.slice(start, end)
  }
  const prepare = () => {
    const setOf = rememberLast((characters: string) => new Set(characters))
    return (text: string, characters: string) => trim(text, setOf(characters))
  }
  return [ANY_VARCHAR, ANY_CHAR].flatMap((type) => {
    const returns = type === ANY_CHAR ? VARCHAR_OF_CHAR : type
    return [
      { args: [type], returns, impl: (text: string) => trim(text, WHITESPACE) },
      { args: [type, VARCHAR], returns, prepare },
    ]
  })
}

function replace(text: string, search: string, replacement = ''): string {
  return (search === '' ? ['', ...text, ''] : text.split(search)).join(replacement)
}

/** Room for the replacement before, between and after all characters. */
const REPLACED = derived('varchar(u)', ([text, , replacement]) => {
  const length = lengthOf(text) + lengthOf(replacement) * (lengthOf(text) + 1)
  return varchar(length <= MAX_VARCHAR_LENGTH ? length : undefined)
})

/** Occurrences may overlap. A negative instance counts them from the end. */
function strpos(text: string, search: string, instance: Exact = 1): number {
  if (instance === 0) throw invalidArgument("'instance' must be a positive or negative number.")
  if (search === '') return 1
  let at = instance > 0 ? -1 : text.length
  for (let left = Math.abs(Number(instance)); left > 0; left--) {
    if (instance > 0) at = text.indexOf(search, at + 1)
    else at = at === 0 ? -1 : text.lastIndexOf(search, at - 1)
    if (at < 0) return 0
  }
  return textLength(text.slice(0, at)) + 1
}

const emitStartsWith: Emit = (g, args) => {
  const [text, prefix] = args.map(asBytes)
  const end = js`Math.min(${text.end}, ${text.start} + ${prefix.end} - ${prefix.start})`
  return booleanValue(
    g.constant(g.call(equalBytes, text.bytes, text.start, end, prefix.bytes, prefix.start, prefix.end)),
  )
}

export const STRINGS = [
  SUBSTR,
  LENGTH,
  CONCAT,
  scalar(
    'lower',
    'The string in lower case.',
    ...mappingCase(
      (text) => text.toLowerCase(),
      (letter) => letter.toLowerCase()[0],
    ),
  ),
  scalar('upper', 'The string in upper case.', ...mappingCase((text) => text.toUpperCase(), singleCapital)),
  scalar('trim', 'Removes whitespace, or the given characters, from both ends.', ...trimming(true, true)),
  scalar('ltrim', 'Removes whitespace, or the given characters, from the start.', ...trimming(true, false)),
  scalar('rtrim', 'Removes whitespace, or the given characters, from the end.', ...trimming(false, true)),
  scalar(
    'replace',
    'Removes or replaces every occurrence of a string.',
    { args: [ANY_VARCHAR, VARCHAR], returns: ANY_VARCHAR, impl: replace },
    { args: [VARCHAR, VARCHAR, VARCHAR], returns: REPLACED, impl: replace },
  ),
  scalar(
    'strpos',
    'Where a string first occurs, or occurs for the n-th time, counted from 1; 0 if it does not.',
    { args: [VARCHAR, VARCHAR], returns: BIGINT, bits: 31, impl: strpos },
    { args: [VARCHAR, VARCHAR, BIGINT], returns: BIGINT, bits: 31, impl: strpos },
  ),
  scalar('starts_with', 'Whether a string starts with another.', {
    args: [VARCHAR, VARCHAR],
    returns: BOOLEAN,
    emit: emitStartsWith,
  }),
]
