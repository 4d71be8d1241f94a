import { DECORRELATED, testRule } from '../fixtures.test.js'
import { simplifyExpressions } from '../simplify/index.js'
import * as conditions from './conditions.js'
import * as distinct from './distinct.js'
import * as empty from './empty.js'
import * as existence from './existence.js'
import * as filters from './filters.js'
import * as joins from './joins.js'
import * as limits from './limits.js'
import * as projects from './projects.js'
import * as summaries from './summaries.js'
import * as transitive from './transitive.js'
import * as windows from './windows.js'

describe('rules for filters', () => {
  testRule(filters, 'mergeFilters', {
    fires: ['SELECT a1 FROM (SELECT * FROM a WHERE a1 > 1) WHERE a2 > 2', 'Filter a1 > 1 AND a2 > 2 {a}'],
    spares: ['SELECT a1 FROM (SELECT * FROM a WHERE a1 > 1 LIMIT 5) WHERE a2 > 2'],
    after: [],
  })
  testRule(filters, 'pushFilterThroughProject', {
    fires: ['SELECT x FROM (SELECT a1 + a2 x FROM a) WHERE x > 1', 'Project x := a1 + a2 {Filter (a1 + a2) > 1 {a}}'],
    spares: ['SELECT x FROM (SELECT random() x FROM a) WHERE x > 0.5'],
  })
  testRule(filters, 'pushFilterThroughAggregate', {
    fires: [
      'SELECT a1 FROM a GROUP BY a1 HAVING count(*) > 1 AND a1 > 2',
      'Filter count > 1 {Aggregate count := count(*) by a1 {Filter a1 > 2 {a}}}',
    ],
    spares: ['SELECT count(*) FROM a HAVING false'],
  })
  testRule(filters, 'pushFilterThroughSort', {
    fires: ['SELECT a1 FROM (SELECT a1 FROM a ORDER BY a1 OFFSET 0) WHERE a1 > 1', 'Sort by a1 {Filter a1 > 1 {a}}'],
    spares: ['SELECT a1 FROM (SELECT a1 FROM a ORDER BY a1 LIMIT 5) WHERE a1 > 1'],
  })
  testRule(filters, 'pushFilterThroughUnion', {
    fires: [
      'SELECT a1 FROM (SELECT a1 FROM a UNION ALL SELECT b1 FROM b) WHERE a1 > 1',
      'Union [a1] {Filter a1#2 > 1 {a}; Filter b1 > 1 {b}}',
    ],
    spares: ['SELECT ad FROM (SELECT ad FROM a UNION ALL SELECT bd FROM b) WHERE ad > random()'],
  })
  testRule(filters, 'pushFilterThroughWindow', {
    fires: [
      'SELECT r FROM (SELECT a1, a2, rank() OVER (PARTITION BY a1 ORDER BY a2) r FROM a) WHERE a1 > 1 AND a2 > 2',
      'Project r := rank {Filter a2 > 2 {Window rank := rank() per a1 by a2 {Filter a1 > 1 {a}}}}',
    ],
    spares: ['SELECT r FROM (SELECT a2, rank() OVER (PARTITION BY a1 ORDER BY a2) r FROM a) WHERE a2 > 2'],
    after: [simplifyExpressions, filters.pushFilterThroughProject],
  })
  testRule(filters, 'pushFilterThroughUnnest', {
    fires: [
      'SELECT x FROM a, UNNEST(ARRAY[a2]) u (x) WHERE a1 > 1 AND x > 2',
      'Filter element > 2 {Unnest ARRAY[a2] as [element] {Filter a1 > 1 {a}}}',
    ],
    spares: ['SELECT x FROM a, UNNEST(ARRAY[a2]) u (x) WHERE x > 2'],
  })
  testRule(filters, 'pushFilterThroughApply', {
    fires: [
      'SELECT a1 FROM a WHERE EXISTS (SELECT * FROM b) AND a1 > 1',
      'Filter exists {Apply exists {Filter a1 > 1 {a}; b}}',
    ],
    spares: ['SELECT a1 FROM a WHERE EXISTS (SELECT * FROM b) OR a1 > 1'],
  })
  testRule(filters, 'mergeFilterIntoJoin', {
    fires: ['SELECT a1 FROM a, b WHERE a1 = b1', 'Join inner where a1 = b1 {a; b}'],
    spares: ['SELECT a1 FROM a LEFT JOIN b ON true WHERE a1 = b1'],
  })
  testRule(filters, 'pushFilterThroughJoin', {
    fires: ['SELECT a1 FROM a LEFT JOIN b ON a1 = b1 WHERE a2 > 1', 'Join left where a1 = b1 {Filter a2 > 1 {a}; b}'],
    spares: [
      'SELECT a1 FROM a LEFT JOIN b ON a1 = b1 WHERE b2 IS NULL',
      'SELECT a1 FROM a FULL JOIN b ON a1 = b1 WHERE a2 IS NULL',
    ],
  })
  testRule(filters, 'pushJoinCondition', {
    fires: [
      'SELECT a1 FROM a JOIN b ON 6 / a2 > 1 AND b2 > 1',
      'Join inner where (6 / a2) > 1 {Filter coalesce(try((6 / a2) > 1), true) {a}; Filter b2 > 1 {b}}',
    ],
    spares: ['SELECT a1 FROM a LEFT JOIN b ON a2 > 1', 'SELECT a1 FROM a JOIN b ON a2 > 1 OR b2 > 1'],
  })
  testRule(transitive, 'inferAcrossJoin', {
    fires: [
      'SELECT a1 FROM (SELECT * FROM a WHERE a1 < 5) LEFT JOIN b ON a1 = b1',
      'Join left where a1 = b1 AND b1 < 5 {Filter a1 < 5 {a}; b}',
    ],
    spares: ['SELECT a1 FROM a LEFT JOIN (SELECT * FROM b WHERE b1 < 5) ON a1 = b1'],
  })
  testRule(conditions, 'dropRepeatedConditions', {
    fires: ['SELECT a1 FROM a WHERE a1 > 1 AND a2 > 1 AND a1 > 1', 'Filter a1 > 1 AND a2 > 1 {a}'],
    spares: ['SELECT a1 FROM a WHERE random() < ad AND random() < ad'],
  })
  testRule(conditions, 'orderConditions', {
    fires: ['SELECT a1 FROM a WHERE lower("as") = \'x\' AND a1 = 1', "Filter a1 = 1 AND lower(as) = 'x' {a}"],
    spares: ['SELECT a1 FROM a WHERE lower("as") <> \'x\' AND 6 / a1 = 1'],
  })
})

