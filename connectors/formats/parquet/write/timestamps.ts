import { SqlError } from '../../../../src/errors/index.js'
import type { Type } from '../../../../src/types/index.js'
import { formatValue } from '../../../../src/values/index.js'
import { valueAt, type Vector } from '../../../../src/vector/index.js'

type TimestampType = Extract<Type, { kind: 'timestamp' }>

const UNITS = [
  { name: 'MILLIS', digits: 3 },
  { name: 'MICROS', digits: 6 },
  { name: 'NANOS', digits: 9 },
] as const

/** The coarsest of Parquet's units that loses no digit. */
export const unitFor = (precision: number) => UNITS.find(({ digits }) => digits >= precision)

/** Whether the values are in their unit already, and in a lane of at most 64 bits. */
export const isStorableAsIs = (vector: Vector, { precision }: TimestampType): boolean =>
  unitFor(precision)!.digits === precision && (vector.kind !== 'wide' || vector.width === 2)

export function writeTimestamps(vector: Vector, type: TimestampType, rows: Int32Array, view: DataView): void {
  const { name, digits } = unitFor(type.precision)!
  const factor = 10n ** BigInt(digits - type.precision)
  for (let i = 0; i < rows.length; i++) {
    const value = valueAt(vector, type, rows[i]) as number | bigint
    const units = BigInt(value) * factor
    if (BigInt.asIntN(64, units) !== units) {
      const hint = name === 'NANOS' ? ', whose nanoseconds reach from 1677 to 2262: use timestamp(6)' : ''
      throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', `${formatValue(type, value)} is out of range for Parquet${hint}`)
    }
    view.setBigInt64(8 * i, units, true)
  }
}
