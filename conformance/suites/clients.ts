import { expect } from 'chai'
import { describe, it } from 'mocha'
import { type Driver, jdbc, type Step, type StepResult } from '../clients/jdbc.js'
import { psql } from '../clients/psql.js'
import { asText, type TextRow } from '../clients/text.js'
import { CATALOG, useGlueLake } from '../lake/fixture.js'
import { allColumns, decimal, type Order, ORDERS, PARTITIONS } from '../lake/orders.js'

const rowsOf = (orders: readonly Order[]) => orders.map(allColumns).map(asText)

const EVERYTHING = { sql: 'SELECT * FROM sales.orders ORDER BY id', rows: rowsOf(ORDERS) }
const COUNT = { sql: 'SELECT count(*) FROM sales.orders', rows: [asText([ORDERS.length])] }

const QUESTIONS: Record<string, { sql: string; rows: readonly TextRow[] }> = {
  'reads every row and column': EVERYTHING,
  'aggregates by partition': {
    sql: `SELECT region, year, count(customer), sum(price * quantity) FROM ${CATALOG}.sales.orders
          WHERE paid GROUP BY region, year ORDER BY region, year`,
    rows: PARTITIONS.map(({ region, year, orders }) => {
      const paid = orders.filter((order) => order.paid)
      const cents = paid.reduce((sum, order) => sum + order.cents * order.quantity, 0)
      return asText([region, year, paid.filter((order) => order.customer !== null).length, decimal(cents)])
    }),
  },
  'gets an empty result': { sql: "SELECT id FROM sales.orders WHERE region = 'south'", rows: [] },
}

function expectRows(result: StepResult, rows: readonly TextRow[]): void {
  expect(result.error).to.equal(undefined)
  expect(result.rows).to.deep.equal(rows)
}

describe('a table that boto3 made in Glue and S3', () => {
  const lake = useGlueLake()
  const through = (driver: Driver, ...steps: Step[]) =>
    jdbc(driver, driver === 'postgresql' ? lake.server.pgPort : lake.server.httpPort, CATALOG, steps)

  describe('psql', () => {
    for (const [title, { sql, rows }] of Object.entries(QUESTIONS)) {
      it(title, async () => expect(await psql(lake.server.pgPort, CATALOG, sql)).to.deep.equal(rows))
    }

    it('points at a syntax error', async () => {
      const failure = await psql(lake.server.pgPort, CATALOG, 'SELECT 1 +\n  FROM sales.orders').catch(String)
      expect(failure).to.include('LINE 2:   FROM sales.orders\n          ^')
    })
  })

  for (const driver of ['postgresql', 'presto', 'trino'] as const) {
    describe(`the ${driver} JDBC driver`, () => {
      for (const [title, { sql, rows }] of Object.entries(QUESTIONS)) {
        it(title, async () => expectRows((await through(driver, ['plain', sql]))[0], rows))
      }

      it('sees the types of the columns', async () => {
        const [exact, truth] = driver === 'postgresql' ? ['NUMERIC', 'BIT'] : ['DECIMAL', 'BOOLEAN']
        const [{ types }] = await through(driver, ['plain', 'SELECT * FROM sales.orders LIMIT 1'])
        const stored = ['BIGINT', 'VARCHAR', 'INTEGER', exact, 'DOUBLE', truth, 'DATE', 'TIMESTAMP']
        expect(types).to.deep.equal([...stored, 'VARCHAR', 'INTEGER'])
      })

      it('is told of an unknown column, and goes on', async () => {
        const [failed, next] = await through(driver, ['plain', 'SELECT colour FROM sales.orders'], ['plain', COUNT.sql])
        expect(failed.error).to.include('colour')
        if (driver === 'postgresql') expect(failed.sqlState).to.equal('42703')
        expectRows(next, COUNT.rows)
      })
    })
  }

  describe('the extended protocol, from pgjdbc', () => {
    it('binds parameters, before and after a statement turns to binary', async () => {
      const sql = `SELECT * FROM sales.orders WHERE id > ? AND quantity <= ? AND price < ? AND weight > ?
                   AND paid = ? AND ordered_on >= ? AND region <> ? ORDER BY id`
      const executions = ORDERS.slice(100, 108).map((limit) => {
        const { id, quantity, price, weight, paid, ordered_on, region } = limit
        const step: Step = [
          'prepared',
          sql,
          `long:${id}`,
          `int:${quantity}`,
          `decimal:${price}`,
          `double:${weight}`,
          `boolean:${paid}`,
          `date:${ordered_on}`,
          `string:${region}`,
        ]
        const matches = (row: Order) =>
          row.id > id &&
          row.quantity <= quantity &&
          row.cents < limit.cents &&
          row.weight > weight &&
          row.paid === paid &&
          row.ordered_on >= ordered_on &&
          row.region !== region
        return { step, rows: rowsOf(ORDERS.filter(matches)) }
      })
      const results = await through('postgresql', ...executions.map(({ step }) => step))
      executions.forEach(({ rows }, index) => expectRows(results[index], rows))
      expect(results[0]).to.include({ binary: false })
      expect(results.at(-1)).to.include({ binary: true })
      expect(results.at(-1)?.rows).to.have.length.above(0)
    })

    it('delivers every row whatever the fetch size', async () => {
      const sizes = [7, 1000, ORDERS.length, ORDERS.length + 1]
      const results = await through('postgresql', ...sizes.map((size): Step => ['fetched', EVERYTHING.sql, size]))
      sizes.forEach((_, index) => expectRows(results[index], EVERYTHING.rows))
    })

    it('cancels a running query, and goes on', async () => {
      const endless = `SELECT count(*) FROM sales.orders a, sales.orders b, sales.orders c, sales.orders d
                       WHERE (a.id * b.id + c.id * d.id) % 7 = 3`
      const [cancelled, next] = await through('postgresql', ['cancelled', endless, 2000], ['plain', COUNT.sql])
      expect(cancelled.sqlState, cancelled.error).to.equal('57014')
      expectRows(next, COUNT.rows)
    }).timeout(30_000)
  })
})
