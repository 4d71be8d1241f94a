import type * as Sdk from '@aws-sdk/client-glue'
import { SqlError } from '../../src/errors/index.js'
import type { Domain } from '../../src/spi/index.js'
import { glueExpression } from './glue-expression.js'
import {
  type Database,
  type HiveColumn,
  type Metastore,
  type PartitionRecord,
  schemaExists,
  schemaNotEmpty,
  schemaNotFound,
  type StorageDescriptor,
  tableExists,
  tableNotFound,
  type TableRecord,
} from './metastore.js'

const PARTITIONS_PER_PAGE = 1000

export interface GlueOptions {
  readonly catalog: string
  /** The AWS account whose Data Catalog it is, if not the caller's. */
  readonly catalogId?: string
  clientConfig(): Promise<Sdk.GlueClientConfig>
  /** An error's cause, in words that are free of secrets. */
  explain(error: unknown): string
}

/** What to answer or throw in place of Glue's exceptions, by their names. */
type Outcomes<T> = Partial<Record<`${'EntityNotFound' | 'AlreadyExists' | 'InvalidInput'}Exception`, () => T>>

/** The AWS Glue Data Catalog. */
export class GlueMetastore implements Metastore {
  private client?: Promise<Sdk.Glue>
  private readonly scope: { CatalogId?: string }

  constructor(private readonly options: GlueOptions) {
    this.scope = { CatalogId: options.catalogId }
  }

  listDatabases(): Promise<string[]> {
    return this.call('list schemas', (glue) =>
      collect(
        (NextToken) => glue.getDatabases({ ...this.scope, NextToken }),
        (page) => page.DatabaseList,
      ),
    )
  }

  getDatabase(name: string): Promise<Database | undefined> {
    return this.call<Database | undefined>(
      `read schema ${name}`,
      async (glue) => {
        const reply = await glue.getDatabase({ ...this.scope, Name: name })
        return { name, location: present(reply.Database).LocationUri || undefined }
      },
      { EntityNotFoundException: () => undefined },
    )
  }

  async createDatabase({ name, location }: Database): Promise<void> {
    await this.call(
      `create schema ${name}`,
      (glue) => glue.createDatabase({ ...this.scope, DatabaseInput: { Name: name, LocationUri: location } }),
      { AlreadyExistsException: raise(schemaExists(name)) },
    )
  }

  async dropDatabase(name: string): Promise<void> {
    // Glue would drop the tables along with it.
    if ((await this.listTables(name))?.length) throw schemaNotEmpty(name)
    await this.call(`drop schema ${name}`, (glue) => glue.deleteDatabase({ ...this.scope, Name: name }), {
      EntityNotFoundException: raise(schemaNotFound(name)),
    })
  }

  listTables(database: string): Promise<string[] | undefined> {
    return this.call<string[] | undefined>(
      `list the tables of ${database}`,
      (glue) =>
        collect(
          (NextToken) => glue.getTables({ ...this.scope, DatabaseName: database, NextToken }),
          (page) => page.TableList,
        ),
      { EntityNotFoundException: () => undefined },
    )
  }

  getTable(database: string, name: string): Promise<TableRecord | undefined> {
    return this.call<TableRecord | undefined>(
      `read table ${database}.${name}`,
      async (glue) => {
        const table = present((await glue.getTable({ ...this.scope, DatabaseName: database, Name: name })).Table)
        return {
          database,
          name,
          tableType: table.TableType ?? 'EXTERNAL_TABLE',
          storage: fromDescriptor(table.StorageDescriptor),
          partitionKeys: fromColumns(table.PartitionKeys),
          parameters: table.Parameters ?? {},
        }
      },
      { EntityNotFoundException: () => undefined },
    )
  }

  async createTable(table: TableRecord): Promise<void> {
    const { database, name } = table
    await this.call(
      `create table ${database}.${name}`,
      (glue) => glue.createTable({ ...this.scope, DatabaseName: database, TableInput: toTableInput(table) }),
      {
        EntityNotFoundException: raise(schemaNotFound(database)),
        AlreadyExistsException: raise(tableExists(database, name)),
      },
    )
  }

  async dropTable(database: string, name: string): Promise<void> {
    await this.call(
      `drop table ${database}.${name}`,
      (glue) => glue.deleteTable({ ...this.scope, DatabaseName: database, Name: name }),
      { EntityNotFoundException: raise(tableNotFound(database, name)) },
    )
  }

