import { box, unbox } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { isNumeric, physicalOf, typeName, type MapType, type RowType, type Type } from '../../types/index.js'
import { absExact, formatDecimal, formatReal, formatValue, type Exact, type SqlValue } from '../../values/index.js'
import { jsonFloat, jsonString } from '../../values/json.js'
import type { Cast } from '../casts/index.js'

type Items = readonly SqlValue[]
type Writer = (value: SqlValue) => string

/** Trino writes a row as an object, and Presto as an array. */
export type RowForm = 'object' | 'array'

/** As Java's BigDecimal writes it: with an exponent where more than five zeros would follow the point. */
function decimalText(unscaled: Exact, scale: number): string {
  const digits = String(absExact(unscaled))
  const exponent = digits.length - 1 - scale
  return exponent >= -6 ? formatDecimal(unscaled, scale) : `${formatDecimal(unscaled, digits.length - 1)}E${exponent}`
}

export function numberWriter(type: Type): Writer {
  if (type.kind === 'decimal') return (value) => decimalText(value as Exact, type.scale)
  if (type.kind === 'real') return (value) => jsonFloat(value as number, formatReal)
  return type.kind === 'double' ? (value) => jsonFloat(value as number) : String
}

/** Whether the type's values go to and from the keys of an object. */
export const isKeyType = (type: Type): boolean =>
  isNumeric(type) || type.kind === 'varchar' || type.kind === 'boolean' || type.kind === 'unknown'

function mapWriter(type: MapType, rows: RowForm): Writer | undefined {
  const write = nullableWriter(type.value, rows)
  if (!write || physicalOf(type.key) === 'nested') return undefined
  return (entries) => {
    if (!isKeyType(type.key)) throw new SqlError('INVALID_CAST_ARGUMENT', `Cannot cast ${typeName(type)} to JSON`)
    const members = (entries as readonly Items[]).map(([key, value]) => ({ key: formatValue(type.key, key), value }))
    members.sort((a, b) => (a.key < b.key ? -1 : 1))
    return `{${members.map(({ key, value }) => `${jsonString(key)}:${write(value)}`).join()}}`
  }
}

function rowWriter({ fields }: RowType, rows: RowForm): Writer | undefined {
  const writers = fields.map(({ type }) => nullableWriter(type, rows))
  if (!writers.every((write) => write !== undefined)) return undefined
  const labels = fields.map(({ name = '' }) => (rows === 'object' ? `${jsonString(name)}:` : ''))
  const [open, close] = rows === 'object' ? '{}' : '[]'
  return (row) => open + writers.map((write, i) => labels[i] + write((row as Items)[i])).join() + close
}

function nullableWriter(type: Type, rows: RowForm): Writer | undefined {
  const write = writerOf(type, rows)
  return write && ((value) => (value === null ? 'null' : write(value)))
}

function writerOf(type: Type, rows: RowForm): Writer | undefined {
  switch (type.kind) {
    case 'unknown':
    case 'boolean':
    case 'json':
      return String
    case 'varchar':
    case 'date':
    case 'timestamp':
      return (value) => jsonString(formatValue(type, value))
    case 'array': {
      const write = nullableWriter(type.element, rows)
      return write && ((elements) => `[${(elements as Items).map(write).join()}]`)
    }
    case 'map':
      return mapWriter(type, rows)
    case 'row':
      return rowWriter(type, rows)
    default:
      return isNumeric(type) ? numberWriter(type) : undefined
  }
}

export function castToJson(from: Type, rows: RowForm): Cast | undefined {
  const write = writerOf(from, rows)
  return write && ((g, value, _, to) => unbox(g, to, g.call(write, box(g, value))))
}
