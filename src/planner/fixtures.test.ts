import { expect } from 'chai'
import { analyzeQuery } from '../analyzer/index.js'
import { evaluate } from '../executor/index.js'
import { parseStatements } from '../sql/index.js'
import { BIGINT, DOUBLE, INTEGER, VARCHAR } from '../types/index.js'
import { ColumnFactory, explain, optimize } from './index.js'
import { pruneColumns } from './prune.js'
import { topDown } from './rule.js'
import { simplifyExpressions } from './simplify/index.js'
import { decorrelate } from './subqueries/decorrelate.js'

/**
 * Any name is a table. Table `t` has the bigints `t1`, `t2` and `t3`, the integer `ti`, the double `td` and the varchar
 * `ts`. `sizes` gives its rows and then how many values each bigint has; by default there are 1000 of each.
 */
function tableOf(name, [rows = 1000, ...spans] = [], onStatistics) {
  const types = { 1: BIGINT, 2: BIGINT, 3: BIGINT, i: INTEGER, d: DOUBLE, s: VARCHAR }
  const columns = new Map([1, 2, 3].map((n, i) => [name + n, { min: 1, max: spans[i] ?? rows }]))
  return {
    columns: Object.entries(types).map(([suffix, type]) => ({ name: name + suffix, type })),
    statistics: async () => (onStatistics?.(name), { rows, columns }),
  }
}

async function analyzed(sql, sizes = {}, onStatistics = undefined) {
  const columns = new ColumnFactory()
  const session = { dialect: 'trino', user: 'tester', catalog: 'lake', schema: 'test', timeZone: 'UTC', parameters: [] }
  const getTable = async ({ table }) => tableOf(table, sizes[table], onStatistics)
  const query = await analyzeQuery(parseStatements(sql, {})[0].statement, { ...session, columns, getTable })
  return { query, context: { columns, evaluate, signal: new AbortController().signal } }
}

export async function optimized(sql, sizes = {}, onStatistics = undefined) {
  const { query, context } = await analyzed(sql, sizes, onStatistics)
  return optimize(query, context)
}

/** EXPLAIN on one line, as `Parent {Child; Child}`, with a scan as its table's name and no estimates. */
export function outline(query) {
  const lines = explain(query).split('\n').slice(1)
  const depthOf = (line = '  end') => line.search(/\S/) / 2
  const parts = lines.map((line, i) => {
    const text = line.trim().replace(/^Scan lake\.test\.(\w+).*|(.*) \(~\d+ rows\)$/, '$1$2')
    const step = depthOf(lines[i + 1]) - depthOf(line)
    return text + (step > 0 ? ' {' : '}'.repeat(-step) + (i < lines.length - 1 ? '; ' : ''))
  })
  return parts.join('')
}

/**
 * Declares a test that the named rule gives `fires[1]` for the query `fires[0]`, and leaves each near miss alone. The
 * rules in `after` first bring a query into the shape that the rule expects.
 */
export function testRule(rules, name, { fires: [sql, expected], spares, after = [simplifyExpressions] }) {
  const rewrite = async (sql) => {
    const { query, context } = await analyzed(sql)
    const prepare = (plan, rule) => pruneColumns(topDown(plan, [rule], context), query.columns)
    const plan = after.reduce(prepare, pruneColumns(query.plan, query.columns))
    return [plan, topDown(plan, [rules[name]], context)].map((plan) => outline({ ...query, plan }))
  }
  describe(name, () => {
    it(`rewrites ${sql}`, async () => {
      const [before, rewritten] = await rewrite(sql)
      expect(rewritten).to.equal(expected).and.not.equal(before)
    })
    for (const nearMiss of spares) {
      it(`spares ${nearMiss}`, async () => {
        const [before, rewritten] = await rewrite(nearMiss)
        expect(rewritten).to.equal(before)
      })
    }
  })
}

export const DECORRELATED = [simplifyExpressions, decorrelate, simplifyExpressions]

/** The condition of `SELECT ... FROM t WHERE <sql>`, just as the analyzer gives it, and a way to print another. */
export async function conditionOf(sql) {
  const { query } = await analyzed(`SELECT t1 FROM t WHERE ${sql}`)
  const filter = pruneColumns(query.plan, query.columns)
  const print = (predicate) =>
    outline({ ...query, plan: { ...filter, predicate } }).slice('Filter '.length, -' {t}'.length)
  return { condition: filter.predicate, print }
}