describe('rules for joins', () => {
  testRule(joins, 'extractJoinKeys', {
    fires: [
      'SELECT a1 FROM a JOIN b ON b1 = a1 AND a2 < b2 AND a3 IS NOT DISTINCT FROM b3',
      'Join inner on a1 = b1 AND a3 IS NOT DISTINCT FROM b3 where a2 < b2 {a; b}',
    ],
    spares: ['SELECT a1 FROM a JOIN b ON a1 = a2 + b1', 'SELECT a1 FROM a JOIN b ON ad = bd + random()'],
  })
  testRule(joins, 'relaxSingleJoin', {
    fires: ['SELECT a1 FROM a WHERE a2 = (SELECT b1 FROM b LIMIT 1)', 'Filter a2 = b1 {Join left {a; Limit 1 {b}}}'],
    spares: ['SELECT (SELECT max(b3) FROM b WHERE b1 = a1 GROUP BY b2) FROM a'],
    after: DECORRELATED,
  })
  testRule(joins, 'simplifyJoinToOneRow', {
    fires: ['SELECT a1, m FROM a LEFT JOIN (VALUES 1) t (m) ON true', 'Join inner {a; Values [field] of 1 row}'],
    spares: ['SELECT a1, m FROM a LEFT JOIN (VALUES 1) t (m) ON ai = m'],
  })
  testRule(joins, 'markJoinToSemiJoin', {
    fires: ['SELECT a1 FROM a WHERE a1 IN (SELECT b1 FROM b)', 'Project any := true {Join semi where a1 = b1 {a; b}}'],
    spares: ['SELECT a1 FROM a WHERE a1 NOT IN (SELECT b1 FROM b)'],
    after: DECORRELATED,
  })
  testRule(joins, 'leftJoinToAntiJoin', {
    fires: [
      'SELECT a1 FROM a LEFT JOIN b ON a1 = b1 WHERE b1 IS NULL',
      'Project b1 := NULL {Join anti where a1 = b1 {a; b}}',
    ],
    spares: ['SELECT a1 FROM a LEFT JOIN b ON a1 = b1 WHERE b2 IS NULL'],
  })
  testRule(joins, 'narrowOuterJoinsBelowFilter', {
    fires: ['SELECT a1 FROM a FULL JOIN b ON a1 = b1 WHERE b2 > 1', 'Filter b2 > 1 {Join right where a1 = b1 {a; b}}'],
    spares: ['SELECT a1 FROM a LEFT JOIN b ON a1 = b1 WHERE b2 > 1 OR a2 > 1'],
  })
  testRule(joins, 'narrowOuterJoinsBelowJoin', {
    fires: [
      'SELECT a1 FROM a LEFT JOIN b ON a1 = b1 JOIN c ON b2 = c2',
      'Join inner where b2 = c2 {Join inner where a1 = b1 {a; b}; c}',
    ],
    spares: ['SELECT a1 FROM a LEFT JOIN b ON a1 = b1 LEFT JOIN c ON b2 = c2'],
  })
  testRule(existence, 'limitExistenceTest', {
    fires: ['SELECT a1 FROM a WHERE EXISTS (SELECT * FROM b)', 'Filter exists {Join mark as exists {a; Limit 1 {b}}}'],
    spares: ['SELECT a1 FROM a WHERE a1 IN (SELECT b1 FROM b)'],
    after: DECORRELATED,
  })
  testRule(existence, 'summarizeExistenceTest', {
    fires: [
      'SELECT a1 FROM a WHERE EXISTS (SELECT * FROM b WHERE a1 < b1)',
      'Filter exists {Join mark as exists where a1 < min OR a1 < max ' +
        '{a; Aggregate min := min(b1), max := max(b1) by ordinary := b1 = b1 {b}}}',
    ],
    spares: [
      'SELECT a1 FROM a WHERE EXISTS (SELECT * FROM b WHERE a1 = b1)',
      'SELECT a1 FROM a WHERE EXISTS (SELECT * FROM b WHERE NOT (ad <> bd))',
    ],
    after: DECORRELATED,
  })
})

