import { createServer } from 'node:http'
import type { Engine } from '../../src/session/index.js'
import { bind, failureOf, type Listener, type ListenOptions } from '../listener.js'
import { errorReply, HttpError, send } from './http.js'
import { CLIENT_TIMEOUT_MILLIS, Queries } from './queries.js'
import { router } from './routes.js'

/** Prepared statements travel in headers, all of them with every request. */
const MAX_HEADER_BYTES = 4 << 20

/** Serves the HTTP protocol of Presto and Trino. */
export async function listen(engine: Engine, options: ListenOptions): Promise<Listener> {
  const queries = new Queries(engine, options.log)
  const route = router(engine, queries)
  // Clients pool connections for minutes, and one that we close just as it is reused fails a statement.
  const settings = { maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: 2 * CLIENT_TIMEOUT_MILLIS }
  const server = createServer(settings, async (request, response) => {
    try {
      send(response, await route(request))
    } catch (thrown) {
      const error = thrown instanceof HttpError ? thrown : new HttpError(500, failureOf(thrown, options.log).message)
      send(response, errorReply(error))
    }
  })
  return bind(server, options, () => {
    queries.close()
    server.closeAllConnections()
  })
}
