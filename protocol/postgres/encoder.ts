import type { Encoding, ResultPage, RowEncoder } from '../../src/spi/index.js'
import type { Type } from '../../src/types/index.js'
import { zoneOfKey } from '../../src/values/index.js'
import { code, rowEncoder } from '../encoding/format.js'
import { isBinary, type FormatCodes } from './frontend.js'
import { binaryFormat, putInt32, skipInt32, writeField, writeInt16 } from './values/binary-output.js'
import { textFormat } from './values/text-output.js'

const DATA_ROW = code('D')

interface Options {
  readonly formats: FormatCodes
  /** The key of the session's time zone. */
  readonly zoneKey: number
}

export const dataRowEncoding = (options: Options): Encoding => ({ module: import.meta.url, options })

/** Each row is a whole DataRow message, so that pages go to the socket as they are. */
export function createEncoder(types: readonly Type[], options: unknown): RowEncoder {
  const { formats: codes, zoneKey } = options as Options
  const formats = types.map((type, i) => (isBinary(codes, i) ? binaryFormat : textFormat)(type, zoneOfKey(zoneKey)))
  return rowEncoder(formats, (out, columns, row) => {
    out.appendByte(DATA_ROW)
    const lengthAt = skipInt32(out)
    writeInt16(out, columns.length)
    for (let i = 0; i < columns.length; i++) writeField(out, columns[i], row)
    putInt32(out, lengthAt, out.length - lengthAt)
  })
}

/** The first `rows` rows of a page, and the others if there are any. */
export function splitPage(page: ResultPage, rows: number): [ResultPage, ResultPage?] {
  if (rows >= page.rows) return [page]
  const { bytes } = page
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  let at = 0
  for (let row = 0; row < rows; row++) at += 1 + view.getInt32(at + 1)
  return [
    { rows, bytes: bytes.subarray(0, at) },
    { rows: page.rows - rows, bytes: bytes.subarray(at) },
  ]
}
