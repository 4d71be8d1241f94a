import type { Expr } from '../../spi/index.js'
import { isVolatile, strictFormOf } from '../effects.js'
import { NO_STATISTICS } from '../estimates/estimate.js'
import { orderConjuncts } from '../estimates/ordering.js'
import { and, conjuncts, fingerprint } from '../exprs.js'
import { rule, type Rule } from '../rule.js'
import { mapExprs } from '../tree.js'

/** a AND a → a. Pushing filters down leaves such pairs, and can leave a lenient form beside its original. */
export const dropRepeatedConditions: Rule = (plan) => {
  const condition = plan.kind === 'filter' ? plan.predicate : plan.kind === 'join' ? plan.condition : undefined
  const all = conjuncts(condition)
  if (all.length < 2) return undefined
  const keys = all.map(fingerprint)
  const isPresent = (strict: Expr | undefined) => strict !== undefined && keys.includes(fingerprint(strict))
  const kept = all.filter(
    (part, i) => (keys.indexOf(keys[i]) === i || isVolatile(part)) && !isPresent(strictFormOf(part)),
  )
  return kept.length < all.length ? mapExprs(plan, (expr) => (expr === condition ? and(kept) : expr)) : undefined
}

/** Tests cheap and selective conditions first. Where there are statistics, ordering the joins does so again. */
export const orderConditions = rule('filter', (node) =>
  node.predicate.kind === 'and' ? { ...node, predicate: orderConjuncts(node.predicate, NO_STATISTICS) } : undefined,
)
