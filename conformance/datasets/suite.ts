import { after, before, describe, it } from 'mocha'
import { query } from '../clients/http.js'
import { assertSameAnswer } from './answers.js'
import type { Dataset } from './dataset.js'
import { serveDataset, type ServedDataset } from './serve.js'

const CONFIGURATIONS = { 'by default': [], 'with --memory 256MB': ['--memory', '256MB'] }

/** Declares a test of each query at scale 1, with plenty of memory and with so little that it spills. */
export function describeQueries(title: string, names: readonly string[], load: (scale: number) => Promise<Dataset>) {
  for (const [configuration, args] of Object.entries(CONFIGURATIONS)) {
    describe(`${title} at scale 1 ${configuration}`, () => {
      let dataset: Dataset
      let served: ServedDataset
      before(async () => {
        dataset = await load(1)
        served = await serveDataset(dataset, args)
      })
      after(() => served?.stop())

      for (const name of names) {
        it(`gives Trino's answer to ${name}`, async () => {
          const expected = dataset.queries[name]
          assertSameAnswer(await query(served.session, expected.sql), expected)
        })
      }
    })
  }
}
