import type { IncomingHttpHeaders } from 'node:http'
import { HttpError } from './http.js'

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?$/i

/**
 * The origin by which the client reached us, provided that no foreign web page is behind the request. Such a page
 * either sends its own `Origin`, or has pointed its own name at this machine and so sends that as `Host`. Any port
 * will do, since a tunnel changes it.
 */
export function checkedOrigin({ host = '', origin }: IncomingHttpHeaders): string {
  if (!LOOPBACK_HOST.test(host)) {
    throw new HttpError(403, `Host '${host}' is refused: connect to localhost or a loopback address`)
  }
  const own = `http://${host.toLowerCase()}`
  if (origin !== undefined && origin !== own) throw new HttpError(403, `Origin '${origin}' is refused`)
  return own
}
