import { arrayOf, BIGINT, BOOLEAN, INTEGER, VARCHAR } from '../../types/index.js'
import { textLength, truncateText, type Exact, type SqlValue } from '../../values/index.js'
import { compileRegexp, type Regexp, type Template } from '../../values/regexp.js'
import { hidden, rememberLast, scalar, type ScalarOverload } from '../declare.js'
import { checkArgument, invalidArgument } from '../numeric.js'
import { ANY_VARCHAR, arrayPattern, lambdaPattern, type Parameter } from '../overloads.js'
import { checkSize, MAX_STRING_BYTES } from './kernels.js'
import { varcharOf } from './signatures.js'

type Search = (regexp: Regexp, text: string, ...rest: never[]) => SqlValue

/** Overloads that take a string, a pattern, and each of `tails` after them. */
function searching(
  returns: ScalarOverload['returns'],
  search: Search | { prepare(): Search },
  tails: Parameter[][] = [[]],
): ScalarOverload[] {
  const prepare = () => {
    const compile = rememberLast(compileRegexp)
    const run = 'prepare' in search ? search.prepare() : search
    return (text: string, pattern: string, a: never, b: never) => run(compile(pattern), text, a, b)
  }
  return tails.map((tail) => ({
    args: [ANY_VARCHAR, VARCHAR, ...tail],
    returns,
    prepare,
    slow: true,
    nullable: true,
    bits: 31,
  }))
}

export function countMatches(regexp: Regexp, text: string, from = 0): number {
  let count = 0
  for (let match = regexp.find(text, from); match; match = regexp.findNext(match)) count++
  return count
}

/** The n-th match from a position that counts code points, both from 1. */
function nthMatch(regexp: Regexp, text: string, start: number, occurrence: number): RegExpExecArray | null {
  let match = regexp.find(text, start === 1 ? 0 : truncateText(text, start - 1).length)
  for (let count = 1; match && count < occurrence; count++) match = regexp.findNext(match)
  return match
}

function position(regexp: Regexp, text: string, start = 1, occurrence = 1): number {
  checkArgument(start >= 1, 'start position cannot be smaller than 1')
  checkArgument(occurrence >= 1, 'occurrence cannot be smaller than 1')
  const match = start <= textLength(text) && nthMatch(regexp, text, start, occurrence)
  return match ? textLength(text.slice(0, match.index)) + 1 : -1
}

function checkGroup({ groupCount }: Regexp, group: Exact): number {
  checkArgument(group >= 0, 'Group cannot be negative')
  if (group > groupCount) throw invalidArgument(`Pattern has ${groupCount} groups. Cannot access group ${group}`)
  return Number(group)
}

function extract(regexp: Regexp, text: string, group: Exact = 0): string | null {
  const number = checkGroup(regexp, group)
  const match = regexp.find(text)
  return match && regexp.group(match, number)
}

function extractAll(regexp: Regexp, text: string, group: Exact = 0): (string | null)[] {
  const number = checkGroup(regexp, group)
  const caught = []
  for (let match = regexp.find(text); match; match = regexp.findNext(match)) caught.push(regexp.group(match, number))
  return caught
}

/** Presto minds a group that the pattern lacks only once there is a match. */
const minding =
  (search: typeof extract | typeof extractAll): Search =>
  (regexp, text, group: Exact) =>
    search(regexp, text, group > regexp.groupCount && !regexp.test(text) ? 0 : group)

function split(regexp: Regexp, text: string): string[] {
  const parts = []
  let start = 0
  for (let match = regexp.find(text); match; match = regexp.findNext(match)) {
    parts.push(text.slice(start, match.index))
    start = match.index + match[0].length
  }
  parts.push(text.slice(start))
  return parts
}

/** NULL if any replacement is. */
export function replaceMatches(
  regexp: Regexp,
  text: string,
  replacementOf: (match: RegExpExecArray) => string | null,
  most = Infinity,
): string | null {
  let result = ''
  let start = 0
  for (let match = regexp.find(text); match && most-- > 0; match = regexp.findNext(match)) {
    const replacement = replacementOf(match)
    if (replacement === null) return null
    result += text.slice(start, match.index) + replacement
    checkSize(result.length)
    start = match.index + match[0].length
  }
  return result + text.slice(start)
}

export function expand(regexp: Regexp, template: Template, match: RegExpExecArray): string {
  let text = ''
  for (const part of template) text += typeof part === 'string' ? part : (regexp.group(match, part) ?? '')
  checkSize(text.length)
  return text
}

