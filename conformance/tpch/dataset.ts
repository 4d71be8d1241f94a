import { readFileSync } from 'node:fs'
import path from 'node:path'
import { datasetOf, queryNames } from '../datasets/dataset.js'
import { trinoHome } from '../peers/coordinators.js'
import { scratchFolder } from '../peers/folders.js'
import { systemProgram } from '../peers/install.js'
import { run } from '../peers/processes.js'

export const TPCH_QUERIES = queryNames(22)

export const tpchDataset = (scale: number) => datasetOf({ catalog: 'tpch', readQueries }, scale)

/** The 22 queries by name, out of the data generator that Trino ships. */
async function readQueries(): Promise<Map<string, string>> {
  const jar = path.join(await trinoHome(), 'plugin', 'tpch', 'tpch-1.2.jar')
  const [folder, entry] = [scratchFolder('queries'), 'io/trino/tpch/queries']
  await run(await systemProgram('jar'), ['xf', jar, entry], { cwd: folder })
  const read = (name: string) => readFileSync(path.join(folder, entry, `${name}.sql`), 'utf8')
  return new Map(TPCH_QUERIES.map((name) => [name, asOneStatement(read(name))]))
}

/** Q15 comes as a view and a query; the specification allows a WITH clause in the view's place. */
function asOneStatement(script: string): string {
  return script
    .replace(/^--.*\n/, '')
    .replace(/^CREATE OR REPLACE VIEW (\w+) AS([^;]+);/, 'WITH $1 AS ($2)')
    .replace(/;?\s*$/, '')
}
