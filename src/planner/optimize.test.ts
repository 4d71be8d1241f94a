import { expect } from 'chai'
import { optimized, outline } from './fixtures.test.js'
import { explain } from './index.js'
import { nodesOf } from './tree.js'

const planOf = async (sql, sizes = {}) => outline(await optimized(sql, sizes))

/** Only the joins and the tables, as `(probed type built)`. */
function joinsIn(plan) {
  if (plan.kind === 'scan') return plan.name.split('.').at(-1)
  if (plan.kind !== 'join') return plan.kind === 'aggregate' ? `sum(${joinsIn(plan.input)})` : joinsIn(plan.input)
  const type = plan.type === 'inner' && plan.keys.length === 0 ? 'cross' : plan.type
  return `(${joinsIn(plan.left)} ${type} ${joinsIn(plan.right)})`
}
const orderOf = async (sql, sizes = {}) => joinsIn((await optimized(sql, sizes)).plan)

describe('subqueries', () => {
  it('join an aggregate that is correlated by equality without reading the outer table again', async () => {
    const sql = 'SELECT a1 FROM a WHERE a2 < (SELECT max(b2) FROM b WHERE b1 = a1)'
    expect(await orderOf(sql, { b: [100] })).to.equal('(a inner sum(b))')
  })

  it('make EXISTS and NOT EXISTS plain joins, whatever the condition', async () => {
    const sql = `SELECT a1 FROM a WHERE NOT EXISTS (SELECT * FROM b WHERE b1 = a1 AND b2 <> a2 AND b3 = 1)`
    expect(await planOf(sql)).to.equal('Join anti on a1 = b1 where b2 <> a2 {a; Filter b3 = 1 {b}}')
  })

  it('look for no NULLs where a correlated IN is only a filter', async () => {
    const sql = 'SELECT a1 FROM a WHERE a2 IN (SELECT b2 FROM b WHERE b1 = a1)'
    expect(await orderOf(sql, { b: [100] })).to.equal('(a semi b)')
  })

  it('do not repeat one another in taking the outer values', async () => {
    const subquery = '(SELECT max(b2) FROM b WHERE b1 < a1 GROUP BY b3)'
    const { plan } = await optimized(`SELECT ${Array(10).fill(subquery)} FROM a`)
    expect(nodesOf(plan).filter(({ kind }) => kind === 'scan')).to.have.length(21)
  })

  it('take the outer values from the filtered rows', async () => {
    const { plan } = await optimized('SELECT a1 FROM a WHERE a3 = 1 AND 0 < (SELECT count(*) FROM b WHERE b1 < a1)')
    const scans = nodesOf(plan).filter((node) => node.kind === 'scan' && node.name.endsWith('.a'))
    expect(scans.map(({ pushdown }) => [...pushdown.domains.keys()])).to.deep.equal([['a3'], ['a3']])
  })
})

