import { asBytes, buildBytes, js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { DATE, timestamp, varchar, VARCHAR, zonedTimestamp, type Type } from '../../types/index.js'
import {
  findZone,
  readTimestamp,
  ticksInUtc,
  timestampInZone,
  UTC,
  zoned,
  zoneNamed,
  type ByteBuffer,
  type Exact,
  type TimeZone,
} from '../../values/index.js'
import { hidden, scalar, type CallSite, type ScalarOverload } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { ANY_TIMESTAMP, derived, type Derived, type Parameter } from '../overloads.js'
import {
  ANY_ISO_DATE,
  ANY_ISO_TIMESTAMP,
  ISO_DATE,
  ISO_OFFSET,
  isoTimestamp,
  jodaLayout,
  mysqlLayout,
  teradataLayout,
} from './layouts/languages.js'
import { showsZone, type Layout } from './layouts/layout.js'
import { Parser } from './layouts/parser.js'
import { Printer } from './layouts/printer.js'
import { emitCompiled, join, LEGACY, precisionOf, rounded, sessionZone, STANDARD, type Moment } from './moment.js'
import { ANY_ZONED_TIMESTAMP, TRUE_TIMESTAMP } from './parameters.js'

/** Dates and timestamps to and from text, by a pattern or as ISO 8601. */

type Language = (pattern: string) => Layout

export function emitPrint(
  g: Emitter,
  printer: Code<Printer>,
  out: Code<ByteBuffer>,
  { millis, picos, zone }: Moment,
): Code {
  return js`${printer}.print(${out}, ${millis}, ${picos ?? 0}, ${zone ?? g.bind(UTC)})`
}

const emitPrinted = (g: Emitter, type: Type, printer: Code<Printer>, moment: Moment): Value =>
  buildBytes(g, type, (out) => g.run(emitPrint(g, printer, out, moment)))

/** Patterns know only milliseconds. */
const formatting = (type: Parameter, language: Language, { split } = STANDARD): ScalarOverload => ({
  args: [type, VARCHAR],
  returns: VARCHAR,
  emit(g, args, site) {
    const printer = emitCompiled(g, args, site, 1, (pattern) => new Printer(language(pattern)))
    const moment = split(g, args[0], site.args[0])
    return emitPrinted(g, VARCHAR, printer, { millis: rounded(g, moment, timestamp(3)).millis, zone: moment.zone })
  },
})

function jodaWithoutZone(pattern: string): Layout {
  const layout = jodaLayout(pattern)
  if (!showsZone(layout)) return layout
  throw invalidArgument(
    "format_datetime for TIMESTAMP type, cannot use 'Z' nor 'z' in format, as this type does not contain TZ information",
  )
}

const isoFormatting = (
  type: Parameter,
  returns: Type | Derived,
  layoutOf: (type: Type) => Layout,
  { split } = STANDARD,
): ScalarOverload => ({
  args: [type],
  returns,
  emit: (g, [value], site) =>
    emitPrinted(g, site.returns, g.bind(new Printer(layoutOf(site.args[0]))), split(g, value, site.args[0])),
})

const isoLocal = (type: Type) => isoTimestamp(precisionOf(type))
const isoZoned = (type: Type) => [...isoLocal(type), ISO_OFFSET]

/** So many characters, and those of the fraction. */
const isoText = (length: number) =>
  derived('varchar(n)', ([type]) => varchar(length + precisionOf(type) + Math.sign(precisionOf(type))))

function emitParsed(g: Emitter, value: Value, parser: Code<Parser>, { returns }: CallSite): Value {
  const { bytes, start, end } = asBytes(value)
  const assumed = returns.kind === 'timestamp with time zone' ? sessionZone(g) : g.bind(UTC)
  const millis = g.constant(js`${parser}.parse(${bytes}, ${start}, ${end}, ${assumed})`)
  return join(g, returns, { millis, zone: js<TimeZone>`${parser}.zone` })
}

const parsing = (returns: Type, language: Language): ScalarOverload => ({
  args: [VARCHAR, VARCHAR],
  returns,
  emit: (g, args, site) =>
    emitParsed(
      g,
      args[0],
      emitCompiled(g, args, site, 1, (pattern) => new Parser(language(pattern))),
      site,
    ),
})

const isoParsing = (returns: Type, layout: Layout): ScalarOverload => ({
  args: [VARCHAR],
  returns,
  emit: (g, [text], site) => emitParsed(g, text, g.bind(new Parser(layout)), site),
})

/** Java's stricter form, in which a region may follow the offset. */
const ISO_NANOS = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(?:(Z|[+-]\d\d(?::\d\d)?)(?:\[(.+)\])?)?$/i

function parseIsoNanos(text: string, assumed: TimeZone): Exact {
  const [, date, time, offset = '', region] = ISO_NANOS.exec(text) ?? []
  const reading = date ? readTimestamp(`${date} ${time}${offset}`, 9) : undefined
  const zone = region ? findZone(region) : (reading?.zone ?? assumed)
  if (!reading || !zone) throw invalidArgument(`Text '${text}' could not be parsed`)
  return zoned(ticksInUtc(timestampInZone(reading.local, 9, reading.zone ?? assumed)), zone.key)
}

const PRESTO_ISO_TEXT = varchar(35)

export const DATETIME_TEXT = [
  scalar(
    'date_format',
    'Formats a timestamp by a MySQL pattern.',
    ...[ANY_TIMESTAMP, ANY_ZONED_TIMESTAMP].map((type) => formatting(type, mysqlLayout)),
  ),
  scalar('date_parse', 'Parses a timestamp by a MySQL pattern.', parsing(timestamp(), mysqlLayout)),
  scalar(
    'format_datetime',
    'Formats a timestamp by a Joda-Time pattern.',
    formatting(ANY_TIMESTAMP, jodaWithoutZone),
    formatting(ANY_ZONED_TIMESTAMP, jodaLayout),
  ),
  hidden('presto format_datetime', formatting(ANY_TIMESTAMP, jodaLayout, LEGACY)),
  scalar('parse_datetime', 'Parses a timestamp by a Joda-Time pattern.', parsing(zonedTimestamp(), jodaLayout)),
  scalar('to_char', 'Formats a timestamp by a Teradata pattern.', formatting(ANY_ZONED_TIMESTAMP, teradataLayout)),
  scalar('to_date', 'Parses a date by a Teradata pattern.', parsing(DATE, teradataLayout)),
  scalar('to_timestamp', 'Parses a timestamp by a Teradata pattern.', parsing(timestamp(), teradataLayout)),
  scalar(
    'to_iso8601',
    'Formats a date or timestamp as ISO 8601.',
    isoFormatting(DATE, varchar(16), () => ISO_DATE),
    isoFormatting(ANY_TIMESTAMP, isoText(22), isoLocal),
    isoFormatting(ANY_ZONED_TIMESTAMP, isoText(28), isoZoned),
  ),
  hidden(
    'presto to_iso8601',
    isoFormatting(DATE, varchar(16), () => ISO_DATE),
    isoFormatting(TRUE_TIMESTAMP, PRESTO_ISO_TEXT, isoZoned, LEGACY),
    isoFormatting(ANY_ZONED_TIMESTAMP, PRESTO_ISO_TEXT, isoZoned),
  ),
  scalar('from_iso8601_date', 'Parses an ISO 8601 date.', isoParsing(DATE, ANY_ISO_DATE)),
  scalar(
    'from_iso8601_timestamp',
    'Parses an ISO 8601 timestamp, to the millisecond.',
    isoParsing(zonedTimestamp(), ANY_ISO_TIMESTAMP),
  ),
  scalar('from_iso8601_timestamp_nanos', 'Parses an ISO 8601 timestamp, to the nanosecond.', {
    args: [VARCHAR],
    returns: zonedTimestamp(9),
    prepare:
      ({ timeZone }) =>
      (text: string) =>
        parseIsoNanos(text, zoneNamed(timeZone)),
  }),
]