  async *listPartitions(table: TableRecord, domains: ReadonlyMap<string, Domain>): AsyncIterable<PartitionRecord[]> {
    const { database, name } = table
    const request = { ...this.scope, DatabaseName: database, TableName: name, MaxResults: PARTITIONS_PER_PAGE }
    let Expression = glueExpression(table.partitionKeys, domains)
    const fetchPage = (NextToken?: string): Promise<Sdk.GetPartitionsResponse> => {
      // Glue rejects keys named like words of its grammar, of which it publishes no list.
      const withoutFilter = () => {
        Expression = undefined
        return fetchPage()
      }
      return this.call(
        `list the partitions of ${database}.${name}`,
        (glue) => glue.getPartitions({ ...request, Expression, NextToken, ExcludeColumnSchema: true }),
        {
          EntityNotFoundException: raise(tableNotFound(database, name)),
          InvalidInputException: Expression && !NextToken ? withoutFilter : undefined,
        },
      )
    }
    for await (const { Partitions = [] } of pages(fetchPage)) {
      yield Partitions.map((found) => ({
        values: found.Values ?? [],
        storage: fromDescriptor(found.StorageDescriptor),
      }))
    }
  }

  async close(): Promise<void> {
    const client = await this.client
    client?.destroy()
  }

  private async call<T>(
    action: string,
    request: (glue: Sdk.Glue) => Promise<T>,
    outcomes: Outcomes<T | Promise<T>> = {},
  ): Promise<T> {
    try {
      return await request(await (this.client ??= this.connect()))
    } catch (error) {
      const outcome = outcomes[(error as Error).name as keyof typeof outcomes]
      if (outcome) return outcome()
      const { catalog, explain } = this.options
      throw new SqlError('HIVE_METASTORE_ERROR', `Catalog ${catalog} cannot ${action} in Glue: ${explain(error)}`)
    }
  }

  private async connect(): Promise<Sdk.Glue> {
    const [{ Glue }, config] = await Promise.all([import('@aws-sdk/client-glue'), this.options.clientConfig()])
    return new Glue(config)
  }
}

const raise = (error: SqlError) => (): never => {
  throw error
}

function present<T>(part: T | undefined): T {
  if (part === undefined) throw new Error('the reply is incomplete')
  return part
}

/** A page may be empty and still have a successor. */
async function* pages<Page extends { NextToken?: string }>(fetchPage: (token?: string) => Promise<Page>) {
  let token: string | undefined
  do {
    const page = await fetchPage(token)
    yield page
    token = page.NextToken
  } while (token)
}

async function collect<Page extends { NextToken?: string }>(
  fetchPage: (token?: string) => Promise<Page>,
  entriesOf: (page: Page) => { Name?: string }[] | undefined,
): Promise<string[]> {
  const names: string[] = []
  for await (const page of pages(fetchPage)) {
    names.push(...(entriesOf(page) ?? []).map(({ Name }) => present(Name).toLowerCase()))
  }
  return names
}

const fromColumns = (columns: readonly Sdk.Column[] = []): HiveColumn[] =>
  columns.map(({ Name = '', Type = '', Comment }) => ({ name: Name.toLowerCase(), type: Type, comment: Comment }))

const toColumns = (columns: readonly HiveColumn[]): Sdk.Column[] =>
  columns.map(({ name, type, comment }) => ({ Name: name, Type: type, Comment: comment }))

function fromDescriptor(descriptor: Sdk.StorageDescriptor = {}): StorageDescriptor {
  return {
    location: descriptor.Location || undefined,
    columns: fromColumns(descriptor.Columns),
    inputFormat: descriptor.InputFormat,
    outputFormat: descriptor.OutputFormat,
    serde: descriptor.SerdeInfo?.SerializationLibrary,
    serdeParameters: descriptor.SerdeInfo?.Parameters ?? {},
  }
}

function toTableInput({ name, tableType, storage, partitionKeys, parameters }: TableRecord): Sdk.TableInput {
  return {
    Name: name,
    TableType: tableType,
    Parameters: parameters,
    PartitionKeys: toColumns(partitionKeys),
    StorageDescriptor: {
      Location: storage.location,
      Columns: toColumns(storage.columns),
      InputFormat: storage.inputFormat,
      OutputFormat: storage.outputFormat,
      SerdeInfo: { SerializationLibrary: storage.serde, Parameters: storage.serdeParameters },
      Parameters: {},
    },
  }
}
