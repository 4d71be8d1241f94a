import type { Type } from '../../../src/types/index.js'
import {
  parsePostgresInterval,
  parsePostgresValue,
  ticksInUtc,
  zoned,
  type Exact,
  type TimeZone,
} from '../../../src/values/index.js'
import { PgError } from '../errors.js'
import { intervalOf, MAX_DIMENSIONS, numericOf, type Elements, type TypedValue } from './input.js'
import { pgTypeOf } from './types.js'

/** A parameter's text, in the spellings that PostgreSQL takes and drivers use. */
export function readText(type: Type, text: string, zone: TimeZone): TypedValue {
  const result = tryRead(type, text, zone)
  if (result) return result
  const { name } = pgTypeOf(type)
  const isTemporal = /date|time|interval/.test(name)
  throw new PgError(isTemporal ? '22007' : '22P02', `invalid input syntax for type ${name}: "${text}"`)
}

function tryRead(type: Type, text: string, zone: TimeZone): TypedValue | undefined {
  if (type.kind === 'decimal') return numericOf(text.trim())
  if (type.kind === 'interval day to second') {
    const parts = parsePostgresInterval(text)
    return parts && intervalOf(parts.months, parts.millis)
  }
  const value = parsePostgresValue(type, text, zone.name)
  if (value === undefined) return undefined
  // PostgreSQL keeps only the instant, whose fields are then those of the session's zone.
  return { type, value: type.kind === 'timestamp with time zone' ? zoned(ticksInUtc(value as Exact), zone.key) : value }
}

/** `{1,NULL}`, `{{"a b"},{c}}` */
export function splitTextArray(text: string): Elements<string> {
  const malformed = () => new PgError('22P02', `malformed array literal: "${text}"`)
  const element = /"((?:[^"\\]+(?=["\\])|\\.)*)"|(?:[^{},"\\]+(?=[{},"\\])|\\.)+/sy
  let at = 0

  function accept(mark: string): boolean {
    while (/\s/.test(text.charAt(at))) at++
    if (!text.startsWith(mark, at)) return false
    at += mark.length
    return true
  }

  function leaf(): string | null {
    element.lastIndex = at
    const [matched, quoted] = element.exec(text) ?? []
    if (matched === undefined) throw malformed()
    at += matched.length
    if (/^null\s*$/i.test(matched)) return null
    return (quoted ?? matched.trimEnd()).replace(/\\(.)/gs, '$1')
  }

  function restOfArray(dimension: number): Elements<string> {
    if (dimension > MAX_DIMENSIONS) throw malformed()
    if (accept('}')) return []
    const elements = []
    do elements.push(accept('{') ? restOfArray(dimension + 1) : leaf())
    while (accept(','))
    if (!accept('}')) throw malformed()
    return elements
  }

  if (!accept('{')) throw malformed()
  const elements = restOfArray(1)
  if (text.slice(at).trim()) throw malformed()
  return elements
}
