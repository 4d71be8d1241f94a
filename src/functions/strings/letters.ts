import { asBytes, buildBytes, js, type Code } from '../../codegen/index.js'
import { VARCHAR } from '../../types/index.js'
import {
  appendCodePoint,
  decodeCodePoint,
  isValidCodePoint,
  nextCodePoint,
  previousCodePoint,
  type ByteBuffer,
} from '../../values/index.js'
import { endWithoutSpaces } from '../casts/text.js'
import { boxArguments, hidden, rememberLast, scalar, type Emit, type ScalarOverload } from '../declare.js'
import { ANY_CHAR, ANY_VARCHAR, type Derived, type Parameter } from '../overloads.js'
import { slice, slicing } from './kernels.js'
import { indexOf, NOT_FOUND } from './search.js'
import { ONLY_CHAR, VARCHAR_OF_CHAR } from './signatures.js'

/** Functions that look at one code point at a time: case, trimming and translation. */

const REMOVED = -1

/** Replaces each code point by one other, or removes it. `replace` is asked once about each. */
class CodePointMap {
  readonly #ascii = new Int32Array(0x80)
  readonly #others = new Map<number, number>()
  /** Whether ASCII maps to ASCII, so that a run of it needs no more than a table. */
  readonly #keepsAscii: boolean

  constructor(private readonly replace: (point: number) => number) {
    for (let point = 0; point < 0x80; point++) this.#ascii[point] = replace(point)
    this.#keepsAscii = this.#ascii.every((point) => point >= 0 && point < 0x80)
  }

  apply(out: ByteBuffer, bytes: Uint8Array, start: number, end: number): void {
    const ascii = this.#ascii
    let at = start
    if (this.#keepsAscii) {
      out.reserve(end - start)
      const mapped = out.bytes
      for (let byte; at < end && (byte = bytes[at]) < 0x80; at++) mapped[at - start] = ascii[byte]
      out.length = at - start
    }
    while (at < end) {
      if (bytes[at] < 0x80) {
        const replacement = ascii[bytes[at++]]
        if (replacement !== REMOVED) appendCodePoint(out, replacement)
      } else at = this.#applyToOther(out, bytes, at, end)
    }
  }

  #applyToOther(out: ByteBuffer, bytes: Uint8Array, at: number, end: number): number {
    const next = nextCodePoint(bytes, at, end)
    const point = decodeCodePoint(bytes, at, next)
    let replacement = this.#others.get(point)
    if (replacement === undefined && next > at + 1 && isValidCodePoint(point)) {
      this.#others.set(point, (replacement = this.replace(point)))
    }
    // What is not UTF-8 stays as it is.
    if (replacement === undefined || next === at + 1) out.append(bytes, at, next)
    else if (replacement !== REMOVED) appendCodePoint(out, replacement)
    return next
  }
}

const pointsOf = (text: string) => Array.from(text, (character) => character.codePointAt(0)!)

/** Java maps each code point to one other, whatever stands around it; JavaScript may give several, as SS for ß. */
const LOWER_CASE = new CodePointMap((point) => pointsOf(String.fromCodePoint(point).toLowerCase())[0])

const UPPER_CASE = new CodePointMap((point) => {
  const letter = String.fromCodePoint(point)
  const capitals = pointsOf(letter.toUpperCase())
  if (capitals.length === 1) return capitals[0]
  // Of the letters whose capital is several, only the Greek ones with an iota below have a single one too, close by.
  return [point + 8, point + 9].find((capital) => String.fromCodePoint(capital).toLowerCase() === letter) ?? point
})

const emitMapped =
  (mapOf: (...args: Parameters<Emit>) => Code<CodePointMap>): Emit =>
  (g, args, site) => {
    const { bytes, start, end } = asBytes(args[0])
    return buildBytes(g, site.returns, (out) =>
      g.run(js`${mapOf(g, args, site)}.apply(${out}, ${bytes}, ${start}, ${end})`),
    )
  }

const mappingCase = (map: CodePointMap): ScalarOverload[] =>
  [ANY_VARCHAR, ANY_CHAR].map((type) => ({ args: [type], returns: type, emit: emitMapped((g) => g.bind(map)) }))

/** Where a character is listed twice, its first place counts. */
function translation(from: string, to = ''): CodePointMap {
  const targets = pointsOf(to)
  const replacements = new Map(
    pointsOf(from)
      .map((point, i) => [point, targets[i] ?? REMOVED] as const)
      .reverse(),
  )
  return new CodePointMap((point) => replacements.get(point) ?? point)
}

const emitTranslate = emitMapped((g, args, site) => {
  const [, from, to] = boxArguments(g, args, site) as Code<string>[]
  return g.call(rememberLast(translation), from, to)
})

/** Java's whitespace, which leaves out the spaces that do not break. */
const OTHER_WHITESPACE = new Set(
  pointsOf('\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u2028\u2029\u205f\u3000'),
)

function isWhitespace(bytes: Uint8Array, start: number, end: number): boolean {
  const byte = bytes[start]
  if (byte >= 0x80) return OTHER_WHITESPACE.has(decodeCodePoint(bytes, start, end))
  return byte <= 0x20 && (byte >= 0x1c || (byte >= 0x09 && byte <= 0x0d))
}

/** Without a list of unwanted characters, it takes off whitespace. */
function trimmer(leading: boolean, trailing: boolean, isChar: boolean) {
  return function trim(bytes: Uint8Array, start: number, end: number, list?: Uint8Array, from = 0, to = 0): boolean {
    while (leading && start < end) {
      const next = nextCodePoint(bytes, start, end)
      if (!isUnwanted(bytes, start, next, list, from, to)) break
      start = next
    }
    while (trailing && start < end) {
      const previous = previousCodePoint(bytes, start, end)
      if (!isUnwanted(bytes, previous, end, list, from, to)) break
      end = isChar ? endWithoutSpaces(bytes, start, previous) : previous
    }
    return slice(start, end)
  }
}

function isUnwanted(
  bytes: Uint8Array,
  start: number,
  end: number,
  list: Uint8Array | undefined,
  from: number,
  to: number,
) {
  return list ? indexOf(list, from, to, bytes, start, end) !== NOT_FOUND : isWhitespace(bytes, start, end)
}

function trimming(name: string, where: string, leading: boolean, trailing: boolean) {
  const overloads = (type: Parameter, returns: Derived): ScalarOverload[] => {
    const emit = slicing(trimmer(leading, trailing, type !== ANY_VARCHAR))
    return [[type], [type, VARCHAR]].map((args) => ({ args, returns, emit }))
  }
  return [
    scalar(
      name,
      `Removes whitespace, or the given characters, from ${where}.`,
      ...overloads(ANY_VARCHAR, ANY_VARCHAR),
      ...overloads(ANY_CHAR, VARCHAR_OF_CHAR),
    ),
    hidden(`presto ${name}`, ...overloads(ONLY_CHAR, ONLY_CHAR)),
  ]
}

export const LETTERS = [
  scalar('lower', 'The string in lower case.', ...mappingCase(LOWER_CASE)),
  scalar('upper', 'The string in upper case.', ...mappingCase(UPPER_CASE)),
  scalar('translate', 'Replaces each character of one list by that of another, or removes it if that is too short.', {
    args: [VARCHAR, VARCHAR, VARCHAR],
    returns: VARCHAR,
    emit: emitTranslate,
  }),
  ...trimming('trim', 'both ends', true, true),
  ...trimming('ltrim', 'the start', true, false),
  ...trimming('rtrim', 'the end', false, true),
]
