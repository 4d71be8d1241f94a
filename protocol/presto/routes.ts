import type { IncomingMessage } from 'node:http'
import type { Engine } from '../../src/session/index.js'
import { canceled } from '../listener.js'
import { MAX_STATEMENT_BYTES } from '../statement-size.js'
import { clientOf } from './client.js'
import { HttpError, NO_CONTENT, objectReply, readBody, type Reply } from './http.js'
import type { Queries } from './queries.js'
import type { Query } from './query.js'
import { checkedOrigin } from './same-origin.js'

interface Call {
  readonly request: IncomingMessage
  readonly origin: string
  /** The named groups of the route's path. */
  readonly path: Readonly<Record<string, string>>
}

type Route = readonly [path: RegExp, methods: Readonly<Record<string, (call: Call) => Reply | Promise<Reply>>>]

export function router(engine: Engine, queries: Queries): (request: IncomingMessage) => Reply | Promise<Reply> {
  const routes = routesOf(engine, queries)
  return (request) => {
    const origin = checkedOrigin(request.headers)
    const [path] = (request.url ?? '').split('?')
    for (const [pattern, methods] of routes) {
      const match = pattern.exec(path)
      if (!match) continue
      const handle = methods[request.method ?? '']
      return handle?.({ request, origin, path: match.groups ?? {} }) ?? notAllowed(Object.keys(methods))
    }
    throw new HttpError(404, 'Not found. Statements go to POST /v1/statement')
  }
}

const notAllowed = (methods: string[]): Reply => ({ status: 405, headers: { Allow: methods.join(', ') } })

function routesOf(engine: Engine, queries: Queries): Route[] {
  async function submit({ request, origin }: Call): Promise<Reply> {
    const client = clientOf(request.headers)
    const sql = await readBody(request, MAX_STATEMENT_BYTES)
    if (!sql) throw new HttpError(400, 'SQL statement is empty')
    return queries.start(sql, client).receipt(origin)
  }

  function named({ path }: Call): Query {
    const query = queries.get(path.id)
    if (!query) throw new HttpError(404, 'Query not found')
    return query
  }

  function polled(call: Call): Query {
    const query = named(call)
    if (query.secret !== call.path.secret) throw new HttpError(404, 'Query not found')
    queries.touch(query)
    return query
  }

  function heartbeat(call: Call): Reply {
    polled(call)
    return { status: 200 }
  }

  function cancel(query: Query | undefined): Reply {
    query?.cancel(canceled())
    return NO_CONTENT
  }

  function serverInfo(): Reply {
    return objectReply({
      nodeVersion: { version: engine.version },
      environment: 'lakewire',
      coordinator: true,
      starting: false,
      uptime: `${process.uptime().toFixed(2)}s`,
    })
  }

  return [
    [/^\/v1\/statement\/?$/, { POST: submit }],
    [
      /^\/v1\/statement\/executing\/(?<id>\w+)\/(?<secret>\w+)\/(?<token>\d+)$/,
      {
        GET: (call) => polled(call).page(Number(call.path.token), call.origin),
        HEAD: heartbeat,
        DELETE: (call) => cancel(polled(call)),
      },
    ],
    [
      /^\/v1\/query\/(?<id>\w+)$/,
      { GET: (call) => objectReply(named(call).info()), DELETE: ({ path }) => cancel(queries.get(path.id)) },
    ],
    [/^\/v1\/info\/?$/, { GET: serverInfo }],
  ]
}
