import type { ParquetType, SchemaElement } from 'hyparquet'
import { isInteger, type Type } from '../../../src/types/index.js'
import { damaged } from '../fault.js'

/** A leaf column's type in the file, from its logical type or the older converted type. */
export interface Primitive {
  readonly physical: ParquetType
  /** Bytes a value, or 0 where that varies or is not whole. */
  readonly size: number
  readonly meaning: 'plain' | 'unsigned' | 'decimal' | 'date' | 'timestamp' | 'float16' | 'null'
  /** A decimal's scale, or a timestamp's digits of a second. */
  readonly scale: number
}

const SIZES = { BOOLEAN: 0, INT32: 4, INT64: 8, INT96: 12, FLOAT: 4, DOUBLE: 8, BYTE_ARRAY: 0 }
const UNIT_DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 }
/** Far more than any SQL type has, and few enough that rescaling ends. */
const MAX_SCALE = 1000

export function primitiveOf(element: SchemaElement): Primitive {
  const { type: physical, type_length: fixedSize = 0 } = element
  const isFixed = physical === 'FIXED_LEN_BYTE_ARRAY'
  const [meaning, scale = 0] = meaningOf(element)
  if (!physical || (isFixed && !(fixedSize > 0)) || !(Number.isInteger(scale) && Math.abs(scale) <= MAX_SCALE)) {
    throw damaged(`'${element.name}' has no valid type`)
  }
  return { physical, size: isFixed ? fixedSize : SIZES[physical], meaning, scale }
}

function meaningOf(element: SchemaElement): [Primitive['meaning'], number?] {
  const { logical_type: logical, converted_type: converted } = element
  if (element.type === 'INT96') return ['timestamp', 9]
  if (logical?.type === 'DECIMAL') return ['decimal', logical.scale]
  if (logical?.type === 'TIMESTAMP') return ['timestamp', UNIT_DIGITS[logical.unit]]
  if (logical?.type === 'FLOAT16') return ['float16']
  if (logical?.type === 'NULL') return ['null']
  if (logical?.type === 'DATE' || converted === 'DATE') return ['date']
  if ((logical?.type === 'INTEGER' && !logical.isSigned) || converted?.startsWith('UINT_')) return ['unsigned']
  if (converted === 'DECIMAL') return ['decimal', element.scale]
  if (converted === 'TIMESTAMP_MILLIS') return ['timestamp', 3]
  return converted === 'TIMESTAMP_MICROS' ? ['timestamp', 6] : ['plain']
}

export function describePrimitive({ physical, meaning }: Primitive): string {
  return meaning === 'plain' ? physical : `${physical} (${meaning})`
}

/** Whether a table may declare the column as `type`. Each value must then still fit it. */
export function isReadableAs({ physical, size, meaning, scale }: Primitive, type: Type): boolean {
  const isWord = physical === 'INT32' || physical === 'INT64'
  const isBinary = physical === 'BYTE_ARRAY' || physical === 'FIXED_LEN_BYTE_ARRAY'
  const isFloat = type.kind === 'real' || type.kind === 'double'
  switch (meaning) {
    case 'null':
      return true
    case 'float16':
      return isFloat && size === 2
    case 'decimal':
      return (isWord || isBinary) && (type.kind === 'decimal' || (isInteger(type) && scale === 0))
    case 'date':
      return physical === 'INT32' && (type.kind === 'date' || isInteger(type))
    case 'timestamp':
      return type.kind === 'timestamp' ? size >= 8 && !isBinary : type.kind === 'bigint' && physical === 'INT64'
    case 'unsigned':
      return isWord && (isInteger(type) || type.kind === 'decimal')
  }
  if (isBinary) return type.kind === 'varchar' || type.kind === 'char' || type.kind === 'varbinary'
  if (physical === 'BOOLEAN') return type.kind === 'boolean'
  if (physical === 'FLOAT') return isFloat
  if (type.kind === 'date') return physical === 'INT32'
  return type.kind === 'double' || (isWord && (isInteger(type) || type.kind === 'decimal'))
}