describe('the order of joins', () => {
  it('builds the smaller side, and turns an outer, semi or anti join round to do so', async () => {
    const sizes = { s: [100], b: [1e6, 100] }
    expect(await orderOf('SELECT 1 FROM s JOIN b ON s1 = b1', sizes)).to.equal('(b inner s)')
    expect(await orderOf('SELECT b2 FROM s LEFT JOIN b ON s1 = b1', sizes)).to.equal('(b right s)')
    expect(await orderOf('SELECT 1 FROM s WHERE s1 IN (SELECT b1 FROM b)', sizes)).to.equal('(b rightSemi s)')
  })

  it('reduces a dimension by its own dimension before it meets the facts', async () => {
    const sql = 'SELECT 1 FROM r, f, d WHERE f1 = d1 AND d2 = r1 AND r2 = 1'
    expect(await orderOf(sql, { f: [1e7, 1e5], d: [1e5, 1e5, 100], r: [100] })).to.equal('(f inner (d inner r))')
  })

  it('joins tables that are equal only by way of a third', async () => {
    const sql = 'SELECT 1 FROM a, f, b WHERE a1 = f1 AND f1 = b1 AND a2 = 1 AND b2 < 5000'
    const sizes = { f: [1e7, 1e5], a: [1e5, 1e5, 10], b: [1e5] }
    expect(await orderOf(sql, sizes)).to.equal('(f inner (a inner b))')
  })

  it('streams a large aggregate past a selective table, whose keys then filter its scan', async () => {
    const sql = 'SELECT total FROM d, (SELECT f1, sum(f2) total FROM f GROUP BY f1) WHERE f1 = d1 AND d2 = 1'
    expect(await orderOf(sql, { f: [1e7, 1e3], d: [1e3, 1e3, 2] })).to.equal('(sum(f) inner d)')
  })

  it('moves a selective semi join down to the table that it reads', async () => {
    const sql = 'SELECT 1 FROM f JOIN d ON f1 = d1 WHERE d2 IN (SELECT s1 FROM s WHERE s2 = 1)'
    expect(await orderOf(sql, { f: [1e7, 1e5], d: [1e5, 1e5, 100], s: [100] })).to.equal('(f inner (d semi s))')
  })

  it('takes two keys between the same tables for one composite key', async () => {
    const { plan } = await optimized('SELECT f3 FROM f, d WHERE f1 = d1 AND f2 = d2', {
      f: [1e7, 1e4, 1e4],
      d: [1e5, 1e4, 1e4],
    })
    expect(plan.estimatedRows).to.be.closeTo(1e7, 1)
  })

  it('expects no more rows from a look-up of a generated key, though few of its values are asked for', async () => {
    const { plan } = await optimized('SELECT f3 FROM f, d WHERE f1 = d1', { f: [1e5, 2e6], d: [2e6] })
    expect(plan.estimatedRows).to.be.closeTo(1e5, 1)
  })

  it('takes the days that are chosen from a long calendar to be among those of the facts', async () => {
    const sql = 'SELECT f3 FROM f, d WHERE f1 = d1 AND d2 = 1'
    const { plan } = await optimized(sql, { f: [1e6, 1000], d: [50_000, 50_000, 500] })
    expect(plan.estimatedRows).to.be.closeTo(1e5, 1)
  })

  // Few enough to try every order; too many for that; and too many for one graph.
  for (const [count, stride] of [
    [8, 7],
    [30, 7],
    [70, 1],
  ]) {
    it(`finds the chain through ${count} tables that are listed in steps of ${stride}`, async () => {
      const names = Array.from({ length: count }, (_, i) => `t${i}_`)
      const listed = names.map((_, i) => names[(i * stride) % count])
      const links = names.slice(1).map((name, i) => `${names[i]}1 = ${name}2`)
      expect(await orderOf(`SELECT 1 FROM ${listed} WHERE ${links.join(' AND ')}`)).not.to.include('cross')
    })
  }

  it('asks for statistics once a scan, and only if there is a join', async () => {
    const asked = []
    await optimized('SELECT count(DISTINCT c1), count(DISTINCT c2) FROM c', {}, (name) => asked.push(name))
    await optimized('SELECT 1 FROM a, b, a x', {}, (name) => asked.push(name))
    expect(asked).to.deep.equal(['a', 'b', 'a'])
  })
})

describe('an aggregate over a join', () => {
  const sizes = { f: [1e7, 1e4], d: [1e4] }

  it('groups the facts by the key before it joins them to the text that names the groups', async () => {
    expect(await orderOf('SELECT ds, sum(f2), count(*) FROM f JOIN d ON f1 = d1 GROUP BY ds', sizes)).to.match(
      /sum\(f\)/,
    )
    expect(await orderOf('SELECT ds, count(f2) FROM d LEFT JOIN f ON f1 = d1 GROUP BY ds', sizes)).to.match(/sum\(f\)/)
    expect(await orderOf('SELECT ds, avg(f2) FROM f JOIN d ON f1 = d1 GROUP BY ds', sizes)).to.match(/sum\(f\)/)
  })

  it('groups them after the join to a small table of keys, and before that to a large one', async () => {
    const sql = 'SELECT ds, y2, sum(f3 / 2.0) FROM f, d, y WHERE f1 = d1 AND f2 = y1 GROUP BY ds, y2'
    const order = await orderOf(sql, { f: [1e7, 1e4, 2000], d: [1e4], y: [2000, 2000, 5] })
    expect(order).to.equal('sum((sum((f inner y)) inner d))')
  })

  const NEAR_MISSES = {
    'the key is nearly unique': 'SELECT ds, sum(f2) FROM f JOIN d ON f3 = d1 GROUP BY ds',
    'an argument can fail': 'SELECT ds, sum(1 / f2) FROM f JOIN d ON f1 = d1 GROUP BY ds',
    'it counts padded rows': 'SELECT ds, count(f2), count(*) FROM d LEFT JOIN f ON f1 = d1 GROUP BY ds',
    'the facts may be padded too': 'SELECT ds, count(*) FROM f FULL JOIN d ON f1 = d1 GROUP BY ds',
  }
  for (const [reason, sql] of Object.entries(NEAR_MISSES)) {
    it(`stays above if ${reason}`, async () => expect(await orderOf(sql, sizes)).not.to.match(/sum\(f\)/))
  }
})

