import { Command, InvalidArgumentError, Option } from 'commander'
import { type Engine, ENGINE_NAMES, type EngineName, startEngine } from './engines.js'
import { measure, type Schedule } from './measure.js'
import { report } from './report.js'
import { tpch } from './suites/tpch.js'
import type { Suite, Workload } from './workload.js'

const SUITES: Record<string, Suite> = { tpch }

interface Options extends Schedule {
  readonly suites: readonly string[]
  readonly engines: readonly EngineName[]
  readonly queries?: readonly string[]
  readonly scale: number
}

const atLeast = (minimum: number) => (text: string) => {
  if (!(Number(text) >= minimum)) throw new InvalidArgumentError(`It must be a number from ${minimum} up.`)
  return Number(text)
}

const someOf = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices).default(choices, 'all')

const command = new Command('npm run bench --')
  .description('Times Lakewire with its cache off (cold) and on (warm) against Trino and DuckDB.')
  .addOption(someOf('--suites <names...>', 'the suites to run', Object.keys(SUITES)))
  .addOption(someOf('--engines <names...>', 'the engines to run', ENGINE_NAMES))
  .option('--queries <names...>', 'the queries to run, such as q1 q6 (default: all)')
  .option('--scale <factor>', 'the size of the data', atLeast(0.01), 1)
  .option('--warmups <count>', 'rounds before the timing starts', atLeast(0), 6)
  .option('--rounds <count>', 'timed rounds', atLeast(1), 5)
const options = command.parse().opts<Options>()

async function benchmark(workload: Workload): Promise<string> {
  const all = workload.dataset.queries
  const names = options.queries ?? Object.keys(all)
  const queries = new Map(names.map((name) => [name, all[name] ?? command.error(`error: there is no query ${name}`)]))
  const engines = new Map<EngineName, Engine>()
  try {
    for (const name of new Set(options.engines)) engines.set(name, await startEngine[name](workload.dataset))
    return report(workload, engines, await measure(engines, queries, options))
  } finally {
    for (const engine of engines.values()) await engine.stop()
  }
}

for (const suite of options.suites) console.log(await benchmark(await SUITES[suite](options.scale)))
