import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { DialectName } from '../../session/index.js'

/** The files stay among the sources, while this module runs from `dist/src/testing/slt`. */
const ROOT = fileURLToPath(new URL('../../../../', import.meta.url))
const FOLDERS = ['src', 'protocol', 'connectors']

export interface SltRecord {
  readonly line: number
  readonly kind: 'query' | 'statement' | 'error'
  /** The rest of the first line: a query's types, or an error's name. */
  readonly argument: string
  readonly sql: string
  /** The lines after `----`. */
  readonly expected: readonly string[]
  /** Whether a real server is known to answer otherwise. */
  readonly differs: boolean
}

/** The records that share a session. */
export interface Section {
  readonly dialect: DialectName
  readonly records: SltRecord[]
}

/** As paths from the root of the repository. */
export function findFiles(): string[] {
  return FOLDERS.flatMap((folder) => {
    const names = fs.readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    return names.filter((name) => name.endsWith('.slt')).map((name) => path.join(folder, name))
  }).sort()
}

export const readFile = (file: string): Section[] => parseFile(fs.readFileSync(path.resolve(ROOT, file), 'utf8'), file)

export function parseFile(text: string, file: string): Section[] {
  const sections: Section[] = [{ dialect: 'trino', records: [] }]
  const lines = text.split('\n').map((line) => line.trimEnd())
  let differs = false
  for (let at = 0; at < lines.length;) {
    const line = at + 1
    const [kind, ...words] = lines[at++].split(' ')
    const argument = words.join(' ')
    if (lines[line - 1] === '' || kind.startsWith('#')) continue

    if (kind === 'differs' && argument) differs = true
    else if (kind === 'dialect' && isDialect(argument)) sections.push({ dialect: argument, records: [] })
    else if (kind === 'statement' ? !argument : (kind === 'query' || kind === 'error') && argument) {
      const body: string[] = []
      while (lines[at]) body.push(lines[at++])
      const divider = body.includes('----') ? body.indexOf('----') : body.length
      const [sql, expected] = [body.slice(0, divider).join('\n'), body.slice(divider + 1)]
      sections.at(-1)!.records.push({ line, kind: kind as SltRecord['kind'], argument, sql, expected, differs })
      differs = false
    } else throw new Error(`${file}:${line}: expected query <types>, statement, error <name>, dialect or differs`)
  }
  return sections
}

const isDialect = (name: string): name is DialectName => ['presto', 'trino', 'postgres'].includes(name)
