// The Presto HTTP protocol, as little of it as it takes to run a statement.
import { HOST } from '../peers/processes.js'

const QUERY_TIMEOUT_MS = 900_000

export interface HttpSession {
  readonly flavor: 'presto' | 'trino'
  readonly port: number
  readonly catalog?: string
  readonly schema?: string
  /** Session properties, as `name=value,name=value`. */
  readonly session?: string
}

export interface Column {
  readonly name: string
  readonly type: string
}

export type Row = readonly unknown[]

export interface Answer {
  readonly columns: readonly Column[]
  readonly rows: readonly Row[]
}

interface Page {
  readonly nextUri?: string
  readonly columns?: readonly Column[]
  readonly data?: readonly Row[]
  readonly error?: { readonly errorName: string; readonly message: string }
}

/** The server's refusal of a statement, as opposed to a failure to talk to it. */
export class QueryError extends Error {}

export async function query({ flavor, port, catalog, schema, session }: HttpSession, sql: string): Promise<Answer> {
  const origin = `http://${HOST}:${port}`
  const signal = AbortSignal.timeout(QUERY_TIMEOUT_MS)
  // Compression only costs time on loopback.
  const headers = new Headers({ 'accept-encoding': 'identity' })
  for (const [name, value] of Object.entries({ user: 'tester', 'time-zone': 'UTC', catalog, schema, session })) {
    if (value) headers.set(`x-${flavor}-${name}`, value)
  }

  let response = await fetch(`${origin}/v1/statement`, { method: 'POST', body: sql, headers, signal })
  let columns: readonly Column[] = []
  const pages: (readonly Row[])[] = []
  for (;;) {
    if (!response.ok) throw new Error(`HTTP ${response.status}: ${await response.text()}`)
    const page = (await response.json()) as Page
    if (page.error) throw new QueryError(`${page.error.errorName}: ${page.error.message}`)
    columns = page.columns ?? columns
    pages.push(page.data ?? [])
    if (!page.nextUri) return { columns: columns.map(({ name, type }) => ({ name, type })), rows: pages.flat() }
    if (new URL(page.nextUri).origin !== origin) throw new Error(`nextUri leaves ${origin}: ${page.nextUri}`)
    response = await fetch(page.nextUri, { headers, signal })
  }
}
