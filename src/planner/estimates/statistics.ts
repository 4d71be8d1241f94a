import { UNCONSTRAINED, type TableStatistics } from '../../spi/index.js'
import type { Plan, Scan } from '../plan.js'
import { nodesOf } from '../tree.js'

/** Asks for the statistics of all scans at once. */
export async function fetchStatistics(plan: Plan, signal: AbortSignal): Promise<Map<Scan, TableStatistics>> {
  const fetch = async (scan: Scan) => {
    const columns = scan.columns.map(({ name }) => name)
    const constraint = { ...UNCONSTRAINED, domains: scan.pushdown?.domains ?? UNCONSTRAINED.domains }
    return [scan, await scan.table.statistics({ columns, constraint, signal })] as const
  }
  const scans = nodesOf(plan).filter((node) => node.kind === 'scan')
  return new Map(await Promise.all(scans.map(fetch)))
}
