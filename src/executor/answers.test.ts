import { DuckDBInstance } from '@duckdb/node-api'
import { expect } from 'chai'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { startTestServer } from '../testing/index.js'
import { formatValue } from '../values/index.js'

/**
 * Every operator against DuckDB, over tables whose files differ in lane, encoding and NULLs, so that batches of
 * different shapes have to meet in one hash table, accumulator or sort.
 */

const COLUMNS = 'id bigint, k bigint, n integer, d decimal(38,2), s varchar, u varchar, f double, l array(bigint)'

/** For each file: what its keys and decimals are multiplied by, and one row in how many is NULL. */
const FILES = [
  { keys: '1', decimals: '1', nullEvery: 1_000_000 },
  { keys: '1000', decimals: '100000', nullEvery: 7 },
  { keys: '5000000000', decimals: '1000000000000', nullEvery: 1_000_000 },
  { keys: '40000000000000000', decimals: '100000000000000000000000000', nullEvery: 3 },
]

function fileQuery(rows, file, seed) {
  const { keys, decimals, nullEvery } = FILES[file]
  const random = (salt, range) => `(hash(i, ${seed}, ${salt}) % ${range})::BIGINT`
  const nullable = (salt, value) => `CASE WHEN ${random(salt + 100, nullEvery)} > 0 THEN ${value} END`
  // Half of the keys stay small, so that equal keys arrive in every lane.
  const key = `(${random(1, 200)} - 100) * if(i % 2 = 0, 1, ${keys})`
  return `SELECT i AS id, ${nullable(1, key)}::BIGINT AS k, ${nullable(2, random(2, 40))}::INTEGER AS n,
    ${nullable(3, `(${random(3, 2000)} - 1000) * ${decimals}::DECIMAL(30,0) * 0.25`)}::DECIMAL(38,2) AS d,
    ${nullable(4, `['', 'é', 'a' || chr(0), 'a', 'ab', '😀', 'b${file}'][${random(4, 7)} + 1]`)} AS s,
    ${nullable(5, `'row ' || ${random(5, 3000)} || repeat('x', ${file})`)} AS u,
    ${nullable(6, `(${random(6, 64)} - 32) / 4`)}::DOUBLE AS f,
    ${nullable(7, `range(${random(7, 3)}, ${random(8, 4)})`)} AS l
    FROM range(${file * rows}, ${(file + 1) * rows}) t(i)`
}

const TOTALS = 'count(*), count(k), sum(n), sum(d), sum(f), min(k), max(k), min(d), max(s), min(u), max(f), min(l)'
const PAIRS = 'count(*), count(a.id), count(b.id), sum(a.id), sum(b.id), max(b.u), sum(b.d)'

