import type { RowType, Type } from '../../src/types/index.js'
import { encodeText, type ByteBuffer } from '../../src/values/index.js'
import type { FloatVector, ListVector, StructVector } from '../../src/vector/index.js'
import { code, columnOf, exactFormat, isNull, type Column, type Format, type Writer } from './format.js'
import { Escapes, QUOTE, stringFormat } from './strings.js'

export const COMMA = code(',')
export const OPEN_BRACE = code('{')
export const CLOSE_BRACE = code('}')
const OPEN_BRACKET = code('[')
const CLOSE_BRACKET = code(']')
const COLON = code(':')

const JSON_ESCAPES = new Escapes((character) => JSON.stringify(character).slice(1, -1))

/** Where the protocols' JSON differs. */
export interface JsonStyle {
  /** The text of a number, a varbinary or a time, ready to stand in quotes. */
  text(type: Type): Format
  readonly quotesDecimals: boolean
  /** Whether a value of type json becomes a string, rather than a part of the document. */
  readonly quotesJson: boolean
  /** With this a row is an object, and without it an array. */
  fieldName?(type: RowType, index: number): string
}

export function jsonFormat(type: Type, style: JsonStyle): Format {
  switch (type.kind) {
    case 'unknown':
    case 'boolean':
      return exactFormat((out, value) => out.appendText(value === 0 ? 'false' : 'true'))
    case 'tinyint':
    case 'smallint':
    case 'integer':
    case 'bigint':
      return style.text(type)
    case 'decimal':
      return style.quotesDecimals ? quoted(style.text(type)) : style.text(type)
    case 'real':
    case 'double':
      return quotedUnlessFinite(style.text(type))
    case 'varchar':
    case 'char':
      return quoted(stringFormat(type, JSON_ESCAPES))
    case 'json':
      return style.quotesJson ? quoted(stringFormat(type, JSON_ESCAPES)) : stringFormat(type)
    case 'array':
      return arrayFormat(jsonFormat(type.element, style))
    case 'map':
      return mapFormat(jsonFormat(type.key, style), jsonFormat(type.value, style))
    case 'row':
      return rowFormat(type, style)
    default:
      return quoted(style.text(type))
  }
}

function writeJson(out: ByteBuffer, column: Column, row: number): void {
  if (isNull(column, row)) out.appendText('null')
  else column.write(out, row)
}

/** One row of several columns as an array. */
export function writeTuple(out: ByteBuffer, columns: readonly Column[], row: number): void {
  out.appendByte(OPEN_BRACKET)
  for (let i = 0; i < columns.length; i++) {
    if (i > 0) out.appendByte(COMMA)
    writeJson(out, columns[i], row)
  }
  out.appendByte(CLOSE_BRACKET)
}

/** The entries of each list, with commas between and brackets of some kind around. */
export function listFormat(open: number, close: number, entry: (vector: ListVector) => Writer): Format {
  return (vector) => {
    const { offsets } = vector as ListVector
    const writeEntry = entry(vector as ListVector)
    return (out, row) => {
      out.appendByte(open)
      for (let i = offsets[row]; i < offsets[row + 1]; i++) {
        if (i > offsets[row]) out.appendByte(COMMA)
        writeEntry(out, i)
      }
      out.appendByte(close)
    }
  }
}

function quoted(format: Format): Format {
  return (vector) => {
    const write = format(vector)
    return (out, row) => {
      out.appendByte(QUOTE)
      write(out, row)
      out.appendByte(QUOTE)
    }
  }
}

function quotedUnlessFinite(format: Format): Format {
  return (vector) => {
    const { values } = vector as FloatVector
    const writeBare = format(vector)
    const writeQuoted = quoted(format)(vector)
    return (out, row) => (Number.isFinite(values[row]) ? writeBare(out, row) : writeQuoted(out, row))
  }
}

function arrayFormat(element: Format): Format {
  return listFormat(OPEN_BRACKET, CLOSE_BRACKET, ({ children }) => {
    const elements = columnOf(children[0], element)
    return (out, i) => writeJson(out, elements, i)
  })
}

function mapFormat(key: Format, value: Format): Format {
  return listFormat(OPEN_BRACE, CLOSE_BRACE, ({ children }) => {
    const keys = columnOf(children[0], key)
    const values = columnOf(children[1], value)
    return (out, i) => {
      const start = out.length
      writeJson(out, keys, i)
      if (out.bytes[start] !== QUOTE) JSON_ESCAPES.rewrite(out, start, true)
      out.appendByte(COLON)
      writeJson(out, values, i)
    }
  })
}

function rowFormat(type: RowType, style: JsonStyle): Format {
  const { fieldName } = style
  const formats = type.fields.map((field) => jsonFormat(field.type, style))
  const labels = fieldName && type.fields.map((_, i) => encodeText(`${JSON.stringify(fieldName(type, i))}:`))
  return (vector) => {
    const fields = (vector as StructVector).children.map((child, i) => columnOf(child, formats[i]))
    if (!labels) return (out, row) => writeTuple(out, fields, row)
    return (out, row) => {
      out.appendByte(OPEN_BRACE)
      for (let i = 0; i < fields.length; i++) {
        if (i > 0) out.appendByte(COMMA)
        out.append(labels[i], 0, labels[i].length)
        writeJson(out, fields[i], row)
      }
      out.appendByte(CLOSE_BRACE)
    }
  }
}
