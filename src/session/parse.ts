import type { DialectName } from '../analyzer/index.js'
import { SqlError } from '../errors/index.js'
import { parseStatement, parseStatements } from '../sql/index.js'
import type { Statement } from './api.js'
import { pgCatalogNotSupported } from './errors.js'

export function parseSql(sql: string, dialect: DialectName, form: 'single' | 'script'): Statement[] {
  const options = { postgres: dialect === 'postgres' }
  try {
    const parsed = form === 'script' ? parseStatements(sql, options) : [parseStatement(sql, options)]
    return parsed.map(({ statement, ...rest }) => ({ ...rest, tree: statement }))
  } catch (error) {
    // Clients' catalog queries use syntax that we lack, and to blame that would hide the real reason.
    const readsPgCatalog = options.postgres && error instanceof SqlError && /\bpg_catalog\./i.test(sql)
    throw readsPgCatalog ? pgCatalogNotSupported() : error
  }
}