const QUERIES = [
  'SELECT * FROM a',
  'SELECT id, k - n, d + d, d * n, -k, s || u FROM a WHERE n % 3 = 1 OR s > u',
  "SELECT s, CASE WHEN s = 'a' THEN k WHEN s LIKE 'b%' THEN n END, coalesce(upper(s), 'none'), l FROM a",
  'SELECT count(*) FROM a WHERE k IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 5000000000, 40000000000000000)',
  `SELECT ${TOTALS} FROM a`,
  `SELECT ${TOTALS} FROM a WHERE id < 0`,
  ...['k', 'n', 'd', 's', 'u', 'f', 'l', 'id', 's, n', 'k, u', 'n > 9, s || s'].map(
    (keys) => `SELECT ${keys}, ${TOTALS} FROM a GROUP BY ${keys}`,
  ),
  'SELECT s, count(DISTINCT k), count(DISTINCT u), sum(n) FILTER (WHERE f > 0) FROM a GROUP BY s',
  ...['INNER', 'LEFT', 'RIGHT', 'FULL'].flatMap((type) =>
    [
      'a.id = b.id',
      'a.k = b.k',
      'a.n = b.id',
      'a.u = b.u',
      'a.d = b.d AND a.f < b.f',
      'a.s = b.s AND a.k = b.k',
      'a.l = b.l AND a.n = b.n AND a.f = b.f',
      'a.id < b.id - 1150',
    ].map((on) => `SELECT ${PAIRS} FROM a ${type} JOIN b ON ${on}`),
  ),
  'SELECT a.id, b.l, b.s, c.u FROM a LEFT JOIN b ON a.u = b.u LEFT JOIN b c ON b.k = c.k AND c.n < 3',
  'SELECT b.s, count(*) FROM a JOIN b ON a.n = b.id GROUP BY b.s',
  ...['a', 'b'].flatMap((outer) => {
    const inner = outer === 'a' ? 'b' : 'a'
    return ['', 'NOT'].flatMap((not) => [
      `SELECT id FROM ${outer} o WHERE ${not} EXISTS (SELECT 1 FROM ${inner} i WHERE i.u = o.u)`,
      `SELECT id FROM ${outer} o WHERE ${not} EXISTS (SELECT 1 FROM ${inner} i WHERE i.k = o.k AND i.n > o.n + 30)`,
      `SELECT id, k ${not} IN (SELECT k FROM ${inner} WHERE n = 5) FROM ${outer}`,
      `SELECT id, u ${not} IN (SELECT u FROM ${inner} WHERE u IS NOT NULL) FROM ${outer}`,
    ])
  }),
  'SELECT b.id, g.total FROM b JOIN (SELECT n, 1000000 % count(*) AS total FROM a GROUP BY n) g ON g.n = b.id WHERE b.f > 0',
  ...['PARTITION BY s ORDER BY n', 'ORDER BY k DESC NULLS FIRST', 'PARTITION BY k, l ORDER BY u'].map(
    (
      window,
    ) => `SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, sum(d) OVER w,
      min(u) OVER w, count(k) OVER w FROM a WINDOW w AS (${window})`,
  ),
  `SELECT id, row_number() OVER w, ntile(7) OVER w, lag(u) OVER w, lead(k, 2, id) OVER w, lag(l, 3) OVER w
    FROM a WINDOW w AS (PARTITION BY n ORDER BY id)`,
  'SELECT id, count(*) OVER (), max(k) OVER (PARTITION BY s), sum(n) FILTER (WHERE f > 0) OVER (PARTITION BY u) FROM a',
  ...[
    'ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 FOLLOWING',
    'ORDER BY id ROWS BETWEEN 9 PRECEDING AND 4 PRECEDING',
    'ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING',
    'ORDER BY id ROWS BETWEEN id % 5 PRECEDING AND id % 7 FOLLOWING',
    'ORDER BY id DESC RANGE BETWEEN 40 PRECEDING AND CURRENT ROW',
  ].map(
    (frame) => `SELECT id, sum(d) OVER w, sum(f) OVER w, max(u) OVER w, count(k) OVER w, first_value(u) OVER w,
      last_value(k) OVER w, nth_value(n, 2) OVER w FROM a WINDOW w AS (PARTITION BY s ${frame})`,
  ),
  ...[
    'ORDER BY n RANGE BETWEEN 2 PRECEDING AND 3 FOLLOWING',
    'ORDER BY n DESC NULLS FIRST RANGE BETWEEN 1 FOLLOWING AND 3 FOLLOWING',
    'ORDER BY f RANGE BETWEEN CURRENT ROW AND 0.5e0 FOLLOWING',
    'ORDER BY n GROUPS BETWEEN 2 PRECEDING AND 1 FOLLOWING',
  ].map((frame) => `SELECT id, sum(id) OVER w, min(u) OVER w FROM a WINDOW w AS (PARTITION BY s ${frame})`),
  'SELECT id, e FROM a CROSS JOIN UNNEST(l) t(e)',
  'SELECT a.id, b.id, e FROM a JOIN b ON a.u = b.u CROSS JOIN UNNEST(b.l) t(e)',
  'SELECT s, n, count(*), sum(d), grouping(s, n) FROM a GROUP BY CUBE (s, n)',
  `WITH RECURSIVE r(id, depth) AS (SELECT id, 0 FROM b WHERE id < 9 UNION ALL
    SELECT a.id, depth + 1 FROM r JOIN a ON a.n = r.id WHERE depth < 3) SELECT depth, count(*), sum(id) FROM r GROUP BY 1`,
  'SELECT count(*) FROM (SELECT id FROM b WHERE id < 50 UNION SELECT a.id * 9 + b.id FROM a, b WHERE b.id < 9) t',
  'SELECT k, s FROM a INTERSECT SELECT k, s FROM b',
  'SELECT k, l FROM a EXCEPT SELECT k, l FROM b',
  ...['k', 'k DESC', 'd NULLS FIRST', 's, f DESC', 'u DESC NULLS FIRST', 'l, n'].flatMap((keys) =>
    ['', 'LIMIT 7', 'OFFSET 1500 LIMIT 900'].map((limit) => `SELECT * FROM a ORDER BY ${keys}, id ${limit}`),
  ),
  'SELECT id FROM (SELECT id, k FROM a UNION ALL SELECT -id - 1, n FROM b) t ORDER BY k, id',
  'SELECT count(*) FROM (SELECT 1 FROM a, b OFFSET 10 LIMIT 100000) t',
]

const WAYS = {
  'by default': {},
  'in small batches, with no cache': { batchRows: 37, cacheSize: 0 },
  spilling: { alwaysSpill: true, batchRows: 256, threads: 3 },
}

describe("the executor's answers", () => {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lakewire-answers-')))
  const expected = new Map()
  const inOrder = (sql, rows) => (/ORDER BY[^)]*$/.test(sql) ? rows : rows.toSorted())

  before(async () => {
    const instance = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })
    const duckdb = await instance.connect()
    for (const [table, rows] of Object.entries({ a: 1000, b: 300 })) {
      fs.mkdirSync(path.join(folder, table))
      for (const file of FILES.keys()) {
        await duckdb.run(`COPY (${fileQuery(rows, file, rows)}) TO '${folder}/${table}/${file}' (FORMAT parquet)`)
      }
      await duckdb.run(`CREATE VIEW ${table} AS FROM read_parquet('${folder}/${table}/*')`)
    }
    for (const sql of QUERIES) {
      const rows = (await duckdb.runAndReadAll(sql)).getRows()
      expected.set(
        sql,
        inOrder(
          sql,
          rows.map((row) => row.map((value) => `${value ?? 'NULL'}`).join('|')),
        ),
      )
    }
    instance.closeSync()
  })
  after(() => fs.rmSync(folder, { recursive: true }))

  for (const [way, options] of Object.entries(WAYS)) {
    describe(way, () => {
      let server
      before(async () => {
        server = await startTestServer({ ...options, allowDir: [folder] })
        for (const table of ['a', 'b']) {
          const location = pathToFileURL(path.join(folder, table))
          await server.query(`CREATE TABLE ${table} (${COLUMNS}) WITH (external_location = '${location}')`)
        }
      })
      after(() => server.close())

      for (const sql of QUERIES) {
        it(sql, async () => {
          const { types, rows } = await server.query(sql)
          const text = (value, i) => (types[i].kind === 'double' ? `${value ?? 'NULL'}` : formatValue(types[i], value))
          expect(
            inOrder(
              sql,
              rows.map((row) => row.map(text).join('|')),
            ),
          ).to.deep.equal(expected.get(sql))
          expect(server.executor.memoryInUse().queries).to.equal(0)
        })
      }
    })
  }
})
