import { expect } from 'chai'
import { startTestServer } from '../../../testing/index.js'

describe('the postgres dialect', () => {
  let server
  before(async () => (server = await startTestServer()))
  after(() => server.close())
  const query = (sql) => server.session({ dialect: 'postgres' }).query(sql)

  it('joins on floats by keys', async () => {
    const floats = "(VALUES (1::float8), ('nan'))"
    const { rows } = await query(`EXPLAIN SELECT * FROM ${floats} a (x) JOIN ${floats} b (y) ON x = y`)
    expect(rows.join('\n')).to.match(/Join inner on CASE .* END = CASE .* END AND \(.*\) = \(/)
  })

  it('cuts a name to the whole characters in 63 bytes', async () => {
    const long = 'é'.repeat(40)
    const { names } = await query(`SELECT "${long}" FROM (SELECT 1 AS "${long}") t`)
    expect(names).to.eql(['é'.repeat(31)])
  })
})