/** `$1` and `${name}` are groups, and a backslash quotes. A number takes as many digits as still name a group. */
function parseReplacement(replacement: string, { groupCount, groupsByName }: Regexp): Template {
  const illegal = (what: string) => invalidArgument(`Illegal replacement sequence: ${what}`)
  return [...replacement.matchAll(/\\([^])|\$(\d+)|\$\{([^}]*)\}|([^\\$]+)|[^]/g)].flatMap(
    ([, quoted, digits, name, plain]): Template => {
      if (quoted ?? plain) return [quoted ?? plain]
      if (name !== undefined) {
        if (groupsByName.has(name)) return [groupsByName.get(name)!]
        throw illegal(`unknown group { ${name} }`)
      }
      if (!digits) throw illegal(replacement)
      if (Number(digits[0]) > groupCount) throw illegal(`unknown group ${digits[0]}`)
      let length = 1
      while (length < digits.length && Number(digits.slice(0, length + 1)) <= groupCount) length++
      return [Number(digits.slice(0, length)), digits.slice(length)]
    },
  )
}

/** A replacement is only read once there is a match, so only then is a bad one an error. */
function replacer(regexp: Regexp, replacement = ''): (text: string) => string | null {
  let template: Template | undefined
  let native: ReturnType<Regexp['nativeReplacer']>
  return (text) => {
    if (!template) {
      if (!regexp.test(text)) return text
      template = parseReplacement(replacement, regexp)
      native = regexp.nativeReplacer(template)
    }
    // The engine cannot be stopped at a size, so it only gets text whose result is sure to be within it.
    if (native && text.length * text.length * (replacement.length + 1) <= MAX_STRING_BYTES) return native(text)
    return replaceMatches(regexp, text, (match) => expand(regexp, template!, match))
  }
}

function replacing(): Search {
  const replacerOf = rememberLast(replacer)
  return (regexp, text, replacement?: string) => replacerOf(regexp, replacement)(text)
}

const replaceBy = (regexp: Regexp, text: string, lambda: (groups: (string | null)[]) => string | null) =>
  replaceMatches(regexp, text, (match) => {
    const groups = []
    for (let group = 1; group <= regexp.groupCount; group++) groups.push(regexp.group(match, group))
    return lambda(groups)
  })

/** Room for a replacement, each two characters of which may be a group, around every character. */
const REPLACED = varcharOf(
  'varchar(z)',
  (text, _, replacement) => text + Math.max(Math.floor((text * replacement) / 2), replacement) * (text + 1),
)

const STRINGS = arrayPattern(ANY_VARCHAR)

export const REGEXPS = [
  scalar(
    'regexp_like',
    'Whether a pattern matches anywhere in a string.',
    ...searching(BOOLEAN, (regexp, text) => regexp.test(text)),
  ),
  scalar('regexp_count', 'How many times a pattern matches.', ...searching(BIGINT, countMatches)),
  scalar(
    'regexp_position',
    'Where a pattern first matches, or matches for the n-th time from a start, counted from 1; -1 if it does not.',
    ...searching(INTEGER, position, [[], [INTEGER], [INTEGER, INTEGER]]),
  ),
  scalar(
    'regexp_extract',
    'The first match of a pattern, or a group of it.',
    ...searching(ANY_VARCHAR, extract, [[], [BIGINT]]),
  ),
  hidden('presto regexp_extract', ...searching(ANY_VARCHAR, minding(extract), [[BIGINT]])),
  scalar(
    'regexp_extract_all',
    'Every match of a pattern, or a group of each.',
    ...searching(STRINGS, extractAll, [[], [BIGINT]]),
  ),
  hidden('presto regexp_extract_all', ...searching(STRINGS, minding(extractAll), [[BIGINT]])),
  scalar('regexp_split', 'The parts of a string between the matches of a pattern.', ...searching(STRINGS, split)),
  scalar(
    'regexp_replace',
    'Removes every match of a pattern, or replaces it: by text in which $1 is a group, or by a lambda of the groups.',
    ...searching(ANY_VARCHAR, { prepare: replacing }),
    ...searching(REPLACED, { prepare: replacing }, [[VARCHAR]]),
    ...searching(VARCHAR, replaceBy, [[lambdaPattern([arrayOf(VARCHAR)], VARCHAR)]]),
  ),
]
