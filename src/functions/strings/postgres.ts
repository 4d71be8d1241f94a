import { notSupported } from '../../errors/index.js'
import { BOOLEAN, INTEGER, VARCHAR } from '../../types/index.js'
import { textLength, truncateText } from '../../values/index.js'
import { Regexp, type Template } from '../../values/regexp.js'
import { hidden, rememberLast, type ScalarOverload } from '../declare.js'
import { checkArgument, invalidArgument } from '../numeric.js'
import type { Parameter } from '../overloads.js'
import { countMatches, expand, replaceMatches } from './regexps.js'

/** Postgres's functions of regular expressions that share a name with Presto's, but not a syntax or a meaning. */

function compile(pattern: string, flags = ''): Regexp {
  const unknown = /[^cgisx]/.exec(flags)
  if (unknown) {
    const option = `regular expression option "${unknown[0]}"`
    throw /[bemnpqtw]/.test(unknown[0]) ? notSupported(`The ${option}`) : invalidArgument(`invalid ${option}`)
  }
  if (/^\(\?[a-z]*[^:ix)=!<#]/.test(pattern)) throw notSupported('An embedded option other than i and x')
  const ignoreCase = flags.lastIndexOf('i') > flags.lastIndexOf('c')
  return new Regexp(pattern, 'postgres', { ignoreCase, dotAll: true, expanded: flags.includes('x') })
}

/** `\1` is a group and `\&` the whole match. */
function parseReplacement(replacement: string, regexp?: Regexp): Template {
  return replacement.split(/(\\[1-9&\\])/).map((part, i) => {
    if (i % 2 === 0) return part
    if (part[1] === '\\') return '\\'
    const group = part[1] === '&' ? 0 : Number(part[1])
    return group <= regexp!.groupCount ? group : ''
  })
}

type Compile = typeof compile

function overloads(
  returns: ScalarOverload['returns'],
  tails: Parameter[][],
  make: (compile: Compile) => (...args: never[]) => boolean | number | string,
): ScalarOverload[] {
  const prepare = () => make(rememberLast(compile))
  return tails.map((tail) => ({ args: [VARCHAR, VARCHAR, ...tail], returns, prepare, slow: true }))
}

const like = (compile: Compile) => (text: string, pattern: string, flags?: string) => compile(pattern, flags).test(text)

const count =
  (compile: Compile) =>
  (text: string, pattern: string, start = 1, flags?: string) => {
    checkArgument(start >= 1, 'invalid value for parameter "start"')
    if (start > textLength(text) + 1) return 0
    return countMatches(compile(pattern, flags), text, truncateText(text, start - 1).length)
  }

/** Replaces only the first match, unless the flags have a `g`. */
function replace(compile: Compile) {
  const templateOf = rememberLast(parseReplacement)
  return (text: string, pattern: string, replacement: string, flags = '') => {
    const regexp = compile(pattern, flags)
    const template = templateOf(replacement, regexp)
    return replaceMatches(regexp, text, (match) => expand(regexp, template, match), flags.includes('g') ? Infinity : 1)!
  }
}

export const POSTGRES_REGEXPS = [
  hidden('postgres regexp_like', ...overloads(BOOLEAN, [[], [VARCHAR]], like)),
  hidden('postgres regexp_count', ...overloads(INTEGER, [[], [INTEGER], [INTEGER, VARCHAR]], count)),
  hidden('postgres regexp_replace', ...overloads(VARCHAR, [[VARCHAR], [VARCHAR, VARCHAR]], replace)),
]