describe('an aggregate that a query has twice', () => {
  const sizes = { f: [1e7, 1e4], d: [1e4, 1e4, 1e3] }
  const TOTALS = 'SELECT f1, sum(f2) s FROM f GROUP BY f1'

  async function runsOf(sql) {
    const { plan } = await optimized(sql, sizes)
    return new Set(nodesOf(plan).filter((node) => node.kind === 'scan' && node.name.endsWith('.f'))).size
  }

  it('runs once, whether it is named or written out', async () => {
    expect(await runsOf(`WITH t AS (${TOTALS}) SELECT f1 FROM t WHERE s = (SELECT max(s) + min(f1) FROM t)`)).to.equal(
      1,
    )
    expect(await runsOf(`SELECT * FROM (${TOTALS}) a, (${TOTALS}) b WHERE a.f1 = b.f1 + 1`)).to.equal(1)
  })

  const NEAR_MISSES = {
    'a literal differs': [TOTALS.replace('f2', 'f2 + 1'), TOTALS.replace('f2', 'f2 + 2')],
    'two columns change places': [TOTALS.replace('f2', 'f2 - f3'), TOTALS.replace('f2', 'f3 - f2')],
    'it is random': Array(2).fill(TOTALS.replace('f2', 'random()')),
    'it has nearly a group for each row': Array(2).fill('SELECT f3 f1, sum(f2) s FROM f GROUP BY f3'),
    'the keys of a join filter its scan': [TOTALS, `SELECT t.* FROM (${TOTALS}) t, d WHERE f1 = d1 AND d2 = 1`],
  }
  for (const [reason, [a, b]] of Object.entries(NEAR_MISSES)) {
    it(`runs twice if ${reason}`, async () => expect(await runsOf(`SELECT * FROM (${a}) a, (${b}) b`)).to.equal(2))
  }
})

describe('a scan', () => {
  const scanOf = async (sql) => nodesOf((await optimized(sql)).plan).find(({ kind }) => kind === 'scan')

  /** In the notation for intervals. */
  async function domainsOf(condition) {
    const { pushdown } = await scanOf(`SELECT 1 FROM t WHERE ${condition}`)
    const print = ({ low, high }) =>
      `${low?.inclusive ? '[' : '('}${low?.value ?? ''},${high?.value ?? ''}${high?.inclusive ? ']' : ')'}`
    return [...pushdown.domains].map(([name, { ranges, nullAllowed }]) =>
      [name, ...ranges.map(print), ...(nullAllowed ? ['NULL'] : [])].join(' '),
    )
  }

  it('reads only the columns that matter', async () => {
    const { columns } = await scanOf('SELECT x FROM (SELECT t1 x, t2 + 1 y, t3 FROM t) WHERE t3 > 0')
    expect(columns.map(({ name }) => name)).to.deep.equal(['t1', 't3'])
  })

  it('is filtered through a chain of projections only while that repeats little work', async () => {
    const chain = (depth) => (depth === 0 ? 'SELECT td x FROM t' : `SELECT x * x x FROM (${chain(depth - 1)})`)
    expect((await scanOf(`SELECT 1 FROM (${chain(3)}) WHERE x > 1`)).pushdown.conditions).to.have.length(1)
    expect((await scanOf(`SELECT 1 FROM (${chain(60)}) WHERE x > 1`)).pushdown).to.equal(undefined)
  })

  const DOMAINS = {
    '(t1, t2) = (1, 2)': ['t1 [1,1]', 't2 [2,2]'],
    't1 > 1 AND t1 <= 5 AND t1 IN (9, 5, 1, 2, NULL)': ['t1 [2,2] [5,5]'],
    't1 < 1 OR t1 BETWEEN 0 AND 3 OR t1 > 3 AND t1 < 4 OR t1 IS NULL': ['t1 (,3] (3,4) NULL'],
    't1 = 1 AND t2 = 1 OR t1 = 2': ['t1 [1,1] [2,2]'],
    't1 > 2 AND t1 < 2': ['t1'],
    'ti < 2.5': ['ti (,2]'],
    "ts LIKE 'ab_d%'": ['ts [ab,ac)'],
    "ts NOT LIKE 'ab%' AND t1 NOT IN (1, 2) AND NOT (td < 1)": [],
  }
  for (const [condition, domains] of Object.entries(DOMAINS)) {
    it(`is told the domains of ${condition}`, async () => expect(await domainsOf(condition)).to.deep.equal(domains))
  }
})

describe('EXPLAIN', () => {
  it('appends a note to the line of the very node that it is about', async () => {
    const query = await optimized('SELECT t1 FROM t LIMIT 1')
    expect(explain(query, (node) => (node === query.plan ? '[note]' : undefined)).split('\n')).to.deep.equal([
      'Output t1',
      '  Limit 1 [note]',
      '    Scan lake.test.t [t1]',
    ])
  })

  it('prints a line a node, and numbers columns that share a name', async () => {
    const query = await optimized(
      "SELECT t.t1, u.t1 FROM t JOIN t u ON t.t2 = u.t2 WHERE u.ts = 'it''s' ORDER BY 1 DESC LIMIT 3",
    )
    expect(explain(query).split('\n')).to.deep.equal([
      'Output t1, t1#2',
      '  Limit 3',
      '    Sort top 3 by t1 DESC',
      '      Join inner on t2 = t2#2 (~100 rows)',
      '        Scan lake.test.t [t1, t2] (~1000 rows)',
      "        Filter ts = 'it''s' (~100 rows)",
      '          Scan lake.test.t [t1#2, t2#2, ts] pruned by ts (~1000 rows)',
    ])
  })
})
