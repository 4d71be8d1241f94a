import { isDeepStrictEqual } from 'node:util'
import type { DialectName } from '../../session/index.js'
import { parseStatements } from '../../sql/index.js'
import { readFile, type SltRecord } from './file.js'

/** Types and values as text, or a failure. */
export type Outcome =
  | { readonly types: readonly string[]; readonly rows: readonly (readonly string[])[] }
  | { readonly error: string; readonly message: string }

export type Client = (sql: string) => Promise<Outcome>

export interface Report {
  checked: number
  readonly failures: string[]
}

/** Goes on after a failure, so that one run shows them all. `connect` gives nothing for a dialect to leave out. */
export async function checkFile(
  file: string,
  connect: (dialect: DialectName) => Client | undefined,
  adapt: (record: SltRecord) => SltRecord | undefined = (record) => record,
): Promise<Report> {
  const report: Report = { checked: 0, failures: [] }
  for (const { dialect, records } of readFile(file)) {
    const client = connect(dialect)
    if (!client) continue
    for (const record of records.flatMap((record) => adapt(record) ?? [])) {
      const fault = faultIn(await client(record.sql), record, dialect)
      report.checked++
      if (fault) report.failures.push(`${file}:${record.line}\n${record.sql}\n${fault}`)
    }
  }
  return report
}

/** What is wrong with the outcome, if anything. A record with no `argument` takes any types, or any error. */
export function faultIn(outcome: Outcome, record: SltRecord, dialect: DialectName): string | undefined {
  const { kind, argument, sql, expected } = record
  if ('error' in outcome) {
    const isExpected = kind === 'error' && [outcome.error, ''].includes(argument)
    if (isExpected && expected.every((part) => outcome.message.includes(part))) return undefined
    const wanted = kind === 'error' ? [argument, ...expected] : ['success']
    return mismatch(wanted, [outcome.error, outcome.message])
  }
  const rows = outcome.rows.map((row) => row.map(printCell).join(' | ').trimEnd())
  if (kind === 'error') return mismatch([argument], ['success', ...rows])
  if (kind === 'statement') return undefined

  const types = outcome.types.join(', ')
  if (argument && argument.replaceAll(' ', '') !== types.replaceAll(' ', '')) return mismatch([argument], [types])
  const arrange = (lines: readonly string[]) => (isOrdered(sql, dialect) ? lines : lines.toSorted())
  return isDeepStrictEqual(arrange(rows), arrange(expected)) ? undefined : mismatch(expected, rows)
}

const printCell = (text: string): string => (text === '' ? '(empty)' : text.replaceAll('\n', '\\n'))

function isOrdered(sql: string, dialect: DialectName): boolean {
  const { statement } = parseStatements(sql, { postgres: dialect === 'postgres' }).at(-1)!
  return statement.kind !== 'query' || statement.orderBy.length > 0
}

function mismatch(expected: readonly string[], actual: readonly string[]): string {
  const indent = (lines: readonly string[]) => lines.map((line) => `\n    ${line}`).join('') || ' no rows'
  return `  expected:${indent(expected)}\n  but got:${indent(actual)}`
}
