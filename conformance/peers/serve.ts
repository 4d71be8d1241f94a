// Keeps a reference server running, to see what it answers or to record case files from it.
import { startPresto, startTrino } from './coordinators.js'
import { HOST } from './processes.js'

const [name, port] = process.argv.slice(2)
if ((name !== 'trino' && name !== 'presto') || !Number(port)) {
  console.error('usage: serve.js trino|presto PORT')
  process.exit(2)
}
await (name === 'trino' ? startTrino : startPresto)({ port: Number(port) })
console.log(`${name} is on ${HOST}:${port} until this process is interrupted`)
