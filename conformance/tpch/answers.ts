import assert from 'node:assert/strict'
import type { Answer, Row } from '../clients/http.js'
import type { AnsweredQuery } from './dataset.js'

/** Where the sort keys are in a result. Every query that this serves sorts last of all, and by output names. */
function sortKeyPositions({ sql, answer }: AnsweredQuery): number[] {
  const keys = /ORDER BY\s+([\w\s,]+?)\s*(LIMIT \d+)?$/i.exec(sql)?.[1].split(',') ?? []
  return keys.map((key) => {
    const position = answer.columns.findIndex(({ name }) => name === key.trim().split(/\s/)[0])
    assert(position >= 0, `The sort key ${key} is not in the result`)
    return position
  })
}

/** Throws unless the rows are exactly the expected ones, in an order that the query allows. */
export function assertSameRows(actual: readonly Row[], expected: AnsweredQuery): void {
  const asBag = (rows: readonly Row[]) => rows.map((row) => JSON.stringify(row)).sort()
  assert.deepEqual(asBag(actual), asBag(expected.answer.rows))
  const positions = sortKeyPositions(expected)
  const sortKeys = (rows: readonly Row[]) => rows.map((row) => positions.map((position) => row[position]))
  assert.deepEqual(sortKeys(actual), sortKeys(expected.answer.rows))
}

/** Throws unless names, types and rows are Trino's. */
export function assertSameAnswer(actual: Answer, expected: AnsweredQuery): void {
  // Whether a type has a space after its comma depends on the version of the server.
  const heading = ({ columns }: Answer) => columns.map(({ name, type }) => `${name} ${type.replaceAll(', ', ',')}`)
  assert.deepEqual(heading(actual), heading(expected.answer))
  assertSameRows(actual.rows, expected)
}
