import { after, before, describe, it } from 'mocha'
import { query } from '../clients/http.js'
import { assertSameAnswer } from '../tpch/answers.js'
import { type Dataset, tpchDataset } from '../tpch/dataset.js'
import { QUERY_NAMES } from '../tpch/queries.js'
import { serveDataset, type ServedDataset } from '../tpch/serve.js'

const CONFIGURATIONS = { 'by default': [], 'with --memory 256MB': ['--memory', '256MB'] }

for (const [title, args] of Object.entries(CONFIGURATIONS)) {
  describe(`TPC-H at scale 1 ${title}`, () => {
    let dataset: Dataset
    let served: ServedDataset
    before(async () => {
      dataset = await tpchDataset(1)
      served = await serveDataset(dataset, args)
    })
    after(() => served?.stop())

    for (const name of QUERY_NAMES) {
      it(`gives Trino's answer to ${name}`, async () => {
        const expected = dataset.queries[name]
        assertSameAnswer(await query(served.session, expected.sql), expected)
      })
    }
  })
}
