import { analyzeConstant, type AnalyzerContext, type Parameter, type TableName } from '../analyzer/index.js'
import { SqlError } from '../errors/index.js'
import { evaluate, type Profile, type Progress } from '../executor/index.js'
import { ColumnFactory, optimize, type Query } from '../planner/index.js'
import { literal, type Catalog, type Encoding, type Literal, type ResultPage, type Table } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { pgCatalogNotSupported, schemaNotFound } from './errors.js'
import type { Services } from './services.js'
import { POSTGRES_VERSION } from './settings/postgres.js'
import type { SessionState } from './state.js'

/** One statement's view of the server, in which the clock stands still and each table is fetched once. */
export class StatementContext {
  readonly columns = new ColumnFactory()
  readonly progress: Progress = { totalParts: 0, completedParts: 0, scannedRows: 0, spilledBytes: 0 }
  readonly #startTime = Date.now()
  readonly #tables = new Map<string, Promise<Table>>()
  readonly #names = new Map<Table, TableName>()

  constructor(
    readonly services: Services,
    readonly state: SessionState,
    readonly signal: AbortSignal = new AbortController().signal,
  ) {}

  catalog(name: string): Catalog {
    const catalog = this.services.catalogs.get(name)
    if (!catalog) throw new SqlError('CATALOG_NOT_FOUND', `Catalog '${name}' does not exist`)
    return catalog
  }

  table(name: TableName): Promise<Table> {
    const key = JSON.stringify([name.catalog, name.schema, name.table])
    const table = this.#tables.get(key) ?? this.#fetchTable(name)
    this.#tables.set(key, table)
    return table
  }

  nameOf(table: Table): TableName | undefined {
    return this.#names.get(table)
  }

  async #fetchTable({ catalog: catalogName, schema, table: name }: TableName): Promise<Table> {
    const catalog = this.catalog(catalogName)
    const table = await catalog.getTable(schema, name)
    if (table) {
      this.#names.set(table, { catalog: catalogName, schema, table: name })
      return table
    }
    // Postgres finds the tables of pg_catalog without their schema's name.
    if (schema === 'pg_catalog' || (this.state.isPostgres && name.startsWith('pg_'))) throw pgCatalogNotSupported()
    if (!(await catalog.listSchemas()).includes(schema)) throw schemaNotFound(schema)
    throw new SqlError('TABLE_NOT_FOUND', `Table '${catalogName}.${schema}.${name}' does not exist`)
  }

  forAnalyzer(parameters: readonly Parameter[]): AnalyzerContext {
    const { dialect, user, catalog, schema, timeZone, isPostgres, settings } = this.state
    const { version } = this.services
    return {
      dialect,
      user,
      catalog,
      schema,
      timeZone,
      version: isPostgres ? `PostgreSQL ${POSTGRES_VERSION} (Lakewire ${version})` : version,
      startTime: this.#startTime,
      maxRecursionDepth: dialect === 'postgres' ? undefined : Number(settings.get('max_recursion_depth')),
      parameters,
      columns: this.columns,
      getTable: (name) => this.table(name),
    }
  }

  optimize(query: Query): Promise<Query> {
    const { columns, signal, state, services } = this
    const { onlyRequiredRules } = services
    return optimize(query, { columns, evaluate: (expr) => evaluate(expr, state.timeZone), signal, onlyRequiredRules })
  }

  run(query: Query, encoding: Encoding, profile?: Profile): AsyncGenerator<ResultPage, void> {
    const { signal, progress, state } = this
    return this.services.executor.run(query, { encoding, signal, progress, timeZone: state.timeZone, profile })
  }

  /** The value of an expression that reads no table. */
  constant(expression: ast.Expression, parameters: readonly Parameter[]): Literal {
    const expr = analyzeConstant(expression, this.forAnalyzer(parameters))
    return expr.kind === 'literal' ? expr : literal(expr.type, evaluate(expr, this.state.timeZone))
  }
}
