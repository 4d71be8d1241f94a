import { randomUUID } from 'node:crypto'
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http'
import { unescape } from 'node:querystring'
import { notSupported, SqlError } from '../../src/errors/index.js'
import type { Session, SessionOptions } from '../../src/session/index.js'
import { HttpError } from './http.js'

export type Flavor = 'presto' | 'trino'

const PREFIXES: Record<Flavor, string> = { trino: 'X-Trino-', presto: 'X-Presto-' }

/** What the headers of a statement say. The client keeps the session, and sends all of it each time. */
export interface Client {
  readonly flavor: Flavor
  /** How it reads types. Trino's clients up to version 350 still sent Presto's headers. */
  readonly typeFlavor: Flavor
  /** Without this it knows only timestamps in milliseconds. */
  readonly knowsPrecision: boolean
  readonly knowsTransactions: boolean
  readonly session: SessionOptions
}

export function clientOf(headers: IncomingHttpHeaders): Client {
  const read = (flavor: Flavor, name: string) =>
    headers[(PREFIXES[flavor] + name).toLowerCase()]?.toString() || undefined
  const flavor = read('trino', 'User') ? 'trino' : 'presto'
  const header = (name: string) => read(flavor, name)

  const user = header('User')
  if (!user) throw new HttpError(400, 'X-Presto-User or X-Trino-User must be set')
  const timeZone = header('Time-Zone')
  const settings = new Map(timeZone ? [['timezone', timeZone]] : [])
  for (const [name, value] of decodePairs(header('Session'))) settings.set(name.toLowerCase(), value)
  const capabilities = header('Client-Capabilities')
  const transaction = header('Transaction-Id')

  return {
    flavor,
    typeFlavor: capabilities ? 'trino' : flavor,
    knowsPrecision: capabilities?.includes('PARAMETRIC_DATETIME') ?? false,
    knowsTransactions: transaction !== undefined,
    session: {
      dialect: flavor,
      user,
      catalog: header('Catalog'),
      schema: header('Schema'),
      settings,
      prepared: new Map(decodePairs(header('Prepared-Statement'))),
      inTransaction: transaction !== undefined && transaction.toUpperCase() !== 'NONE',
    },
  }
}

/** Clients use the encoding of forms, in which a space is a plus. */
const decode = (text: string) => unescape(text.trim().replaceAll('+', ' '))
const encodePair = ([name, value]: [string, string]) => new URLSearchParams([[name, value]]).toString()

function decodePairs(header = ''): [string, string][] {
  const pairs = header.split(',').filter((pair) => pair.trim())
  return pairs.map((pair) => {
    const equals = pair.indexOf('=')
    if (equals < 0) throw new HttpError(400, `Expected name=value in a header, but found '${pair}'`)
    return [decode(pair.slice(0, equals)), decode(pair.slice(equals + 1))]
  })
}

/** Notes the state of a session. The function it returns gives the headers that tell the client what has changed. */
export function watchSession(session: Session, client: Client): () => OutgoingHttpHeaders {
  const { catalog, schema, transaction } = session
  const settings = new Map(session.settings)
  const prepared = new Map(session.prepared)

  return () => {
    const headers: OutgoingHttpHeaders = {}
    const set = (name: string, value: string | string[] | undefined) => {
      if (value?.length) headers[PREFIXES[client.flavor] + name] = value
    }
    if (session.catalog !== catalog || session.schema !== schema) {
      set('Set-Catalog', unencoded(session.catalog))
      set('Set-Schema', unencoded(session.schema))
    }
    set('Set-Session', changedPairs(settings, session.settings))
    set('Clear-Session', removedNames(settings, session.settings))
    set('Added-Prepare', changedPairs(prepared, session.prepared))
    set('Deallocated-Prepare', removedNames(prepared, session.prepared))
    if (transaction === 'idle' && session.transaction !== 'idle') {
      if (!client.knowsTransactions) throw new SqlError('INCOMPATIBLE_CLIENT', 'Client does not support transactions')
      set('Started-Transaction-Id', randomUUID())
    }
    if (transaction !== 'idle' && session.transaction === 'idle') set('Clear-Transaction-Id', 'true')
    return headers
  }
}

/** The protocol has no encoding for these names, and a header holds only Latin-1. */
function unencoded(name: string | undefined): string | undefined {
  if (name && /[^ -~\xa0-\xff]/.test(name)) throw notSupported(`Over HTTP, USE of a name such as '${name}'`)
  return name
}

function changedPairs(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  return [...after].filter(([name, value]) => before.get(name) !== value).map(encodePair)
}

function removedNames(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  return [...before.keys()].filter((name) => !after.has(name)).map(encodeURIComponent)
}
