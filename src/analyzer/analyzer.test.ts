/** What the SQL files cannot state: names of columns, parameters, positions, and the limits on a query's size. */
import { expect } from 'chai'
import { SqlError } from '../errors/index.js'
import { ColumnFactory } from '../planner/index.js'
import { parseStatement } from '../sql/index.js'
import { BIGINT, DATE, decimal, typeName, VARCHAR } from '../types/index.js'
import { formatValue } from '../values/index.js'
import { analyzeConstant, analyzeQuery } from './index.js'

const ORDERS = [
  { name: 'id', type: BIGINT },
  { name: 'price', type: decimal(12, 2) },
  { name: 'day', type: DATE },
  { name: 'user', type: VARCHAR },
]

function contextOf(dialect, overrides) {
  return {
    dialect,
    user: 'ada',
    catalog: 'lake',
    schema: 'shop',
    timeZone: 'UTC',
    version: '1',
    startTime: Date.parse('2024-06-30T23:00:00Z'),
    parameters: [],
    columns: new ColumnFactory(),
    async getTable({ catalog, schema, table }) {
      const path = [catalog, schema, table]
      if (path.join('.') !== 'lake.shop.orders') throw new SqlError('TABLE_NOT_FOUND', path.join('.'))
      return { columns: ORDERS }
    },
    ...overrides,
  }
}

async function analyze(sql, dialect = 'trino', overrides = {}) {
  const { statement } = parseStatement(sql, { postgres: dialect === 'postgres' })
  return analyzeQuery(statement, contextOf(dialect, overrides))
}

function constant(sql, dialect, overrides) {
  const { expression } = parseStatement(`SELECT ${sql}`).statement.body.items[0]
  const { type, value } = analyzeConstant(expression, contextOf(dialect, overrides))
  return formatValue(type, value)
}

const failure = (...args) =>
  analyze(...args).then(
    () => 'no error',
    ({ code, position, message }) => `${code} ${position?.line}:${position?.column} ${message}`,
  )

