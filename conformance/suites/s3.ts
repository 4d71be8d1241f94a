import { expect } from 'chai'
import { describe, it } from 'mocha'
import { query, QueryError } from '../clients/http.js'
import { CATALOG, SCHEMA, useGlueLake } from '../lake/fixture.js'
import { type Order, ORDERS, ORDERS_TABLE, tableOfOrders } from '../lake/orders.js'
import { type LakeFile, publish } from '../lake/publish.js'
import { ACCEPTED_CREDENTIALS, REFUSED_CREDENTIALS } from '../peers/aws.js'

const sumOfIds = (orders: readonly Order[]) => orders.reduce((sum, { id }) => sum + id, 0)

describe('reading from Glue and S3', () => {
  const lake = useGlueLake()
  const partition = ['east', '2024']
  const put = (table: string, file: LakeFile) => publish(lake.aws, SCHEMA, [tableOfOrders(table, [file])])

  async function askSumOfIds(from: string): Promise<unknown> {
    const session = { flavor: 'presto', port: lake.server.httpPort, catalog: CATALOG, schema: SCHEMA } as const
    return (await query(session, `SELECT sum(id) FROM ${from}`)).rows[0][0]
  }

  it('asks S3 only about the partitions that the filter admits', async () => {
    // A table that no query has read, so that no cache can hide a request.
    await publish(lake.aws, SCHEMA, [{ ...ORDERS_TABLE, name: 'pruned' }])
    const earlier = lake.aws.s3Requests.length
    expect(await askSumOfIds("pruned WHERE region IN ('east', 'west') AND year > 2023")).to.equal(
      sumOfIds(ORDERS.filter(({ region, year }) => region !== 'north' && year > 2023)),
    )
    const touched = lake.aws.s3Requests.slice(earlier).map((url) => /region=\w+\/year=\d+/.exec(url)?.[0] ?? url)
    expect([...new Set(touched)]).to.have.members(['region=east/year=2024', 'region=west/year=2024'])
  })

  it('shows what another program wrote in the very next query', async () => {
    const [first, second, third, replacement] = [0, 10, 20, 30].map((start) => ORDERS.slice(start, start + 10))
    await put('growing', { partition, name: 'a', rows: first })
    expect(await askSumOfIds('growing')).to.equal(sumOfIds(first))
    await put('growing', { partition, name: 'b', rows: second })
    expect(await askSumOfIds('growing'), 'a new file').to.equal(sumOfIds([...first, ...second]))
    await put('growing', { partition: ['south', '2025'], name: 'a', rows: third })
    expect(await askSumOfIds('growing'), 'a new partition').to.equal(sumOfIds([...first, ...second, ...third]))
    await put('growing', { partition, name: 'a', rows: replacement })
    expect(await askSumOfIds('growing'), 'a replaced file').to.equal(sumOfIds([...replacement, ...second, ...third]))
  })

  describe('names the culprit, keeps secrets and goes on', () => {
    async function expectFailure(table: string, culprit: RegExp): Promise<void> {
      const failure = await askSumOfIds(table).catch((error: unknown) => error)
      expect(failure).to.be.instanceOf(QueryError)
      const { message } = failure as QueryError
      expect(message).to.match(culprit)
      expect(message).not.to.match(/^(GENERIC_INTERNAL_ERROR|(CATALOG|SCHEMA|TABLE)_NOT_FOUND|MISSING_)/)
      for (const { secretKey } of [ACCEPTED_CREDENTIALS, REFUSED_CREDENTIALS]) {
        expect(message + lake.server.log()).not.to.include(secretKey)
      }
      expect(await askSumOfIds('orders')).to.equal(sumOfIds(ORDERS))
    }

    it('when a bucket is missing', async () => {
      await publish(lake.aws, SCHEMA, [{ ...tableOfOrders('lost', []), bucket: 'no-such-bucket', partitionKeys: {} }])
      await expectFailure('lost', /no-such-bucket/)
    })

    it('when Glue refuses the credentials', () => expectFailure('refused_by_glue.sales.orders', /refused_by_glue/))

    it('when S3 refuses the credentials', () =>
      expectFailure('refused_by_s3.sales.orders', /refused_by_s3|warehouse\/orders/))

    it('when a file is cut short', async () => {
      await put('cut', { partition, name: 'half.parquet', rows: ORDERS, damage: 'truncated' })
      await expectFailure('cut', /half\.parquet/)
    })

    it('when the pages of a file are garbage', async () => {
      await put('garbled', { partition, name: 'noise.parquet', rows: ORDERS, damage: 'overwritten pages' })
      await expectFailure('garbled', /noise\.parquet/)
    })
  })
})
