import type { DatabaseInput, PartitionInput, TableInput } from '@aws-sdk/client-glue'
import type { ServerResponse } from 'node:http'
import { type MockRequest, MockService } from './mock-service.js'

const PAGE_SIZE = 2

interface Input {
  readonly Name: string
  readonly DatabaseName: string
  readonly TableName: string
  readonly DatabaseInput: DatabaseInput
  readonly TableInput: TableInput
  readonly Expression?: string
  readonly NextToken?: string
  readonly CatalogId?: string
}

interface MockDatabase {
  readonly input: DatabaseInput
  readonly tables: Map<string, { input: TableInput; partitions: PartitionInput[] }>
}

export function glueError(response: ServerResponse, type: string, message: string): void {
  response.writeHead(400).end(JSON.stringify({ __type: type, Message: message }))
}

/** The Data Catalog's JSON protocol. It records a partition filter but does not apply it. */
export class MockGlue extends MockService {
  readonly databases = new Map<string, MockDatabase>()

  addDatabase(input: DatabaseInput): void {
    if (this.databases.has(input.Name!)) throw new Error('AlreadyExistsException')
    this.databases.set(input.Name!, { input, tables: new Map() })
  }

  addTable(database: string, input: TableInput, partitions: PartitionInput[] = []): void {
    const { tables } = found(this.databases.get(database))
    if (tables.has(input.Name!)) throw new Error('AlreadyExistsException')
    tables.set(input.Name!, { input, partitions })
  }

  /** What the calls of one operation were given. */
  inputsOf(operation: string): Input[] {
    return this.requests.filter((request) => operationOf(request) === operation).map(({ body }) => JSON.parse(body))
  }

  protected answer(request: MockRequest, response: ServerResponse): void {
    try {
      response.end(JSON.stringify(this.run(operationOf(request), JSON.parse(request.body)) ?? {}))
    } catch (error) {
      glueError(response, (error as Error).message, 'The request was refused.')
    }
  }

  private run(operation: string, input: Input): object | void {
    const { Name, DatabaseName, NextToken } = input
    const tables = () => found(this.databases.get(DatabaseName)).tables
    const inputs = (entries: Iterable<{ input: object }>) => Array.from(entries, (entry) => entry.input)
    switch (operation) {
      case 'GetDatabases':
        return page('DatabaseList', inputs(this.databases.values()), NextToken)
      case 'GetDatabase':
        return { Database: found(this.databases.get(Name)).input }
      case 'CreateDatabase':
        return this.addDatabase(input.DatabaseInput)
      case 'DeleteDatabase':
        return void found(this.databases.delete(Name))
      case 'GetTables':
        return page('TableList', inputs(tables().values()), NextToken)
      case 'GetTable':
        return { Table: found(tables().get(Name)).input }
      case 'CreateTable':
        return this.addTable(DatabaseName, input.TableInput)
      case 'DeleteTable':
        return void found(tables().delete(Name))
      case 'GetPartitions':
        if (/\border\b/.test(input.Expression ?? '')) throw new Error('InvalidInputException')
        return page('Partitions', found(tables().get(input.TableName)).partitions, NextToken)
      default:
        throw new Error('UnknownOperationException')
    }
  }
}

const operationOf = ({ headers }: MockRequest) => String(headers['x-amz-target']).replace('AWSGlue.', '')

function found<T>(entity: T | undefined | false): T {
  if (!entity) throw new Error('EntityNotFoundException')
  return entity
}

/** The first page is empty, as one of Glue's may be. */
function page(field: string, items: readonly object[], token: string | undefined): object {
  const end = token === undefined ? 0 : Number(token) + PAGE_SIZE
  return { [field]: items.slice(Number(token ?? 0), end), NextToken: end < items.length ? String(end) : undefined }
}
