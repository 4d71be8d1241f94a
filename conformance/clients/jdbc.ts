import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { CHECKOUT, scratchFolder } from '../peers/folders.js'
import { mavenJar, systemProgram } from '../peers/install.js'
import { HOST, run } from '../peers/processes.js'
import type { TextRow } from './text.js'

/** Maven coordinates by the scheme of the driver's URLs. */
const DRIVERS = {
  postgresql: 'org.postgresql:postgresql:42.7.15',
  presto: 'com.facebook.presto:presto-jdbc:0.284',
  trino: 'io.trino:trino-jdbc:484',
}

export type Driver = keyof typeof DRIVERS

export type Parameter = `${'int' | 'long' | 'double' | 'decimal' | 'boolean' | 'date' | 'string'}:${string}`

/** Prepared steps with the same SQL share one statement. */
export type Step =
  | readonly [kind: 'plain', sql: string]
  | readonly [kind: 'prepared', sql: string, ...parameters: Parameter[]]
  | readonly [kind: 'fetched', sql: string, fetchSize: number]
  | readonly [kind: 'cancelled', sql: string, afterMs: number]

/** Either the first three or the last two. */
export interface StepResult {
  /** Names from `java.sql.JDBCType`. */
  readonly types?: readonly string[]
  readonly rows?: readonly TextRow[]
  readonly binary?: boolean
  readonly error?: string
  readonly sqlState?: string | null
}

let classFolder: Promise<string> | undefined

async function compile(): Promise<string> {
  const folder = scratchFolder('classes')
  const source = path.join(CHECKOUT, 'conformance', 'clients', 'JdbcSteps.java')
  await run(await systemProgram('javac'), ['-d', folder, source])
  return folder
}

/** Runs the steps in order on one connection, going on after errors. */
export async function jdbc(
  driver: Driver,
  port: number,
  catalog: string,
  steps: readonly Step[],
): Promise<StepResult[]> {
  const classPath = [await (classFolder ??= compile()), await mavenJar(DRIVERS[driver])].join(path.delimiter)
  const stepFile = path.join(scratchFolder('jdbc'), 'steps')
  writeFileSync(stepFile, steps.map((step) => step.join('\t').replaceAll('\n', ' ')).join('\n'))
  const options = ['-XX:TieredStopAtLevel=1', '-Duser.timezone=UTC', '-cp', classPath]
  const url = `jdbc:${driver}://${HOST}:${port}/${catalog}`
  const output = await run(await systemProgram('java'), [...options, 'JdbcSteps', url, stepFile])
  return output
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as StepResult)
}
