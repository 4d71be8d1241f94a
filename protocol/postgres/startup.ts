import type { SessionOptions } from '../../src/session/index.js'
import { ENCRYPTION_REFUSED, negotiateProtocolVersion } from './backend.js'
import { PgError, protocolViolation } from './errors.js'
import { Body } from './frontend.js'
import type { Wire } from './wire.js'

const PROTOCOL_3_0 = 3 << 16
const CANCEL_REQUEST = 80877102
const SSL_REQUEST = 80877103
const GSS_REQUEST = 80877104

export type Opening =
  | { readonly kind: 'cancel'; readonly processId: number; readonly secret: number }
  | { readonly kind: 'session'; readonly options: SessionOptions & { readonly catalog: string } }

/** Reads until the client has said what it came for. */
export async function readOpening(wire: Wire): Promise<Opening> {
  const encryptions = new Set([SSL_REQUEST, GSS_REQUEST])
  for (;;) {
    const body = new Body(await wire.readStartup())
    const version = body.int32()
    if (version === CANCEL_REQUEST) return { kind: 'cancel', processId: body.int32(), secret: body.int32() }
    if (!encryptions.delete(version)) return readSession(wire, version, body)
    wire.send(ENCRYPTION_REFUSED)
    await wire.flush()
  }
}

function readSession(wire: Wire, version: number, body: Body): Opening {
  if (version >> 16 !== 3) {
    throw new PgError(
      '0A000',
      `unsupported frontend protocol ${version >> 16}.${version & 0xffff}: server supports 3.0`,
    )
  }
  const pairs: [string, string][] = []
  for (let name = body.string(); name; name = body.string()) pairs.push([name, body.string()])
  body.end()

  const isExtension = (name: string) => name.startsWith('_pq_.')
  const extensions = pairs.map(([name]) => name).filter(isExtension)
  if (version !== PROTOCOL_3_0 || extensions.length > 0) wire.send(negotiateProtocolVersion(PROTOCOL_3_0, extensions))

  const { user, database, options, replication, ...named } = Object.fromEntries(pairs)
  if (!user) throw new PgError('28000', 'no PostgreSQL user name specified in startup packet')
  if (replication && !/^(false|off|no|0)$/i.test(replication))
    throw new PgError('0A000', 'Replication is not supported')
  const given = [...settingsOfOptions(options ?? ''), ...Object.entries(named).filter(([name]) => !isExtension(name))]
  const settings = new Map(given.map(([name, value]) => [name.toLowerCase(), value]))
  return { kind: 'session', options: { dialect: 'postgres', user, catalog: database || user, settings } }
}

/** A command line of `-c name=value` and `--name=value`, in which a backslash escapes the next character. */
function settingsOfOptions(options: string): [string, string][] {
  const words = (options.match(/(?:\\.|\S)+/gs) ?? []).map((word) => word.replace(/\\(.)/gs, '$1'))
  const settings: [string, string][] = []
  while (words.length > 0) {
    const option = words.splice(0, words[0] === '-c' ? 2 : 1).join('')
    const [, name, value] = /^-[c-]([^=]+)=(.*)$/s.exec(option) ?? []
    if (!name) throw protocolViolation(`invalid command-line argument for server process: ${option}`)
    settings.push([name.replaceAll('-', '_'), value])
  }
  return settings
}
