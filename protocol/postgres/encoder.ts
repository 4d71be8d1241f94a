import type { Encoding, ResultPage, RowEncoder } from '../../src/spi/index.js'
import type { Type } from '../../src/types/index.js'
import { code, rowEncoder } from '../encoding/format.js'
import { isBinary, type FormatCodes } from './frontend.js'
import { binaryFormat, putInt32, skipInt32, writeField, writeInt16 } from './values/binary-output.js'
import { textFormat } from './values/text-output.js'

const DATA_ROW = code('D')

export const dataRowEncoding = (formats: FormatCodes): Encoding => ({ module: import.meta.url, options: formats })

/** Each row is a whole DataRow message, so that pages go to the socket as they are. */
export function createEncoder(types: readonly Type[], options: unknown): RowEncoder {
  const formats = types.map((type, i) => (isBinary(options as FormatCodes, i) ? binaryFormat(type) : textFormat(type)))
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
