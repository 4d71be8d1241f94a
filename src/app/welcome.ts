import { isIPv6 } from 'node:net'
import { formatSize } from './arguments.js'
import type { Config } from './config.js'
import type { Server } from './server.js'
import { VERSION } from './version.js'

/** What the server prints once it takes queries. */
export function welcome(config: Config, { httpPort, pgPort, catalogNames }: Server): string {
  const { host, threads, memory, dataDir } = config
  const address = isIPv6(host) ? `[${host}]` : host
  const psql = `psql -h ${host} -p ${pgPort} -d lake`
  const demo = `
demo.names holds synthetic data: made-up yearly counts of first names. Try:
  ${psql} -c 'SELECT name, sum(births) FROM demo.names GROUP BY 1 ORDER BY 2 DESC LIMIT 5'
`
  return `Lakewire ${VERSION} is ready, with ${threads} ${threads === 1 ? 'thread' : 'threads'} and ${formatSize(memory)} of memory.

  Data      ${dataDir}
  Catalogs  ${catalogNames.join(', ')}

Connect with any user name and no password:
  psql      ${psql}
  JDBC      jdbc:postgresql://${address}:${pgPort}/lake
            jdbc:presto://${address}:${httpPort}/lake/default
            jdbc:trino://${address}:${httpPort}/lake/default
  DBeaver   New Database Connection > Trino or PrestoDB, with host ${host} and port ${httpPort}
${config.demo ? demo : ''}
Press Ctrl-C to stop.`
}
