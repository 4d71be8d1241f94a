import { refusedValue } from './setting.js'

const ENTRY = /\s*(?:"((?:[^"]|"")*)"|([^\s",]+))\s*(?:,|$)/gy

/** Entries that clients put first as a matter of course, and that never hold a lake's tables. */
const PASSED_OVER = ['', '$user', 'pg_catalog', 'pg_temp']

export function searchPathOf(schemas: readonly string[]): string {
  const needsQuotes = (schema: string) => schema === 'default' || !/^[a-z_][a-z\d_]*$/.test(schema)
  return schemas.map((schema) => (needsQuotes(schema) ? `"${schema.replaceAll('"', '""')}"` : schema)).join(', ')
}

export function firstSchemaOf(searchPath: string): string | undefined {
  const entries = [...searchPath.matchAll(ENTRY)]
  if (entries.map(([text]) => text).join('') !== searchPath) {
    throw refusedValue('search_path', searchPath, 'a list of schemas')
  }
  const schemas = entries.map(([, quoted, bare]) => (bare ?? quoted.replaceAll('""', '"')).toLowerCase())
  return schemas.find((schema) => !PASSED_OVER.includes(schema))
}
