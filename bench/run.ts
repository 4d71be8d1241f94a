import { Command, InvalidArgumentError, Option } from 'commander'
import { readdirSync } from 'node:fs'
import path from 'node:path'
import { type Engine, ENGINE_NAMES, type EngineName, startEngine } from './engines.js'
import { measure, type Schedule } from './measure.js'
import { report } from './report.js'
import type { Suite, Workload } from './workload.js'

const SUITES = readdirSync(path.join(import.meta.dirname, 'suites'))
  .filter((file) => file.endsWith('.js'))
  .map((file) => path.basename(file, '.js'))

const DEFAULTS = { engines: ENGINE_NAMES, warmups: 6, rounds: 5 }

interface Options extends Partial<Schedule> {
  readonly suites: readonly string[]
  readonly engines?: readonly EngineName[]
  readonly queries?: readonly string[]
  readonly scale: number
}

const atLeast = (minimum: number) => (text: string) => {
  if (!(Number(text) >= minimum)) throw new InvalidArgumentError(`It must be a number from ${minimum} up.`)
  return Number(text)
}

const command = new Command('npm run bench --')
  .description('Times Lakewire with its cache off (cold) and on (warm) against Trino and DuckDB.')
  .addOption(new Option('--suites <names...>', 'the suites to run').choices(SUITES).default(SUITES, 'all'))
  .addOption(new Option('--engines <names...>', "the engines to run (default: the suite's)").choices(ENGINE_NAMES))
  .option('--queries <names...>', 'the queries to run, such as q1 q6 (default: all)')
  .option('--scale <factor>', 'the size of the data', atLeast(0.01), 1)
  .option('--warmups <count>', "rounds before the timing starts (default: the suite's)", atLeast(0))
  .option('--rounds <count>', "timed rounds (default: the suite's)", atLeast(1))
const options = command.parse().opts<Options>()

async function benchmark(workload: Workload): Promise<string> {
  const settings = { ...DEFAULTS, ...workload.defaults, ...options }
  const all = workload.dataset.queries
  const names = options.queries ?? Object.keys(all)
  const queries = new Map(names.map((name) => [name, all[name] ?? command.error(`error: there is no query ${name}`)]))
  const engines = new Map<EngineName, Engine>()
  try {
    for (const name of new Set(settings.engines)) engines.set(name, await startEngine[name](workload.dataset))
    return report(workload, engines, await measure(engines, queries, settings))
  } finally {
    for (const engine of engines.values()) await engine.stop()
  }
}

for (const name of options.suites) {
  const { suite } = (await import(`./suites/${name}.js`)) as { suite: Suite }
  console.log(await benchmark(await suite(options.scale)))
}
