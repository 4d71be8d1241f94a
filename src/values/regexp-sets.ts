import { notSupported } from '../errors/index.js'
import { invalidPattern } from './regexp-tree.js'

/** Sets of characters, as the source of JavaScript expressions with the `u` flag. */

export const ANY_CHARACTER = '[^]'

export const escapePoint = (point: number): string =>
  /\w/.test(String.fromCodePoint(point)) ? String.fromCodePoint(point) : `\\u{${point.toString(16)}}`

const isBracketed = (set: string) => /^\[(?!\^)[^\]]*\]$/.test(set)

/** JavaScript's brackets do not nest, so what they cannot say is said by looking ahead. */
export function unionOf(sets: readonly string[]): string {
  if (sets.length === 1) return sets[0]
  const merged = `[${sets
    .filter(isBracketed)
    .map((set) => set.slice(1, -1))
    .join('')}]`
  const others = sets.filter((set) => !isBracketed(set))
  // As plain alternatives, sets that overlap would backtrack into one another.
  return others.length === 0 ? merged : intersectionOf([merged, ...others].join('|'), ANY_CHARACTER)
}

export const intersectionOf = (a: string, b: string): string => `(?:(?=${a})${b})`

export const complementOf = (set: string): string =>
  isBracketed(set) ? `[^${set.slice(1)}` : `(?:(?!${set})${ANY_CHARACTER})`

export const UNICODE_WORD = '[\\p{L}\\p{M}\\p{N}\\p{Pc}]'

/** `\d`, `\s` and `\w`. */
export const SHORTHANDS: Readonly<Record<string, string>> = { d: '[0-9]', s: '[\\t-\\r ]', w: '[0-9A-Z_a-z]' }

/** In Presto these cover all of Unicode, unlike the shorthands. */
export const POSIX_CLASSES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    alnum: '[\\p{Alphabetic}\\p{Nd}]',
    alpha: '[\\p{Alphabetic}]',
    ascii: '[\\p{ASCII}]',
    blank: '[\\t\\p{Zs}]',
    cntrl: '[\\p{Cc}]',
    digit: '[\\p{Nd}]',
    graph: '[^\\p{White_Space}\\p{Cc}\\p{Cn}\\p{Cs}]',
    lower: '[\\p{Lowercase}]',
    print: '[^\\p{Cc}\\p{Cn}\\p{Cs}\\p{Zl}\\p{Zp}]',
    punct: '[\\p{P}]',
    space: '[\\p{White_Space}]',
    upper: '[\\p{Uppercase}]',
    word: UNICODE_WORD,
    xdigit: '[0-9A-Fa-f]',
  }),
)

const JAVA_CLASSES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    javalowercase: '[\\p{Lowercase}]',
    javauppercase: '[\\p{Uppercase}]',
    javawhitespace: '[\\t-\\r\\x1c-\\x20\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u2028\\u2029\\u205f\\u3000]',
    javamirrored: '[\\p{Bidi_Mirrored}]',
  }),
)

/** JavaScript knows no blocks, so these are the ones in common use. */
const BLOCKS: ReadonlyMap<string, readonly number[]> = new Map(
  Object.entries({
    basiclatin: [0, 0x7f],
    latin1supplement: [0x80, 0xff],
    latinextendeda: [0x100, 0x17f],
    latinextendedb: [0x180, 0x24f],
    combiningdiacriticalmarks: [0x300, 0x36f],
    greekandcoptic: [0x370, 0x3ff],
    cyrillic: [0x400, 0x4ff],
    hebrew: [0x590, 0x5ff],
    arabic: [0x600, 0x6ff],
    devanagari: [0x900, 0x97f],
    thai: [0xe00, 0xe7f],
    generalpunctuation: [0x2000, 0x206f],
    currencysymbols: [0x20a0, 0x20cf],
    hiragana: [0x3040, 0x309f],
    katakana: [0x30a0, 0x30ff],
    cjkunifiedideographs: [0x4e00, 0x9fff],
    hangulsyllables: [0xac00, 0xd7af],
    emoticons: [0x1f600, 0x1f64f],
  }),
)

export const rangeOf = (first: number, last = first): string =>
  `[${escapePoint(first)}${first === last ? '' : `-${escapePoint(last)}`}]`

function isKnown(set: string): boolean {
  try {
    return Boolean(new RegExp(set, 'u'))
  } catch {
    return false
  }
}

/** What `\p{name}` means: a class, a category, a script, a binary property or a block, in any case. */
export function propertySet(name: string): string {
  const words = name.toLowerCase().split(/[ _-]/)
  const key = words.join('')
  const named = POSIX_CLASSES.get(key) ?? JAVA_CLASSES.get(key)
  if (named) return named
  const titled = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('_')
  const spellings = /^[\w -]+$/.test(name) ? [name, titled, `Script=${titled}`] : []
  const known = spellings.map((spelling) => `[\\p{${spelling}}]`).find(isKnown)
  if (known) return known
  if (!key.startsWith('in')) throw invalidPattern(`invalid character property name <${name}>`)
  const block = BLOCKS.get(key.slice(2))
  if (!block) throw notSupported(`The block \\p{${name}} in a regular expression`)
  return rangeOf(block[0], block[1])
}

const LAST_CASED_POINT = 0x1e943

let caseGroups: Map<string, string[]> | undefined

/** Each letter that has other cases, with all of them: k, K and the Kelvin sign. */
function casesByLetter(): Map<string, string[]> {
  if (caseGroups) return caseGroups
  caseGroups = new Map()
  const isCased = /\p{Changes_When_Casemapped}/u
  const isSameLetter = /^(.)\1$/iu
  for (let point = 0; point <= LAST_CASED_POINT; point++) {
    const letter = String.fromCodePoint(point)
    if (!isCased.test(letter)) continue
    const forms = [letter.toUpperCase().toLowerCase(), letter.toLowerCase()]
    const folded = forms.find((form) => isSameLetter.test(letter + form)) ?? letter
    const group = caseGroups.get(folded) ?? [folded]
    if (!group.includes(letter)) group.push(letter)
    caseGroups.set(folded, group).set(letter, group)
  }
  return caseGroups
}

const setOf = (characters: readonly string[]) =>
  `[${characters.map((character) => escapePoint(character.codePointAt(0)!)).join('')}]`

export const anyCaseOf = (character: string): string => setOf(casesByLetter().get(character) ?? [character])

/** The set, and every other case of its members. */
export function withOtherCases(set: string): string {
  const member = new RegExp(set, 'u')
  const added = [...casesByLetter()]
    .filter(([letter, cases]) => !member.test(letter) && cases.some((other) => member.test(other)))
    .map(([letter]) => letter)
  return added.length === 0 ? set : unionOf([set, setOf(added)])
}
