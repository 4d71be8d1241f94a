import type { Type } from '../../../src/types/index.js'
import {
  addExact,
  exact,
  fitsBits,
  ipAddressOfBytes,
  ipPrefixOf,
  MILLIS_PER_DAY,
  timeInZone,
  zoneAtOffset,
  zoned,
  type Exact,
  type TimeZone,
} from '../../../src/values/index.js'
import { PgError } from '../errors.js'
import { Body, utf8 } from '../frontend.js'
import { checkDigits, intervalOf, MAX_DIMENSIONS, numericOf, type Elements, type TypedValue } from './input.js'
import { readText } from './text-input.js'
import { EPOCH_DAYS, EPOCH_MICROS, NEGATIVE_NUMERIC, pgTypeOf, TIME_PRECISION } from './types.js'

const INET_HEADER_BYTES = 4

const incorrect = (name: string) => new PgError('22P03', `incorrect binary data format for type ${name}`)

/** A parameter as PostgreSQL's `recv` functions read it. */
export function readBinary(type: Type, bytes: Buffer, zone: TimeZone): TypedValue {
  const { name, size } = pgTypeOf(type)
  if (size > 0 && bytes.length !== size) throw incorrect(name)
  switch (type.kind) {
    case 'boolean':
      return { type, value: bytes[0] !== 0 }
    case 'smallint':
    case 'integer':
      return { type, value: bytes.readIntBE(0, size) }
    case 'bigint':
      return { type, value: exact(bytes.readBigInt64BE()) }
    case 'real':
      return { type, value: bytes.readFloatBE() }
    case 'double':
      return { type, value: bytes.readDoubleBE() }
    case 'decimal':
      return readNumeric(new Body(bytes))
    case 'varbinary':
    case 'uuid':
      return { type, value: new Uint8Array(bytes) }
    case 'date':
      return { type, value: fromEpoch(bytes.readInt32BE(), EPOCH_DAYS, 31) }
    case 'timestamp':
      return { type, value: fromEpoch(exact(bytes.readBigInt64BE()), EPOCH_MICROS, 63) }
    case 'timestamp with time zone':
      return { type, value: zoned(fromEpoch(exact(bytes.readBigInt64BE()), EPOCH_MICROS, 61), zone.key) }
    case 'time':
      return { type, value: readClock(bytes) }
    case 'time with time zone': {
      const own = zoneAtOffset(Math.trunc(-bytes.readInt32BE(8) / 60))
      if (!own) throw new PgError('22009', 'time zone displacement out of range')
      return { type, value: timeInZone(readClock(bytes), TIME_PRECISION, own) }
    }
    case 'ipaddress':
    case 'ipprefix': {
      const address = ipAddressOfBytes(bytes.subarray(INET_HEADER_BYTES))
      const value = address && type.kind === 'ipprefix' ? ipPrefixOf(address, bytes[1]) : address
      if (!value || (type.kind === 'ipaddress' && bytes[1] !== 8 * bytes[3])) throw incorrect(name)
      return { type, value }
    }
    case 'json':
      return readText(type, utf8(bytes), zone)
    case 'interval day to second': {
      const millis = Number(bytes.readBigInt64BE()) / 1000 + bytes.readInt32BE(8) * MILLIS_PER_DAY
      return intervalOf(bytes.readInt32BE(12), millis)
    }
    default:
      return { type, value: utf8(bytes) }
  }
}

function readClock(bytes: Buffer): number {
  const micros = Number(bytes.readBigInt64BE())
  if (micros >= 0 && micros < 1000 * MILLIS_PER_DAY) return micros
  throw new PgError('22008', 'time out of range')
}

/** The largest and the smallest value stand for infinities, which the engine does not have. */
function fromEpoch(count: Exact, epoch: number, bits: number): Exact {
  const value = addExact(count, epoch)
  if (count > -(2 ** bits) && fitsBits(value, bits)) return value
  throw new PgError('22008', 'date or timestamp out of range')
}

function readNumeric(body: Body): TypedValue {
  const [count, weight, sign, scale] = [body.count(), body.int16(), body.count(), body.count()]
  const groups = Array.from({ length: count }, () => body.count())
  body.end()
  if (sign !== 0 && sign !== NEGATIVE_NUMERIC) throw new PgError('0A000', 'A numeric parameter must be finite')
  checkDigits(4 * Math.max(0, weight) + scale)
  const digitsOf = (power: number) => String(groups[weight - power] ?? 0).padStart(4, '0')
  const whole = Array.from({ length: weight + 1 }, (_, i) => digitsOf(weight - i)).join('')
  const fraction = Array.from({ length: Math.ceil(scale / 4) }, (_, i) => digitsOf(-1 - i)).join('')
  const numeric = numericOf(`${sign ? '-' : ''}0${whole}.${fraction.slice(0, scale)}`)
  if (!numeric || groups.some((group) => group > 9999)) throw incorrect('numeric')
  return numeric
}

export function splitBinaryArray(bytes: Buffer): Elements<Buffer> {
  const body = new Body(bytes)
  const dimensions = body.int32()
  body.int32() // Whether it has NULLs.
  body.int32() // The elements' type, which the array's own implies.
  if (dimensions < 0 || dimensions > MAX_DIMENSIONS) throw incorrect('array')
  const lengths = Array.from({ length: dimensions }, () => {
    const length = body.int32()
    body.int32() // The lower bound.
    return length
  })
  const count = lengths.reduce((product, length) => product * length, Math.min(dimensions, 1))
  if (lengths.some((length) => length < 0) || count > bytes.length) throw incorrect('array')
  const level = (depth: number): Elements<Buffer> =>
    Array.from({ length: lengths[depth] }, () => (depth + 1 < dimensions ? level(depth + 1) : body.value()))
  const elements = count === 0 ? [] : level(0)
  body.end()
  return elements
}
