import { testsImpliedBy } from '../domains.js'
import { implied } from '../effects.js'
import { conjuncts } from '../exprs.js'
import { rule } from '../rule.js'
import { outputIds } from '../tree.js'

/**
 * Tells the connector what the filter above a scan will ask. The connector may test a condition on partitions that a
 * guard would have ruled out, so it gets only forms that cannot fail.
 */
export const adviseScan = rule('filter', (node) => {
  const { input: scan } = node
  if (scan.kind !== 'scan') return undefined
  const harmless = implied(node.predicate, outputIds(scan))
  const domains = new Map(testsImpliedBy(harmless).map(({ column, domain }) => [column.name, domain]))
  return { ...node, input: { ...scan, pushdown: { conditions: conjuncts(harmless), domains } } }
})
