import { expect } from 'chai'
import { conditionOf, testRule } from '../fixtures.test.js'
import * as comparisons from './comparisons.js'
import * as simplify from './index.js'
import * as logic from './logic.js'

/** By name: a condition, what the rule makes of it, and a near miss. */
const CASES = {
  propagateNull: ['t1 = NULL', 'NULL', 't1 IS DISTINCT FROM NULL'],
  pushNegation: ['NOT (t1 < t2)', 't1 >= t2', 'NOT (td < 1)'],
  flattenConnective: ['t1 = 1 AND true AND t2 = 2', 't1 = 1 AND t2 = 2', 't1 = 1 AND NULL'],
  factorDisjunction: [
    '(t1 = 1 AND t2 = 2) OR (t3 = 3 AND t1 = 1)',
    't1 = 1 AND (t2 = 2 OR t3 = 3)',
    '(t1 > 0 AND 6 / t1 = 1) OR (t1 < 0 AND 6 / t1 = 1)',
  ],
  dropDecidedBranches: ['CASE WHEN false THEN t1 = 1 ELSE t2 = 2 END', 't2 = 2', 'CASE WHEN t1 = 1 THEN true END'],
  singleInToEquality: ['t1 IN (1)', 't1 = 1', 't1 IN (1, 2)'],
  putLiteralOnRight: ['1 < t1', 't1 > 1', 't2 < t1'],
  compareRowsByField: ['(t1, t2) = (t2, t3)', 't1 = t2 AND t2 = t3', '(t1, t2) < (t2, t3)'],
  unwrapCast: ['ti < 2.5', 'ti <= 2', 'CAST(t1 AS integer) < 2'],
}

describe('rules for expressions', () => {
  for (const [name, [sql, expected, nearMiss]] of Object.entries(CASES)) {
    const rule = { ...comparisons, ...logic }[name]
    it(`${name} rewrites ${sql}, and spares ${nearMiss}`, async () => {
      const { condition, print } = await conditionOf(sql)
      expect(print(rule(condition))).to.equal(expected)
      expect(rule((await conditionOf(nearMiss)).condition)).to.equal(undefined)
    })
  }

  testRule(simplify, 'simplifyExpressions', {
    fires: ['SELECT t1 FROM t WHERE t1 < 2 * 3 OR NULL', 'Filter t1 < 6 {t}'],
    spares: ['SELECT t1 FROM t WHERE ti < 1 / 0', 'SELECT t1 FROM t WHERE td < random()'],
    after: [],
  })
})
