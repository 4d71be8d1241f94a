import { expect } from 'chai'
import { randomExpressions, randomQuery } from '../../conformance/random/queries.js'
import { tableStatements } from '../../conformance/random/tables.js'
import { startTestServer } from '../testing/index.js'
import { formatValue } from '../values/index.js'

const WAYS = [{}, { onlyRequiredRules: true }, { batchRows: 2, threads: 1 }, { alwaysSpill: true, threads: 3 }]

const seeds = (first, count) => Array.from({ length: count }, (_, i) => first + i)

describe('random SQL, with rules off, in tiny batches and spilling,', () => {
  let servers = []

  before(async () => {
    servers = await Promise.all(WAYS.map((options) => startTestServer(options)))
    for (const sql of tableStatements()) await Promise.all(servers.map((server) => server.query(sql)))
  })
  after(() => Promise.all(servers.map((server) => server.close())))

  async function agrees(sql) {
    const answers = await Promise.all(servers.map((server) => server.query(sql)))
    const [plain, ...others] = answers.map(({ types, rows }) =>
      rows.map((row) => row.map((value, i) => formatValue(types[i], value)).join(' | ')).sort(),
    )
    for (const rows of others) expect(rows, sql).to.deep.equal(plain)
  }

  for (const seed of seeds(0, 120)) it(`gives the same rows for query ${seed}`, () => agrees(randomQuery(seed)))
  for (const batch of seeds(0, 20)) {
    it(`gives the same values for expressions from ${20 * batch}`, () =>
      agrees(randomExpressions(seeds(20 * batch, 20))))
  }
})