describe('rules for empty plans', () => {
  const after = [simplifyExpressions, empty.propagateEmptyInput]
  testRule(empty, 'propagateEmptyInput', {
    fires: ['SELECT a1 FROM a WHERE 1 > 2', 'Values [a1] of 0 rows'],
    spares: ['SELECT a1 FROM a WHERE a1 > 2'],
  })
  testRule(empty, 'removeEmptyJoin', {
    fires: ['SELECT a1, b1 FROM a LEFT JOIN (SELECT * FROM b LIMIT 0) ON a1 = b1', 'Project b1 := NULL {a}'],
    spares: ['SELECT a1, b1 FROM (SELECT * FROM a LIMIT 0) FULL JOIN b ON a1 = b1'],
    after,
  })
  testRule(empty, 'removeEmptyUnionInputs', {
    fires: ['SELECT a1 FROM a WHERE false UNION ALL SELECT b1 FROM b', 'Project a1 := b1 {b}'],
    spares: ['SELECT count(*) FROM a WHERE false UNION ALL SELECT b1 FROM b'],
    after,
  })
})

describe('rules for sorts, projections and aggregates', () => {
  testRule(limits, 'limitSort', {
    fires: ['SELECT a1 FROM a ORDER BY a1 OFFSET 2 LIMIT 3', 'Limit 3 offset 2 {Sort top 5 by a1 {a}}'],
    spares: ['SELECT a1 FROM a ORDER BY a1 OFFSET 2'],
  })
  testRule(limits, 'dropTrivialSort', {
    fires: ['SELECT a1 FROM (SELECT a1 FROM a LIMIT 1) ORDER BY a1', 'Limit 1 {a}'],
    spares: ['SELECT a1 FROM (SELECT a1 FROM a LIMIT 2) ORDER BY a1'],
  })
  testRule(limits, 'dropUnseenSort', {
    fires: ['SELECT a1 FROM (SELECT a1 FROM a ORDER BY a1), b', 'Join inner {a; b}'],
    spares: ['SELECT a1 FROM (SELECT a1 FROM a ORDER BY a1 LIMIT 2), b'],
  })
  testRule(projects, 'mergeProjects', {
    fires: ['SELECT x * 2 y FROM (SELECT a1 + 1 x FROM a)', 'Project y := (a1 + 1) * 2 {a}'],
    spares: ['SELECT x * x FROM (SELECT a1 + 1 x FROM a)'],
  })
  testRule(projects, 'mergeProjectIntoAggregate', {
    fires: ['SELECT x FROM (SELECT a1 + 1 x FROM a) GROUP BY x', 'Aggregate by x := a1 + 1 {a}'],
    spares: ['SELECT sum(x) FROM (SELECT random() x FROM a)'],
  })
  testRule(summaries, 'fuseSummaries', {
    fires: [
      'SELECT * FROM (SELECT min(a2) x FROM a WHERE a1 = 1), (SELECT max(a2) y FROM a WHERE a1 = 2)',
      'Project x := min, y := max {Aggregate min := min(a2) FILTER (a1 = 1), max := max(a2) FILTER (a1 = 2) ' +
        '{Filter a1 = 1 OR a1 = 2 {a}}}',
    ],
    spares: [
      'SELECT * FROM (SELECT min(a2) FROM a WHERE a1 = 1), (SELECT max(a3) FROM a WHERE a1 = 2)',
      'SELECT * FROM (SELECT count(*) FROM a), (SELECT count(*) FROM b)',
    ],
  })
  testRule(windows, 'mergeWindows', {
    fires: [
      'SELECT *, min(a3) OVER (PARTITION BY a2, a1) FROM (SELECT a1, a2, a3, max(a3) OVER (PARTITION BY a1, a2) FROM a)',
      'Project expr#2 := min {Project expr := max {Window max := max(a3), min := min(a3) per a1, a2 {a}}}',
    ],
    spares: [
      'SELECT *, min(a3) OVER (PARTITION BY a1 ORDER BY a3) FROM (SELECT a1, a3, max(a3) OVER (PARTITION BY a1) FROM a)',
      'SELECT min(max) OVER (PARTITION BY a1) FROM (SELECT a1, max(a3) OVER (PARTITION BY a1) max FROM a)',
    ],
  })
  testRule(distinct, 'expandDistinctCalls', {
    fires: [
      'SELECT a1 FROM a GROUP BY a1 HAVING sum(DISTINCT a2) > max(a3)',
      'Filter sum > max {Aggregate sum := sum(distinct), max := max(max#2) by a1 ' +
        '{Aggregate max#2 := max(a3) by a1, distinct := a2 {a}}}',
    ],
    spares: ['SELECT sum(a2) FROM a'],
  })
})
