import { SqlError } from '../../errors/index.js'
import { refusedValue, type Setting } from './setting.js'
import type { Settings } from './settings.js'

const MILLISECONDS = { ns: 1e-6, us: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }
/** A longer one would fire at once. */
const MAX_TIMER_MILLIS = 2 ** 31 - 1

function millisecondsOf(value: string, name: string): number {
  const [, amount, unit] = /^\s*(\d+(?:\.\d+)?)\s*([num]?s|[mhd])\s*$/.exec(value) ?? []
  if (!unit) throw refusedValue(name, value, 'a duration such as 30s, 5m or 2h')
  return Number(amount) * MILLISECONDS[unit as keyof typeof MILLISECONDS]
}

/** Queries are never queued, so the two mean the same. */
export const TIME_LIMITS: readonly Setting[] = ['query_max_execution_time', 'query_max_run_time'].map((name) => ({
  name,
  initial: '100d',
  description: 'The longest that a statement may run',
  accept: (value) => (millisecondsOf(value, name), value),
}))

export interface Deadline {
  readonly signal: AbortSignal
  clear(): void
}

/** Starts the clock of one statement. Undefined if it may take as long as it likes. */
export function startDeadline(settings: Settings): Deadline | undefined {
  const limit = Math.min(...TIME_LIMITS.map(({ name }) => millisecondsOf(settings.get(name), name)))
  if (limit > MAX_TIMER_MILLIS) return undefined
  const controller = new AbortController()
  const expire = () =>
    controller.abort(new SqlError('EXCEEDED_TIME_LIMIT', `Query exceeded maximum time limit of ${limit / 1000}s`))
  const timer = setTimeout(expire, limit).unref()
  return { signal: controller.signal, clear: () => clearTimeout(timer) }
}
