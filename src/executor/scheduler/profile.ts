import type { Plan } from '../../planner/index.js'
import type { Outcome } from '../worker/messages.js'
import type { Flow, Stream } from './flow.js'

export interface OperatorProfile {
  /** How many it put out. */
  rows: number
  /** The workers' time, in milliseconds. Operators that are fused into one loop count towards the one that ends it. */
  milliseconds: number
  /** Decoded by a scan, or held by an operator until its input ended. */
  bytes: number
}

/** What EXPLAIN ANALYZE shows. A node that never ran is missing. */
export type Profile = Map<Plan, OperatorProfile>

/** Fills a profile. A query runs one pipeline at a time, so what a worker reports is for the node being scheduled. */
export class Profiler {
  readonly #counts: { node: OperatorProfile; rows: Float64Array }[] = []
  #scheduling: OperatorProfile | undefined
  #scanning: OperatorProfile | undefined

  constructor(
    private readonly profile: Profile,
    private readonly threads: number,
  ) {}

  async observe(plan: Plan, schedule: () => Promise<Flow>): Promise<Flow> {
    const node = this.profile.get(plan) ?? { rows: 0, milliseconds: 0, bytes: 0 }
    this.profile.set(plan, node)
    // The root stays in charge afterwards, for the pipeline that ends in the result.
    const parent = this.#scheduling ?? node
    this.#scheduling = node
    const flow = await schedule()
    this.#scheduling = parent

    const rows = new Float64Array(new SharedArrayBuffer(8 * this.threads))
    this.#counts.push({ node, rows })
    const counted = (stream: Stream): Stream => ({
      ...stream,
      steps: [...stream.steps, { kind: 'count', rows }],
      morsels: () => {
        if (plan.kind === 'scan') this.#scanning = node
        return stream.morsels()
      },
    })
    return { ...flow, streams: flow.streams.map(counted) }
  }

  charge(milliseconds: number, { chunks = [], scannedBytes = 0 }: Outcome): void {
    if (this.#scanning) this.#scanning.bytes += scannedBytes
    if (!this.#scheduling) return
    this.#scheduling.milliseconds += milliseconds
    for (const { size } of chunks) this.#scheduling.bytes += size
  }

  finish(): void {
    for (const { node, rows } of this.#counts) node.rows += rows.reduce((sum, count) => sum + count)
  }
}
