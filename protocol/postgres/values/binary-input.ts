import type { Type } from '../../../src/types/index.js'
import { addExact, exact, fitsBits, MILLIS_PER_DAY, type Exact } from '../../../src/values/index.js'
import { PgError } from '../errors.js'
import { Body, utf8 } from '../frontend.js'
import { checkDigits, intervalOf, MAX_DIMENSIONS, numericOf, type Elements, type TypedValue } from './input.js'
import { EPOCH_DAYS, EPOCH_MICROS, NEGATIVE_NUMERIC, pgTypeOf } from './types.js'

const incorrect = (name: string) => new PgError('22P03', `incorrect binary data format for type ${name}`)

/** A parameter as PostgreSQL's `recv` functions read it. */
export function readBinary(type: Type, bytes: Buffer): TypedValue {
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
      return { type, value: new Uint8Array(bytes) }
    case 'date':
      return { type, value: fromEpoch(bytes.readInt32BE(), EPOCH_DAYS, 31) }
    case 'timestamp':
      return { type, value: fromEpoch(exact(bytes.readBigInt64BE()), EPOCH_MICROS, 63) }
    case 'interval day to second': {
      const millis = Number(bytes.readBigInt64BE()) / 1000 + bytes.readInt32BE(8) * MILLIS_PER_DAY
      return intervalOf(bytes.readInt32BE(12), millis)
    }
    default:
      return { type, value: utf8(bytes) }
  }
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
