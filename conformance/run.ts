import { config } from 'chai'
import { Command, Option } from 'commander'
import Mocha from 'mocha'
import { readdirSync } from 'node:fs'
import path from 'node:path'

const { quick, grep } = new Command('npm run conformance --')
  .description('Runs real clients and peers against the server, installing what is missing.')
  .addOption(new Option('--quick', 'leave out the suites tagged @long').conflicts('grep'))
  .option('--grep <pattern>', 'run only the tests whose full title matches')
  .parse()
  .opts<{ quick?: true; grep?: string }>()

process.setSourceMapsEnabled(true)
config.truncateThreshold = 1000

// Any test may be the first to need a peer, and then waits for its download.
const mocha = new Mocha({ timeout: 900_000, slow: 10_000, forbidOnly: true, forbidPending: true, failZero: true })
if (quick) mocha.fgrep('@long').invert()
if (grep) mocha.grep(new RegExp(grep))

const suites = path.join(import.meta.dirname, 'suites')
for (const file of readdirSync(suites)) if (file.endsWith('.js')) mocha.addFile(path.join(suites, file))
await mocha.loadFilesAsync()
// Exiting also ends any peer that a failed test left running.
mocha.run((failures) => process.stdout.write('', () => process.exit(failures ? 1 : 0)))
