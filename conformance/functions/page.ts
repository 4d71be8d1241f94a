// Writes docs/functions.md: what SHOW FUNCTIONS lists here, beside what it lists on Trino and on Presto.
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { query, type HttpSession } from '../clients/http.js'
import { startPresto, startTrino } from '../peers/coordinators.js'
import { CHECKOUT } from '../peers/folders.js'
import { startLakewire } from '../peers/lakewire.js'

interface Listed {
  readonly kinds: Set<string>
  readonly descriptions: Set<string>
}

async function functionsOf(session: HttpSession): Promise<Map<string, Listed>> {
  const functions = new Map<string, Listed>()
  for (const [name, , , kind, , description] of (await query(session, 'SHOW FUNCTIONS')).rows) {
    const listed = functions.get(String(name).toLowerCase()) ?? { kinds: new Set(), descriptions: new Set() }
    listed.kinds.add(String(kind))
    listed.descriptions.add(String(description))
    functions.set(String(name).toLowerCase(), listed)
  }
  return new Map([...functions].sort(([a], [b]) => (a < b ? -1 : 1)))
}

async function listedBy(flavor: 'trino' | 'presto', start: typeof startTrino): Promise<Map<string, Listed>> {
  const server = await start({ heap: '1G' })
  return functionsOf({ flavor, port: server.port }).finally(server.stop)
}

const trino = await listedBy('trino', startTrino)
const presto = await listedBy('presto', startPresto)
const lakewire = await startLakewire()
const ours = await functionsOf({ flavor: 'trino', port: lakewire.httpPort }).finally(lakewire.stop)

const missing = (peer: Map<string, Listed>) => [...peer.keys()].filter((name) => !ours.has(name))
const share = (peer: Map<string, Listed>) => `${peer.size - missing(peer).length} of the ${peer.size}`
const names = (list: readonly string[]) =>
  (list.map((name) => `\`${name}\``).join(', ') || 'None').replace(/(.{1,120})(?: |$)/g, '$1\n')

const rows = [...ours].map(([name, { kinds, descriptions }]) => {
  const peers = [trino.has(name) && 'Trino', presto.has(name) && 'Presto'].filter(Boolean).join(', ')
  return `| \`${name}\` | ${[...kinds].join(', ')} | ${peers} | ${[...descriptions].join(' ').replaceAll('|', '\\|')} |`
})

const page = `# Functions

\`npm run functions\` generates this page from \`SHOW FUNCTIONS\` on Lakewire, Trino 434 and Presto 0.284. It compares
names; \`SHOW FUNCTIONS LIKE 'name'\` gives a function's signatures. Trino runs without its plugins, so it lists no
geospatial functions.

Lakewire has ${share(trino)} functions that Trino lists, and ${share(presto)} that Presto lists.

## Missing

In both:

${names(missing(trino).filter((name) => presto.has(name)))}
Only in Trino:

${names(missing(trino).filter((name) => !presto.has(name)))}
Only in Presto:

${names(missing(presto).filter((name) => !trino.has(name)))}
## Present

| Function | Kind | Also in | Does |
| --- | --- | --- | --- |
${rows.join('\n')}
`
writeFileSync(path.join(CHECKOUT, 'docs', 'functions.md'), page)
