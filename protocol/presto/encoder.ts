import type { Encoding, RowEncoder } from '../../src/spi/index.js'
import { isSketch, type Type } from '../../src/types/index.js'
import {
  formatDate,
  formatDouble,
  formatOffset,
  formatReal,
  formatTimestamp,
  formatValue,
} from '../../src/values/index.js'
import { exactFormat, rowEncoder, type Format } from '../encoding/format.js'
import { COMMA, jsonFormat, writeTuple } from '../encoding/json.js'
import { decimalFormat, floatFormat, type FloatStyle } from '../encoding/numbers.js'
import { spelledFormat, varbinaryFormat } from '../encoding/strings.js'
import { clockFormat, dateFormat } from '../encoding/times.js'

interface Options {
  /** Without this, times and timestamps are rounded to milliseconds. */
  readonly knowsPrecision: boolean
  readonly typeFlavor: 'presto' | 'trino'
}

export function jsonEncoding({ knowsPrecision, typeFlavor }: Options): Encoding {
  return { module: import.meta.url, options: { knowsPrecision, typeFlavor } satisfies Options }
}

/** Each row is a JSON array and a comma, so that pages join end to end. */
export function createEncoder(types: readonly Type[], options: unknown): RowEncoder {
  const style = { text: (type: Type) => textFormat(type, options as Options), quotesDecimals: true, quotesJson: true }
  const formats = types.map((type) => jsonFormat(type, style))
  return rowEncoder(formats, (out, columns, row) => {
    writeTuple(out, columns, row)
    out.appendByte(COMMA)
  })
}

/** The pieces of an object's JSON, with the rows of these pages, if there are any, as its `data`. */
export function withData(object: object, pages: readonly Uint8Array[]): Uint8Array[] {
  const json = JSON.stringify(object)
  const last = pages.at(-1)
  if (!last) return [Buffer.from(json)]
  return [Buffer.from(`${json.slice(0, -1)},"data":[`), ...pages.slice(0, -1), last.subarray(0, -1), Buffer.from(']}')]
}

const JAVA_FLOATS: FloatStyle = {
  fractionDigits: 1,
  spell: (value, kind) => (kind === 'real' ? formatReal(value) : formatDouble(value)),
}

function textFormat(type: Type, { knowsPrecision, typeFlavor }: Options): Format {
  if (isSketch(type)) return varbinaryFormat('base64')
  switch (type.kind) {
    case 'tinyint':
    case 'smallint':
    case 'integer':
    case 'bigint':
      return decimalFormat(0)
    case 'decimal':
      return decimalFormat(type.scale)
    case 'real':
    case 'double':
      return floatFormat(type.kind, JAVA_FLOATS)
    case 'uuid':
    case 'ipaddress':
    case 'ipprefix':
    case 'Geometry':
      return spelledFormat((bytes) => formatValue(type, bytes))
    case 'varbinary':
      return varbinaryFormat('base64')
    case 'date':
      return dateFormat(formatDate)
    case 'time':
    case 'time with time zone':
    case 'timestamp':
    case 'timestamp with time zone': {
      const namesZone = type.kind === 'timestamp with time zone' || typeFlavor === 'presto'
      return clockFormat(type, {
        precision: knowsPrecision ? type.precision : 3,
        trimsZeros: false,
        suffix: (zone, offset) => (namesZone ? ` ${zone.name}` : formatOffset(offset)),
        spell: (ticks, precision, suffix) => formatTimestamp(ticks, precision) + suffix,
      })
    }
    default:
      return exactFormat((out, value) => out.appendText(formatValue(type, value)))
  }
}
