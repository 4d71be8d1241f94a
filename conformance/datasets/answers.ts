import assert from 'node:assert/strict'
import type { Answer, Row } from '../clients/http.js'
import type { AnsweredQuery } from './dataset.js'

/** Sums of doubles depend on the order of their terms, so their last digits are not compared. */
const DOUBLE_DIGITS = 10

/** The text with every pair of brackets emptied, which leaves the clauses of the outermost query. */
function outermost(sql: string): string {
  const shorter = sql.replace(/\([^()]*\)/g, '[]')
  return shorter === sql ? sql : outermost(shorter)
}

/** Where the sort keys are in a result, of those that are there by name or by number. */
function sortKeyPositions({ sql, answer }: AnsweredQuery): number[] {
  const keys = /ORDER BY\s+([^]+?)\s*(LIMIT \d+)?$/i.exec(outermost(sql))?.[1].split(',') ?? []
  return keys.flatMap((key) => {
    const name = /^(?:\w+\.)?(\w+)(?:\s+(?:ASC|DESC|NULLS|FIRST|LAST))*$/i.exec(key.trim())?.[1].toLowerCase()
    const position = answer.columns.findIndex((column, i) => column.name.toLowerCase() === name || `${i + 1}` === name)
    return position < 0 ? [] : position
  })
}

/** Throws unless the rows are the expected ones, in an order that the query allows. */
export function assertSameRows(rows: readonly Row[], question: AnsweredQuery): void {
  const isDouble = question.answer.columns.map(({ type }) => type === 'double')
  const rounded = (row: Row) =>
    row.map((value, i) => (isDouble[i] && typeof value === 'number' ? value.toPrecision(DOUBLE_DIGITS) : value))
  const [actual, expected] = [rows.map(rounded), question.answer.rows.map(rounded)]
  const asBag = (rows: readonly Row[]) => rows.map((row) => JSON.stringify(row)).sort()
  assert.deepEqual(asBag(actual), asBag(expected))
  const positions = sortKeyPositions(question)
  const sortKeys = (rows: readonly Row[]) => rows.map((row) => positions.map((position) => row[position]))
  assert.deepEqual(sortKeys(actual), sortKeys(expected))
}

/** Throws unless names, types and rows are Trino's. */
export function assertSameAnswer(actual: Answer, expected: AnsweredQuery): void {
  // Whether a type has a space after its comma depends on the version of the server.
  const heading = ({ columns }: Answer) => columns.map(({ name, type }) => `${name} ${type.replaceAll(', ', ',')}`)
  assert.deepEqual(heading(actual), heading(expected.answer))
  assertSameRows(actual.rows, expected)
}