describe('the analyzer', () => {
  const names = {
    trino: ['ID', 'Id', 'Total', 'Net', '_col4', '_col5', '_col6', '_col7'],
    presto: ['ID', 'id', 'Total', 'Net', '_col4', '_col5', '_col6', '_col7'],
    postgres: ['id', 'id', 'total', 'Net', '?column?', 'abs', 'id', 'int4'],
  }
  for (const [dialect, expected] of Object.entries(names)) {
    it(`names columns as ${dialect} does`, async () => {
      const sql = 'SELECT ID, o.Id, 1 Total, 2 "Net", id + 1, ABS(id), CAST(id AS int), CAST(1 AS int) FROM orders o'
      expect((await analyze(sql, dialect)).names).to.eql(expected)
    })
  }

  it('finds a column under as much of its table name as is written', async () => {
    const { columns } = await analyze('SELECT id, orders.id, shop.orders.id, lake.shop.orders.id FROM Shop.Orders')
    expect(new Set(columns).size).to.equal(1)
    expect(await failure('SELECT orders.id FROM orders o')).to.match(/^COLUMN_NOT_FOUND 1:8 /)
  })

  it('prefers a column named user to the keyword', async () => {
    expect((await analyze('SELECT user FROM orders', 'postgres')).plan.kind).to.equal('scan')
    expect(constant('user', 'postgres', {})).to.equal('ada')
  })

  it('points at the first table that is missing, and loads none for a WITH query', async () => {
    expect(await failure('WITH a AS (SELECT 1)\nSELECT * FROM a, b, c')).to.equal('TABLE_NOT_FOUND 2:18 lake.shop.b')
    expect(await failure('TABLE orders', 'trino', { schema: undefined })).to.match(/^MISSING_SCHEMA_NAME 1:7 /)
  })

  it('points at the part of an expression that is wrong', async () => {
    expect(await failure('SELECT abs(id + day) FROM orders')).to.match(/^TYPE_MISMATCH 1:15 /)
    expect(await failure('SELECT sum(id) + id FROM orders')).to.match(/^EXPRESSION_NOT_AGGREGATE 1:18 /)
  })

  it("reads the clock in the session's time zone", () => {
    const clocks = ['UTC', 'Asia/Kolkata', '-03:30'].map((timeZone) => constant('now()', 'trino', { timeZone }))
    expect(clocks).to.eql([
      '2024-06-30 23:00:00.000 UTC',
      '2024-07-01 04:30:00.000 Asia/Kolkata',
      '2024-06-30 19:30:00.000 -03:30',
    ])
  })

  it("infers an untyped parameter's type from its first use", async () => {
    const sql = 'SELECT $1, substr($2, $3) FROM orders WHERE id IN ($4, 1) AND $5 < day AND $6 AND $4 = 2 LIMIT $7'
    const { parameterTypes } = await analyze(sql, 'postgres', { parameters: Array(7).fill({}) })
    expect(parameterTypes.map(typeName).join()).to.equal('varchar,varchar,bigint,bigint,date,boolean,bigint')
  })

  it("reads an untyped parameter's text without rounding it to its neighbour's scale", async () => {
    const { plan } = await analyze('SELECT id FROM orders WHERE price = $1', 'postgres', {
      parameters: [{ value: '1.005' }],
    })
    expect(plan.predicate.args[1]).to.eql({ kind: 'literal', type: decimal(13, 3), value: 1005 })
  })

  const unsupported = {
    'SELECT count(DISTINCT id) OVER () FROM orders': 'DISTINCT in a window function',
    'SELECT bing_tile(id) FROM orders': 'The function bing_tile',
    'SELECT CAST(NULL AS BingTile)': 'The type bingtile',
    'SELECT transform(ARRAY[1], x -> random() BETWEEN 0 AND x)': 'A random value that a lambda reads twice',
    'SELECT 1 FROM orders a FULL JOIN orders b ON a.id + b.id IN (SELECT 1)':
      'A subquery that reads both sides of a FULL JOIN',
  }
  for (const [sql, feature] of Object.entries(unsupported)) {
    it(`refuses ${feature} by name`, async () => {
      expect(await failure(sql)).to.match(new RegExp(`^NOT_SUPPORTED 1:\\d+ ${feature} is not supported$`))
    })
  }

  const times = (count, make) => Array.from({ length: count }, (_, i) => make(i))

  it('takes long lists and chains', async function () {
    this.timeout(20_000)
    const list = await analyze(`SELECT 1 FROM orders WHERE id IN (${times(10_000, String)})`)
    expect(list.plan.input.predicate.args.filter(({ kind }) => kind === 'literal')).to.have.length(10_000)
    const union = await analyze(times(5_000, (i) => `SELECT ${i}`).join(' UNION ALL '))
    expect(union.plan.inputs).to.have.length(5_000)
  })

  it('has room on the stack for all that the parser takes', async () => {
    const { columns } = await analyze(`SELECT ${'abs('.repeat(390)}1${')'.repeat(390)}`)
    expect(typeName(columns[0].type)).to.equal('integer')
  })

  const chain = (count, from) =>
    `WITH t0 AS (SELECT 1), ${times(count, (i) => `t${i + 1} AS (SELECT 1 FROM ${from(`t${i}`)})`)} TABLE t${count}`
  const excessive = {
    'WITH queries that nest too deep': chain(1000, (previous) => previous),
    'WITH queries that double': chain(40, (previous) => `${previous} a, ${previous} b`),
    'more subqueries than a plan can stack': `SELECT ${times(5000, () => '(SELECT 1)')}`,
    'operands that double': `SELECT ${'nullif('.repeat(40)}id${', 1)'.repeat(40)} FROM orders`,
  }
  for (const [what, sql] of Object.entries(excessive)) {
    it(`refuses ${what}`, async () => expect(await failure(sql)).to.match(/^QUERY_TEXT_TOO_LARGE /))
  }
})
