import { DuckDBInstance } from '@duckdb/node-api'
import { expect } from 'chai'
import { startTestServer } from '../testing/index.js'

/** To search further: `FIRST_SEED=1000 SEEDS=5000 npx mocha --no-config -t 0 dist/src/planner/random-queries.test.js` */
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 0)
const SEEDS = Number(process.env.SEEDS ?? 150)

const COMPARISONS = ['=', '=', '=', '<>', '<', '<=', '>', '>=']

/** Makes queries of two integer columns, `x` and `y`, that nest joins, subqueries, aggregates and windows in any way. */
class Generator {
  #state
  #aliases = 0

  constructor(seed) {
    this.#state = seed
  }

  below(bound) {
    this.#state = (this.#state + 0x9e3779b9) | 0
    const mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b)
    return Math.floor(((Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32) * bound)
  }

  pick(items) {
    return items[this.below(items.length)]
  }

  oneOf(...makers) {
    return this.pick(makers.filter(Boolean))()
  }

  table() {
    const cell = () => this.pick(['0', '1', '1', '2', '2', '3', 'CAST(NULL AS integer)'])
    return `VALUES ${Array.from({ length: 1 + this.below(7) }, () => `(${cell()}, ${cell()})`).join(', ')}`
  }

  /** Mostly one of the innermost query's own. */
  column({ own, outer }) {
    return this.pick(outer.length > 0 && this.below(4) === 0 ? outer : own)
  }

  value(scope, depth) {
    const column = () => this.column(scope)
    if (this.below(3) > 0) return column()
    return this.oneOf(
      () => String(this.below(4)),
      () => `(${column()} + ${column()})`,
      () => `coalesce(${column()}, 1)`,
      () => `CASE WHEN ${this.condition(scope, depth)} THEN 1 WHEN ${column()} = 2 THEN 2 END`,
      depth > 0 && (() => this.scalar(scope, depth - 1)),
      depth > 0 && (() => this.scalar(scope, depth - 1)),
    )
  }

  scalar(scope, depth) {
    const { sql, scope: inner } = this.source(visibleIn(scope), depth)
    const having = this.below(6) === 0 ? ` HAVING count(*) ${this.pick(COMPARISONS)} 1` : ''
    return `(SELECT ${this.aggregate(inner)} ${sql}${having})`
  }

  condition(scope, depth) {
    const value = () => this.value(scope, this.below(2) * depth)
    const query = () => this.query(visibleIn(scope), depth - 1)
    const not = this.pick(['', 'NOT '])
    const divisor = this.column(scope)
    const subquery = () =>
      this.oneOf(
        () => `${not}EXISTS (${query()})`,
        () => `${value()} ${not}IN (SELECT x FROM (${query()}) q)`,
        () => `(${value()}, ${value()}) ${not}IN (${query()})`,
        () => `${value()} ${this.pick(COMPARISONS)} ${this.pick(['ANY', 'ALL'])} (SELECT y FROM (${query()}) q)`,
      )
    return this.oneOf(
      () => `${value()} ${this.pick(COMPARISONS)} ${value()}`,
      () => `${this.pick(scope.own)} ${this.pick(COMPARISONS)} ${this.pick(scope.outer.length ? scope.outer : ['1'])}`,
      () => this.pick([`${value()} IS ${not}NULL`, `${value()} IS ${not}DISTINCT FROM ${this.column(scope)}`]),
      () => this.pick([`${divisor} ${not}IN (1, 2)`, `(${divisor} <> 0 AND 3 % ${divisor} = 0)`]),
      () => `${not}(${this.condition(scope, depth)} ${this.pick(['AND', 'OR'])} ${this.condition(scope, 0)})`,
      depth > 0 && subquery,
      depth > 0 && subquery,
    )
  }

  aggregate(scope) {
    const own = { own: scope.own, outer: [] }
    const argument =
      this.pick(['', '', 'DISTINCT ']) + this.pick(scope.own) + this.pick(['', '', ` + ${this.column(scope)}`])
    const call = this.pick(['count(*)', ...['count', 'sum', 'min', 'max'].map((name) => `${name}(${argument})`)])
    return this.below(6) === 0 ? `${call} FILTER (WHERE ${this.condition(own, 0)})` : call
  }

