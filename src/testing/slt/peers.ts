import pg from 'pg'
import { resolveType } from '../../analyzer/index.js'
import { parseType } from '../../sql/index.js'
import { DOUBLE, REAL, typeName, type Type } from '../../types/index.js'
import { formatValue, parseValue } from '../../values/index.js'
import type { Client } from './check.js'

const HOST = '127.0.0.1'
const TIMEOUT_MILLIS = 60_000

interface Page {
  readonly nextUri?: string
  readonly columns?: readonly { readonly type: string }[]
  readonly data?: readonly (readonly unknown[])[]
  readonly error?: { readonly errorName: string; readonly message: string }
}

/** A session on a real Presto or Trino, which a client keeps in the headers that it sends. */
export function httpPeer(flavor: 'presto' | 'trino', port: number, place: Readonly<Record<string, string>>): Client {
  const fixed = { user: 'tester', 'time-zone': 'UTC', 'transaction-id': 'NONE' }
  const precision = flavor === 'trino' && { 'client-capabilities': 'PARAMETRIC_DATETIME' }
  const state = new Map<string, string>(Object.entries({ ...fixed, ...precision, ...place }))

  const remember = (headers: Headers) => {
    const said = (name: string) => headers.get(`x-${flavor}-${name}`)
    const update = (name: string, value: string | null) => value && state.set(name, value)
    const updateList = (name: string, added: string | null, removed: string | null) => {
      const gone = [added?.split('=')[0], removed]
      const kept = (state.get(name)?.split(',') ?? []).filter((pair) => !gone.includes(pair.split('=')[0]))
      state.set(name, [...kept, added].filter(Boolean).join(','))
    }
    update('catalog', said('set-catalog'))
    update('schema', said('set-schema'))
    update('transaction-id', said('clear-transaction-id') ? 'NONE' : said('started-transaction-id'))
    updateList('session', said('set-session'), said('clear-session'))
    updateList('prepared-statement', said('added-prepare'), said('deallocated-prepare'))
  }

  return async (sql) => {
    const headers = [...state].filter(([, value]) => value).map(([name, value]) => [`x-${flavor}-${name}`, value])
    const signal = AbortSignal.timeout(TIMEOUT_MILLIS)
    const rows: (readonly unknown[])[] = []
    let types: Type[] = []
    for (let path: string | undefined = '/v1/statement', body: string | undefined = sql; path; body = undefined) {
      const response = await fetch(`http://${HOST}:${port}${path}`, {
        method: body ? 'POST' : 'GET',
        body,
        headers,
        signal,
      })
      if (!response.ok) throw new Error(`HTTP ${response.status} from port ${port}`)
      remember(response.headers)
      const page = JSON.parse(quoteLongIntegers(await response.text())) as Page
      if (page.error) return { error: page.error.errorName, message: page.error.message }
      types = page.columns?.map(({ type }) => resolveType(parseType(type), flavor)) ?? types
      rows.push(...(page.data ?? []))
      path = page.nextUri?.slice(new URL(page.nextUri).origin.length)
    }
    return { types: types.map(typeName), rows: rows.map((row) => row.map((value, i) => printJson(types[i], value))) }
  }
}

/** `JSON.parse` would round them. Strings are matched only so as to step over them. */
function quoteLongIntegers(json: string): string {
  return json.replace(/"(?:\\.|[^"\\])*"|(?<=[[,:])(-?\d{16,})(?=[\]},])/g, (all, digits) =>
    digits ? `"${all}"` : all,
  )
}

function printJson(type: Type, value: unknown): string {
  if (value === null) return 'NULL'
  const parts = value as readonly unknown[]
  switch (type.kind) {
    case 'real':
    case 'double':
      return formatValue(type, type.kind === 'real' ? Math.fround(Number(value)) : Number(value))
    case 'varbinary':
    case 'HyperLogLog':
      return formatValue(type, Buffer.from(value as string, 'base64'))
    case 'time with time zone':
      // Presto names the zone, where Trino writes its offset.
      return formatValue(type, parseValue(type, value as string))
    case 'array':
      return `[${parts.map((element) => printJson(type.element, element)).join(', ')}]`
    case 'row':
      return `{${type.fields.map((field, i) => printJson(field.type, parts[i])).join(', ')}}`
    case 'map': {
      const entries = Object.entries(value as object)
      return `{${entries.map(([k, v]) => `${printJson(type.key, k)}=${printJson(type.value, v)}`).join(', ')}}`
    }
    default:
      return String(value)
  }
}

const { BOOL, FLOAT4, FLOAT8 } = pg.types.builtins

/** Where Postgres's text differs from Presto's. */
const PRINTERS = new Map<number, (text: string) => string>([
  [BOOL, (text) => String(text === 't')],
  [FLOAT4, (text) => printJson(REAL, text)],
  [FLOAT8, (text) => printJson(DOUBLE, text)],
])

/** A session on a real PostgreSQL, as the user that `PGUSER` names. It connects on its first statement. */
export function postgresPeer(port: number, onOpen: (connection: pg.Client) => void): Client {
  const types = { getTypeParser: (oid: number) => PRINTERS.get(oid) ?? String }
  const connection = new pg.Client({ host: HOST, port, types, options: '-c search_path=test -c TimeZone=UTC' })
  let connected: Promise<unknown> | undefined
  return async (text) => {
    await (connected ??= connection.connect().then(() => onOpen(connection)))
    try {
      const { rows } = [await connection.query<(string | null)[]>({ text, rowMode: 'array' })].flat().at(-1)!
      return { types: [], rows: rows.map((row) => row.map((value) => value ?? 'NULL')) }
    } catch (error) {
      if (error instanceof pg.DatabaseError) return { error: `${error.code}`, message: error.message }
      throw error
    }
  }
}
