import { Writer } from 'pg-protocol/dist/buffer-writer.js'
import type { Field } from 'pg-protocol/dist/messages.js'
import type { Session } from '../../src/session/index.js'
import { code } from '../encoding/format.js'
import type { PgError } from './errors.js'

/** The messages that the server sends, but for DataRow, which the encoder writes. */

function message(type: string, fill?: (writer: Writer) => void): Buffer {
  const writer = new Writer()
  fill?.(writer)
  return writer.flush(code(type))
}

/** A NUL would end the string early, and the client would misread what follows. */
const cString = (writer: Writer, text: string) => writer.addCString(text.replaceAll('\0', '\ufffd'))

/** The whole answer to a request for SSL or GSS encryption. */
export const ENCRYPTION_REFUSED = Buffer.from('N')
export const AUTHENTICATION_OK = message('R', (writer) => writer.addInt32(0))
export const PARSE_COMPLETE = message('1')
export const BIND_COMPLETE = message('2')
export const CLOSE_COMPLETE = message('3')
export const NO_DATA = message('n')
export const PORTAL_SUSPENDED = message('s')
export const EMPTY_QUERY = message('I')

export const negotiateProtocolVersion = (version: number, unknownOptions: readonly string[]) =>
  message('v', (writer) => {
    writer.addInt32(version).addInt32(unknownOptions.length)
    for (const option of unknownOptions) writer.addCString(option)
  })

export const backendKeyData = (processId: number, secret: number) =>
  message('K', (writer) => writer.addInt32(processId).addInt32(secret))

export const parameterStatus = (name: string, value: string) =>
  message('S', (writer) => cString(writer.addCString(name), value))

const TRANSACTION_STATUS: Record<Session['transaction'], string> = { idle: 'I', open: 'T', failed: 'E' }

export const readyForQuery = (transaction: Session['transaction']) =>
  message('Z', (writer) => writer.addString(TRANSACTION_STATUS[transaction]))

export const commandComplete = (tag: string) => message('C', (writer) => writer.addCString(tag))

export const parameterDescription = (oids: readonly number[]) =>
  message('t', (writer) => {
    writer.addInt16(oids.length)
    for (const oid of oids) writer.addInt32(oid)
  })

export const rowDescription = (fields: readonly Field[]) =>
  message('T', (writer) => {
    writer.addInt16(fields.length)
    for (const field of fields) {
      cString(writer, field.name).addInt32(field.tableID).addInt16(field.columnID)
      writer.addInt32(field.dataTypeID).addInt16(field.dataTypeSize).addInt32(field.dataTypeModifier)
      writer.addInt16(field.format === 'binary' ? 1 : 0)
    }
  })

export function errorResponse({ sqlState, message: text, details }: PgError): Buffer {
  const severity = details.fatal ? 'FATAL' : 'ERROR'
  const fields = { S: severity, V: severity, C: sqlState, M: text, P: details.position, R: details.routine }
  return message('E', (writer) => {
    for (const [type, value] of Object.entries(fields)) if (value !== undefined) cString(writer, type + value)
    writer.addCString('')
  })
}
