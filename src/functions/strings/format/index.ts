import { SqlError } from '../../../errors/index.js'
import {
  BIGINT,
  decimal,
  DOUBLE,
  isSketch,
  MAX_DECIMAL_PRECISION,
  physicalOf,
  typeName,
  VARCHAR,
  type Type,
} from '../../../types/index.js'
import { exact, type Exact, type SqlValue } from '../../../values/index.js'
import { hidden, rememberLast, scalar, type CallSite } from '../../declare.js'
import { checked, invalidArgument } from '../../numeric.js'
import { ANY, derived } from '../../overloads.js'
import { compileFormat } from './formatter.js'
import { postgresFormat } from './postgres.js'

const hasNoText = (type: Type) =>
  physicalOf(type) === 'nested' || isSketch(type) || /^(?:varbinary|Geometry)$/.test(type.kind)

const FORMATTED = derived('varchar', (args) => {
  const refused = args.find(hasNoText)
  if (refused) throw new SqlError('NOT_SUPPORTED', `Type not supported for formatting: ${typeName(refused)}`)
  return VARCHAR
})

function prepareFormat({ args: [, ...types] }: CallSite) {
  const compile = rememberLast((format: string) => compileFormat(format, types))
  return (format: string | null, ...values: SqlValue[]) => (format === null ? null : compile(format)(values))
}

function preparePostgresFormat({ args: [, ...types] }: CallSite) {
  return (format: string | null, ...values: SqlValue[]) =>
    format === null ? null : postgresFormat(format, types, values)
}

const MAGNITUDES = ['', 'K', 'M', 'B', 'T', 'Q']

/** As in Trino, a double is first cut to a bigint, and a negative number keeps two places. */
function formatNumber(value: Exact): string {
  let scaled = Math.max(-(2 ** 63), Math.min(2 ** 63, Math.trunc(Number(value)))) || 0
  let magnitude = 0
  for (; Math.abs(scaled) >= 1000 && magnitude < MAGNITUDES.length - 1; magnitude++) scaled /= 1000
  const places = scaled < 10 ? 2 : scaled < 100 ? 1 : 0
  return Number(scaled.toFixed(places)) + MAGNITUDES[magnitude]
}

const DATA_SIZE = decimal(MAX_DECIMAL_PRECISION, 0)
const DATA_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB', 'EB', 'ZB', 'YB']

function parseDataSize(text: string): Exact {
  const [, whole, fraction = '', unit] = /^(?=\.?\d)(\d*)(?:\.(\d*))?([a-zA-Z]+)$/.exec(text) ?? []
  const power = DATA_UNITS.indexOf(unit)
  if (power < 0) throw invalidArgument(`Invalid data size: '${text}'`)
  return checked(exact((BigInt(whole + fraction) << BigInt(10 * power)) / 10n ** BigInt(fraction.length)), DATA_SIZE)
}

const TAKES_NULLS = { acceptsNulls: true, nullable: true } as const

export const FORMATS = [
  scalar('format', "Writes values as a format of Java's Formatter says, such as '%,.2f'.", {
    args: [VARCHAR, ANY],
    variadic: true,
    returns: FORMATTED,
    ...TAKES_NULLS,
    prepare: prepareFormat,
  }),
  hidden(
    'postgres format',
    { args: [VARCHAR], returns: VARCHAR, ...TAKES_NULLS, prepare: preparePostgresFormat },
    { args: [VARCHAR, ANY], variadic: true, returns: VARCHAR, ...TAKES_NULLS, prepare: preparePostgresFormat },
  ),
  scalar(
    'format_number',
    'A number in three digits and a unit, such as 1.23M.',
    ...[BIGINT, DOUBLE].map((type) => ({ args: [type], returns: VARCHAR, impl: formatNumber })),
  ),
  scalar(['parse_data_size', 'parse_presto_data_size'], "The number of bytes in a size such as '2.3MB'.", {
    args: [VARCHAR],
    returns: DATA_SIZE,
    impl: parseDataSize,
  }),
]
