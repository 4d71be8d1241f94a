import * as c from '../../codegen/index.js'
import { js } from '../../codegen/index.js'
import { arrayOf, BIGINT, BOOLEAN, DOUBLE } from '../../types/index.js'
import { checkArgument } from '../numeric.js'
import { doubleAt, setDouble } from '../sketches/little-endian.js'
import { asDouble } from './accumulators.js'
import { buffered, fromBuffer } from './buffers.js'
import { aggregate, type StateBuffer } from './declare.js'

/** How well predictions from 0 to 1 tell true outcomes from false. The state is two weights for each range of them. */
const [TRUE_WEIGHT, FALSE_WEIGHT, BUCKET] = [0, 8, 16]
const MOST_BUCKETS = 1_000_000

function addWeight({ bytes, start }: StateBuffer, at: number, weight: number): void {
  setDouble(bytes, start + at, doubleAt(bytes, start + at) + weight)
}

function settleLength(state: StateBuffer, length: number): void {
  if (state.length === 0) state.resize(length)
  checkArgument(state.length === length, 'Bucket count must be constant')
}

function addOutcome(state: StateBuffer, buckets: number, outcome: boolean, prediction: number, weight: number): void {
  checkArgument(buckets >= 2 && buckets <= MOST_BUCKETS, 'Bucket count must be between 2 and a million')
  checkArgument(prediction >= 0 && prediction <= 1, 'Prediction value must be between 0.0 and 1.0')
  checkArgument(weight >= 0, 'Weights must be non-negative')
  settleLength(state, buckets * BUCKET)
  const bucket = Math.min(Math.floor(buckets * prediction), buckets - 1)
  addWeight(state, bucket * BUCKET + (outcome ? TRUE_WEIGHT : FALSE_WEIGHT), weight)
}

const OUTCOMES = buffered('outcomes', {
  add(g, state, [buckets, outcome, ...numbers]) {
    const [prediction, weight = js`1`] = numbers.map((number) => asDouble(g, number))
    g.run(g.call(addOutcome, state, asDouble(g, buckets), c.asBoolean(outcome).code, prediction, weight))
  },
  merge(state, other) {
    settleLength(state, other.length)
    for (let at = 0; at < other.length; at += BUCKET / 2) addWeight(state, at, doubleAt(other, at))
  },
})

/** The weights of the outcomes, where every prediction from `threshold` up counts as positive. */
interface Confusion {
  readonly threshold: number
  readonly trues: number
  readonly falses: number
  readonly truePositives: number
  readonly falsePositives: number
}

/** One for each threshold that some true outcome reaches. */
function confusions(state: Uint8Array): Confusion[] {
  const buckets = state.length / BUCKET
  const runningTotals = (offset: number) => {
    const totals = [0]
    for (let i = 0; i < buckets; i++) totals.push(totals[i] + doubleAt(state, i * BUCKET + offset))
    return totals
  }
  const [truesBelow, falsesBelow] = [runningTotals(TRUE_WEIGHT), runningTotals(FALSE_WEIGHT)]
  const [trues, falses] = [truesBelow[buckets], falsesBelow[buckets]]
  return truesBelow
    .filter((below) => below < trues)
    .map((below, i) => ({
      threshold: i / buckets,
      trues,
      falses,
      truePositives: trues - below,
      falsePositives: falses - falsesBelow[i],
    }))
}

const metric = (name: string, doc: string, of: (confusion: Confusion) => number) =>
  aggregate(
    `classification_${name}`,
    doc,
    ...[[], [DOUBLE]].map((weight) => ({
      args: [BIGINT, BOOLEAN, DOUBLE, ...weight],
      returns: arrayOf(DOUBLE),
      accumulators: [OUTCOMES],
      finish: fromBuffer(() => (state) => confusions(state).map(of), []),
    })),
  )

export const CLASSIFICATION_AGGREGATES = [
  metric('thresholds', 'The thresholds at which predictions are judged.', (at) => at.threshold),
  metric(
    'precision',
    'At each threshold, the share of the positives that are true.',
    (at) => at.truePositives / (at.truePositives + at.falsePositives),
  ),
  metric('recall', 'At each threshold, the share of the true that are positive.', (at) => at.truePositives / at.trues),
  metric(
    'miss_rate',
    'At each threshold, the share of the true that are negative.',
    (at) => (at.trues - at.truePositives) / at.trues,
  ),
  metric(
    'fall_out',
    'At each threshold, the share of the false that are positive.',
    (at) => at.falsePositives / at.falses,
  ),
]
