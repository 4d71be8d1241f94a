import { asBytes, unboxNullable } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { bitsOfType, isInteger, typeName, type MapType, type RowType, type Type } from '../../types/index.js'
import {
  decodeText,
  exactOfWhole,
  fitsBits,
  parseDecimal,
  parseInteger,
  tryParseValue,
  type SqlValue,
} from '../../values/index.js'
import { JsonReader, MALFORMED_JSON, rethrowUnlessMalformed, type JsonKind } from '../../values/json-reader.js'
import { unicodeJsonString } from '../../values/json.js'
import type { Cast } from '../casts/index.js'
import { isKeyType } from './to-json.js'
import { readTree, writeTree } from './tree.js'

/** Reads the next value. JSON that does not fit the type fails just as if it were malformed. */
type Read = (reader: JsonReader) => SqlValue

/** How a number with a fraction becomes a varchar, on which Presto and Trino differ. */
export type FractionText = (value: number) => string

function fitting<Value>(value: Value | undefined): Value {
  if (value === undefined) throw MALFORMED_JSON
  return value
}

function expect(reader: JsonReader, kind: JsonKind): JsonReader {
  if (reader.peek() !== kind) throw MALFORMED_JSON
  return reader
}

function roundedInteger(value: number, bits: number): SqlValue | undefined {
  const whole = Math.sign(value) * Math.round(Math.abs(value))
  return fitsBits(whole, bits) ? exactOfWhole(whole) : undefined
}

/** Converts the number that the reader has just passed. Undefined for a type to which JSON has no cast. */
function numberReader(
  type: Type,
  fractionText: FractionText,
): ((reader: JsonReader) => SqlValue | undefined) | undefined {
  const bits = bitsOfType(type)
  switch (type.kind) {
    case 'boolean':
      return (reader) =>
        reader.isPlain && parseInteger(reader.text(), 63) === undefined ? undefined : reader.number() !== 0
    case 'real':
      return (reader) => Math.fround(reader.number())
    case 'double':
      return (reader) => reader.number()
    case 'decimal':
      return (reader) => parseDecimal(reader.text(), type.precision, type.scale)
    case 'varchar':
      return (reader) => (reader.isPlain ? reader.text() : fractionText(reader.number()))
    default:
      if (!isInteger(type)) return undefined
      return (reader) => {
        const value = reader.number()
        return reader.isPlain && !Number.isSafeInteger(value)
          ? parseInteger(reader.text(), bits)
          : roundedInteger(value, bits)
      }
  }
}

function scalarReader(type: Type, fractionText: FractionText): Read | undefined {
  const readNumber = numberReader(type, fractionText)
  if (!readNumber) return undefined
  return (reader) => {
    const kind = reader.skip()
    if (kind === 'number') return fitting(readNumber(reader))
    if (kind === 'array' || kind === 'object') throw MALFORMED_JSON
    // Presto lets the text be longer than its varchar(n), and Trino breaks down.
    if (type.kind === 'varchar') return reader.text()
    return fitting(tryParseValue(type, kind === 'string' ? reader.text() : reader.isTrue ? '1' : '0'))
  }
}

function arrayReader(readElement: Read): Read {
  return (reader) => {
    const elements: SqlValue[] = []
    for (let more = expect(reader, 'array').enter(); more; more = reader.nextElement())
      elements.push(readElement(reader))
    return elements
  }
}

function mapReader(type: MapType, readValue: Read): Read {
  return (reader) => {
    const entries = new Map<SqlValue, SqlValue>()
    for (let more = expect(reader, 'object').enter(); more; more = reader.nextMember()) {
      reader.key()
      const key = fitting(tryParseValue(type.key, reader.text()))
      if (entries.has(key)) throw MALFORMED_JSON
      entries.set(key, readValue(reader))
    }
    return [...entries]
  }
}

/** From an array of just so many elements; or from an object, whose keys may be missing, extra or in another case. */
function rowReader({ fields }: RowType, readers: readonly Read[]): Read {
  const positions = new Map(fields.map(({ name }, i) => [name?.toLowerCase(), i]))
  return (reader) => {
    if (reader.peek() === 'array') {
      let more = reader.enter()
      const row = readers.map((read) => {
        const value = fitting(more ? read(reader) : undefined)
        more = reader.nextElement()
        return value
      })
      return fitting(more ? undefined : row)
    }
    if (positions.has(undefined)) throw MALFORMED_JSON
    const row: (SqlValue | undefined)[] = []
    for (let more = expect(reader, 'object').enter(); more; more = reader.nextMember()) {
      reader.key()
      const position = positions.get(reader.text().toLowerCase())
      if (position === undefined) reader.skip()
      else if (row[position] === undefined) row[position] = readers[position](reader)
      else throw MALFORMED_JSON
    }
    return fields.map((_, i) => row[i] ?? null)
  }
}

function presentReader(type: Type, fractionText: FractionText): Read | undefined {
  switch (type.kind) {
    case 'array': {
      const readElement = readerOf(type.element, fractionText)
      return readElement && arrayReader(readElement)
    }
    case 'map': {
      const readValue = readerOf(type.value, fractionText)
      return readValue && isKeyType(type.key) ? mapReader(type, readValue) : undefined
    }
    case 'row': {
      const readers = type.fields.map((field) => readerOf(field.type, fractionText))
      return readers.every((read) => read !== undefined) ? rowReader(type, readers) : undefined
    }
    default:
      return scalarReader(type, fractionText)
  }
}

function readerOf(type: Type, fractionText: FractionText): Read | undefined {
  if (type.kind === 'json') return (reader) => writeTree(readTree(reader), unicodeJsonString)
  const read = presentReader(type, fractionText)
  if (!read) return undefined
  return (reader) => {
    if (reader.peek() !== 'null') return read(reader)
    reader.skip()
    return null
  }
}

export function castFromJson(to: Type, fractionText: FractionText): Cast | undefined {
  const read = readerOf(to, fractionText)
  if (!read) return undefined
  const reader = new JsonReader()
  const fromJson = (bytes: Uint8Array, start: number, end: number) => {
    try {
      const value = read(reader.reset(bytes, start, end))
      if (reader.atEnd()) return value
    } catch (error) {
      rethrowUnlessMalformed(error)
    }
    throw new SqlError('INVALID_CAST_ARGUMENT', `Cannot cast '${decodeText(bytes, start, end)}' to ${typeName(to)}`)
  }
  return (g, value) => {
    const { bytes, start, end } = asBytes(value)
    return unboxNullable(g, to, g.call(fromJson, bytes, start, end))
  }
}
