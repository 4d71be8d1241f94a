// The files of apache/parquet-testing, each declared as a table and read through the server.
import { type DuckDBConnection, DuckDBInstance, type DuckDBType, DuckDBTypeId } from '@duckdb/node-api'
import { expect } from 'chai'
import { after, before, describe, it } from 'mocha'
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { gunzipSync } from 'node:zlib'
import { query } from '../clients/http.js'
import { CHECKOUT, scratchFolder } from '../peers/folders.js'
import { type Lakewire, startLakewire } from '../peers/lakewire.js'

const FILES = path.join(CHECKOUT, '..', 'shared', 'formats', 'parquet')

/** A column's declaration, and how a value in the expected rows looks in Trino's protocol. */
interface Shape {
  readonly sql: string
  onWire(expected: unknown): unknown
}

const quote = (name: string) => `"${name.replaceAll('"', '""')}"`

function shape<Value>(sql: string, onWire: (expected: Value) => unknown = (expected) => expected): Shape {
  return { sql, onWire: (expected) => (expected === null ? null : onWire(expected as Value)) }
}

/** DuckDB says what a file's types are, so that the declarations owe nothing to our reading of its schema. */
function shapeOf(type: DuckDBType): Shape {
  switch (type.typeId) {
    case DuckDBTypeId.LIST: {
      const element = shapeOf(type.valueType)
      return shape(`array(${element.sql})`, (elements: unknown[]) => elements.map(element.onWire))
    }
    case DuckDBTypeId.MAP: {
      const [key, value] = [type.keyType, type.valueType].map(shapeOf)
      return shape(`map(${key.sql}, ${value.sql})`, (pairs: unknown[][]) =>
        Object.fromEntries(pairs.map((pair) => [key.onWire(pair[0]), value.onWire(pair[1])])),
      )
    }
    case DuckDBTypeId.STRUCT: {
      const fields = type.entryTypes.map(shapeOf)
      const declarations = fields.map((field, i) => `${quote(type.entryNames[i])} ${field.sql}`)
      return shape(`row(${declarations.join(', ')})`, (row: Record<string, unknown>) =>
        fields.map((field, i) => field.onWire(row[type.entryNames[i]])),
      )
    }
    case DuckDBTypeId.TIMESTAMP:
      return shape('timestamp(3)', (text: string) => (text.includes('.') ? text.slice(0, -3) : `${text}.000`))
    case DuckDBTypeId.BLOB:
      return shape('varbinary')
    case DuckDBTypeId.FLOAT:
      return shape('double')
    case DuckDBTypeId.UBIGINT:
    case DuckDBTypeId.SQLNULL:
      return shape('bigint')
    default:
      return shape(type.toString())
  }
}

describe('the public Parquet test files', () => {
  const tables = scratchFolder('parquet')
  let server: Lakewire
  let duckdb: DuckDBConnection

  before(async () => {
    server = await startLakewire({ args: ['--allow-dir', tables] })
    duckdb = await (await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })).connect()
  })
  after(() => (duckdb?.closeSync(), server?.stop()))

  const ask = (sql: string) =>
    query({ flavor: 'trino', port: server.httpPort, catalog: 'lake', schema: 'default' }, sql)

  /** In any order. */
  async function expectRows(name: string, declarations: string, expected: unknown[][], select = '*'): Promise<void> {
    const table = name.replaceAll(/\W/g, '_')
    const folder = path.join(tables, table)
    mkdirSync(folder)
    copyFileSync(path.join(FILES, `${name}.parquet`), path.join(folder, 'data'))
    await ask(
      `CREATE TABLE ${table} (${declarations}) WITH (format = 'PARQUET', external_location = '${pathToFileURL(folder)}')`,
    )
    const sorted = (rows: readonly unknown[]) => rows.map((row) => JSON.stringify(row)).sort()
    expect(sorted((await ask(`SELECT ${select} FROM ${table}`)).rows)).to.eql(sorted(expected))
  }

  async function columnsOf(name: string) {
    const result = await duckdb.run('FROM read_parquet(?) LIMIT 0', [path.join(FILES, `${name}.parquet`)])
    const columns = result.columnNames().map((name, i) => ({ name, ...shapeOf(result.columnType(i)) }))
    return { columns, declarations: columns.map(({ name, sql }) => `${quote(name)} ${sql}`).join(', ') }
  }

  for (const name of readdirSync(FILES).flatMap((file) => /^(.*)\.parquet$/.exec(file)?.[1] ?? [])) {
    const jsonLines = path.join(FILES, 'expected', `${name}.jsonl.gz`)
    const csv = path.join(FILES, `${name}_expect.csv`)

    if (existsSync(jsonLines)) {
      it(`reads ${name}`, async () => {
        const { columns, declarations } = await columnsOf(name)
        const lines = gunzipSync(readFileSync(jsonLines)).toString().split('\n').filter(Boolean)
        const rows = lines.map((line) => JSON.parse(line) as Record<string, unknown>)
        await expectRows(
          name,
          declarations,
          rows.map((row) => columns.map((column) => column.onWire(row[column.name]))),
        )
      })
    } else if (existsSync(csv)) {
      it(`reads ${name}`, async () => {
        const { columns, declarations } = await columnsOf(name)
        const expected = await duckdb.runAndReadAll('FROM read_csv(?, header = true, all_varchar = true)', [csv])
        // As text, since JSON's numbers lose the last digits of a bigint.
        const select = columns.map((column) => `CAST(${quote(column.name)} AS varchar)`).join(', ')
        await expectRows(name, declarations, expected.getRows(), select)
      })
    }
  }
})
