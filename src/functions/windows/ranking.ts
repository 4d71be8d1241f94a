import { BIGINT, DOUBLE, type Type } from '../../types/index.js'
import { invalidArgument } from '../numeric.js'
import { windowFunction, type WindowInput } from './declare.js'

function ranking(name: string, doc: string, returns: Type, computes: (input: WindowInput) => (row: number) => number) {
  return windowFunction(name, doc, { args: [], returns, computes })
}

const sizeAt = ({ partitionStart, partitionEnd }: WindowInput, row: number) => partitionEnd[row] - partitionStart[row]

/** The first buckets take the rows that do not divide evenly. */
function bucketOf(position: number, rows: number, buckets: number): number {
  if (buckets <= 0) throw invalidArgument('Buckets must be at least 1')
  const small = Math.floor(rows / buckets)
  const inLarge = (rows % buckets) * (small + 1)
  return (
    1 + (position < inLarge ? Math.floor(position / (small + 1)) : Math.floor((position - (rows % buckets)) / small))
  )
}

export const RANKING = [
  ranking(
    'row_number',
    'The position of the row in its partition, from 1.',
    BIGINT,
    ({ partitionStart }) =>
      (row) =>
        row - partitionStart[row] + 1,
  ),
  ranking(
    'rank',
    'The position of the first of the peers of the row.',
    BIGINT,
    ({ partitionStart, peerStart }) =>
      (row) =>
        peerStart[row] - partitionStart[row] + 1,
  ),
  ranking('dense_rank', 'As rank, but with no gaps after ties.', BIGINT, ({ partitionStart, peerStart }) => {
    let rank = 0
    return (row) => (rank = row === partitionStart[row] ? 1 : row === peerStart[row] ? rank + 1 : rank)
  }),
  ranking(
    'percent_rank',
    'The rank less 1, as a share of the other rows.',
    DOUBLE,
    (input) => (row) => (input.peerStart[row] - input.partitionStart[row]) / Math.max(1, sizeAt(input, row) - 1),
  ),
  ranking(
    'cume_dist',
    'The share of the partition that comes before the row or is its peer.',
    DOUBLE,
    (input) => (row) => (input.peerEnd[row] - input.partitionStart[row]) / sizeAt(input, row),
  ),
  windowFunction('ntile', 'Which of so many buckets of equal size the row is in, from 1.', {
    args: [BIGINT],
    returns: BIGINT,
    computes(input) {
      const bucketsAt = input.number(0)
      return (row) => {
        const buckets = bucketsAt(row)
        return buckets === null ? null : bucketOf(row - input.partitionStart[row], sizeAt(input, row), buckets)
      }
    },
  }),
]
