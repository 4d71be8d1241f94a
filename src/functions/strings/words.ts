import { notSupported } from '../../errors/index.js'
import { BIGINT, BOOLEAN, varchar, VARCHAR } from '../../types/index.js'
import { decodeCodePoint, decodeText, nextCodePoint, type ByteBuffer } from '../../values/index.js'
import { rememberLast, scalar } from '../declare.js'
import { lazily } from '../math/lazy.js'
import { checkArgument, invalidArgument } from '../numeric.js'
import { ANY_VARCHAR } from '../overloads.js'
import { building, counting, testing } from './kernels.js'

/** How alike words are, in their spelling, sound or stem; and check digits. */

/** Room that is used again for each row. */
class Scratch {
  values = new Int32Array(256)

  reserve(count: number): Int32Array {
    if (count > this.values.length) this.values = new Int32Array(2 * count)
    return this.values
  }

  /** Gives the number of code points. */
  decode(bytes: Uint8Array, start: number, end: number): number {
    const points = this.reserve(end - start)
    let count = 0
    for (let at = start; at < end;) points[count++] = decodeCodePoint(bytes, at, (at = nextCodePoint(bytes, at, end)))
    return count
  }
}

const [LEFT, RIGHT, DISTANCES] = [new Scratch(), new Scratch(), new Scratch()]

const MAX_LEVENSHTEIN_CELLS = 1_000_000

function levenshtein(a: Uint8Array, aStart: number, aEnd: number, b: Uint8Array, bStart: number, bEnd: number): number {
  const rows = LEFT.decode(a, aStart, aEnd)
  const columns = RIGHT.decode(b, bStart, bEnd)
  checkArgument(
    Math.max(rows, columns) * (Math.min(rows, columns) - 1) <= MAX_LEVENSHTEIN_CELLS,
    'The combined inputs for Levenshtein distance are too large',
  )
  const left = LEFT.values
  const right = RIGHT.values
  const above = DISTANCES.reserve(columns)
  for (let column = 0; column < columns; column++) above[column] = column + 1
  let distance = columns
  for (let row = 0; row < rows; row++) {
    let diagonal = row
    distance = row + 1
    for (let column = 0; column < columns; column++) {
      distance = Math.min(diagonal + Number(left[row] !== right[column]), distance + 1, above[column] + 1)
      diagonal = above[column]
      above[column] = distance
    }
  }
  return distance
}

function hamming(a: Uint8Array, aStart: number, aEnd: number, b: Uint8Array, bStart: number, bEnd: number): number {
  const length = LEFT.decode(a, aStart, aEnd)
  checkArgument(
    length === RIGHT.decode(b, bStart, bEnd),
    'The input strings to hamming_distance function must have the same length',
  )
  let distance = 0
  for (let i = 0; i < length; i++) if (LEFT.values[i] !== RIGHT.values[i]) distance++
  return distance
}

const DIGIT_ZERO = 0x30
const CAPITAL_A = 0x41
const SOUNDEX_LENGTH = 4

/** From A to Z. A vowel, 0, parts two letters of one sound; H and W do not. */
const SOUNDS = Buffer.from('0123012-02245501262301-202')
const SILENT = 0x2d

function soundex(out: ByteBuffer, bytes: Uint8Array, start: number, end: number): void {
  let previous = DIGIT_ZERO
  for (let at = start, next; at < end && out.length < SOUNDEX_LENGTH; at = next) {
    next = nextCodePoint(bytes, at, end)
    if (bytes[at] >= 0x80) refuseLetter(decodeText(bytes, at, next))
    const letter = (bytes[at] & ~0x20) - CAPITAL_A
    if (letter < 0 || letter >= SOUNDS.length) continue
    const sound = SOUNDS[letter]
    if (out.length === 0) out.appendByte(CAPITAL_A + letter)
    else if (sound === SILENT) continue
    else if (sound !== DIGIT_ZERO && sound !== previous) out.appendByte(sound)
    previous = sound
  }
  while (out.length > 0 && out.length < SOUNDEX_LENGTH) out.appendByte(DIGIT_ZERO)
}

function refuseLetter(character: string): void {
  if (/\p{L}/u.test(character)) throw invalidArgument(`The character is not mapped: ${character.toUpperCase()}`)
}

function luhnCheck(bytes: Uint8Array, start: number, end: number): boolean {
  let sum = 0
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - DIGIT_ZERO
    checkArgument(digit >= 0 && digit <= 9, 'Input contains non-digit character')
    sum += (end - at) % 2 === 1 ? digit : digit < 5 ? 2 * digit : 2 * digit - 9
  }
  return end > start && sum % 10 === 0
}

interface Stemmer {
  stem(word: string): string
}

const snowball = lazily<{ newStemmer(algorithm: string): Stemmer }>('snowball-stemmers')

const LANGUAGES = new Map(
  Object.entries({
    ca: 'catalan',
    da: 'danish',
    de: 'german',
    en: 'english',
    es: 'spanish',
    eu: 'basque',
    fi: 'finnish',
    fr: 'french',
    hu: 'hungarian',
    hy: 'armenian',
    ir: 'irish',
    it: 'italian',
    nl: 'dutch',
    no: 'norwegian',
    pt: 'portuguese',
    ro: 'romanian',
    ru: 'russian',
    sv: 'swedish',
    tr: 'turkish',
  }),
)

function stemmerOf(language: string): Stemmer {
  if (language === 'lt') throw notSupported('Stemming Lithuanian')
  const algorithm = LANGUAGES.get(language)
  if (!algorithm) throw invalidArgument(`Unknown stemmer language: ${language}`)
  return snowball().newStemmer(algorithm)
}

function prepareStem() {
  const stemmer = rememberLast(stemmerOf)
  return (word: string, language = 'en') => stemmer(language).stem(word)
}

export const WORDS = [
  scalar(
    'levenshtein_distance',
    'How few characters must be inserted, removed or changed to make one string the other.',
    {
      args: [VARCHAR, VARCHAR],
      returns: BIGINT,
      emit: counting(levenshtein),
    },
  ),
  scalar('hamming_distance', 'In how many places two strings of one length differ.', {
    args: [VARCHAR, VARCHAR],
    returns: BIGINT,
    emit: counting(hamming),
  }),
  scalar('soundex', 'A letter and three digits for how a word sounds in English.', {
    args: [VARCHAR],
    returns: varchar(SOUNDEX_LENGTH),
    emit: building(soundex),
  }),
  scalar('luhn_check', "Whether digits end in the right check digit, by Luhn's formula.", {
    args: [VARCHAR],
    returns: BOOLEAN,
    emit: testing(luhnCheck),
  }),
  scalar(
    'word_stem',
    'The stem of a word, in English or another language.',
    ...[[], [varchar(2)]].map((language) => ({
      args: [ANY_VARCHAR, ...language],
      returns: ANY_VARCHAR,
      prepare: prepareStem,
    })),
  ),
]