  /** Only those whose result does not depend on the order of ties. */
  window(scope) {
    const column = () => this.pick(scope.own)
    const call = this.pick(['rank()', 'dense_rank()', 'count(*)', `sum(${column()})`, `max(${this.column(scope)})`])
    return `${call} OVER (${this.pick(['', `PARTITION BY ${column()} `])}ORDER BY ${column()})`
  }

  relation(outer, depth, keyword = '') {
    const alias = `t${this.#aliases++}`
    const body = depth > 0 && (keyword || this.below(3) === 0) ? this.query(outer, depth - 1) : this.table()
    return { sql: `${keyword}(${body}) ${alias} (x, y)`, columns: [`${alias}.x`, `${alias}.y`] }
  }

  /** FROM and WHERE. */
  source(outer, depth) {
    let { sql, columns: own } = this.relation(outer, depth)
    for (let joins = this.pick([0, 0, 1, 1, 2, 3]); joins > 0; joins--) {
      const type = this.pick(['INNER', 'INNER', 'LEFT', 'LEFT', 'RIGHT', 'FULL'])
      const isLateral = depth > 0 && (type === 'INNER' || type === 'LEFT') && this.below(5) === 0
      const right = isLateral ? this.relation([...own, ...outer], depth, 'LATERAL ') : this.relation(outer, depth)
      const key = `${this.pick(own)} = ${this.pick(right.columns)}`
      own = [...own, ...right.columns]
      const other = this.condition({ own, outer }, 0)
      sql += ` ${type} JOIN ${right.sql} ON ${this.pick([key, key, `${key} AND ${other}`, other])}`
    }
    if (this.below(8) === 0) {
      const [alias, element] = [`t${this.#aliases++}`, () => this.column({ own, outer })]
      sql += ` CROSS JOIN UNNEST(ARRAY[${element()}, ${element()}]) ${alias} (x)`
      own = [...own, `${alias}.x`]
    }
    const scope = { own, outer }
    const conditions = Array.from({ length: this.pick([0, 1, 1, 1, 2]) }, () => this.condition(scope, depth))
    return { sql: `FROM ${sql}${conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : ''}`, scope }
  }

  query(outer, depth) {
    if (depth > 0 && this.below(8) === 0) {
      const operator = this.pick(['UNION ALL', 'UNION', 'INTERSECT', 'EXCEPT'])
      return `(${this.query(outer, depth - 1)}) ${operator} (${this.query(outer, depth - 1)})`
    }
    const { sql, scope } = this.source(outer, depth)
    const plain = () => `${this.value(scope, depth)} x, ${this.value(scope, depth)} y ${sql}`
    return `SELECT ${this.oneOf(
      plain,
      plain,
      () => `DISTINCT ${plain()}`,
      () => `${plain()} ORDER BY 1, 2 DESC NULLS LAST OFFSET ${this.below(2)} LIMIT ${1 + this.below(3)}`,
      () => `${this.pick(scope.own)} x, ${this.window(scope)} y ${sql}`,
      () => `${this.pick(scope.own)} x, ${this.aggregate(scope)} y ${sql} GROUP BY 1`,
      () => `${this.aggregate(scope)} x, ${this.aggregate(scope)} y ${sql}`,
    )}`
  }
}

const visibleIn = ({ own, outer }) => [...own, ...own, ...outer]

const sorted = (rows) => rows.map((row) => row.map(String).join()).sort()

describe('random queries', function () {
  this.timeout(SEEDS * 1000)
  let optimized, plain, duckdb

  before(async () => {
    optimized = await startTestServer({ threads: 1 })
    plain = await startTestServer({ threads: 1, onlyRequiredRules: true })
    duckdb = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect()
  })
  after(async () => {
    duckdb?.closeSync()
    await Promise.all([optimized?.close(), plain?.close()])
  })

  it("give the same rows with and without the optional rules, and DuckDB's where it can run them", async () => {
    let compared = 0
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      const sql = new Generator(Math.imul(seed, 0x2545f491)).query([], 1 + (seed % 2))
      const answerOf = (server) =>
        server.query(sql).then(
          ({ rows }) => sorted(rows),
          (error) => expect.fail(`${error.stack}\n${sql}`),
        )
      const rows = await answerOf(optimized)
      expect(await answerOf(plain), sql).to.deep.equal(rows)
      const reference = await duckdb.runAndReadAll(sql).catch(() => undefined)
      if (!reference) continue
      expect(rows, sql).to.deep.equal(sorted(reference.getRows()))
      compared++
    }
    expect(compared).to.be.above(SEEDS / 2)
  })
})
