import vm from 'node:vm'
import { SqlError } from '../errors/index.js'

const LIMIT_SECONDS = 10

let runner: { script: vm.Script; context: vm.Context } | undefined

/** Nothing else stops a regular expression that has run away, short of ending its thread. It costs about 70 µs. */
export function withTimeLimit<T>(work: () => T): T {
  runner ??= { script: new vm.Script('work()'), context: vm.createContext() }
  runner.context.work = work
  try {
    return runner.script.runInContext(runner.context, { timeout: 1000 * LIMIT_SECONDS }) as T
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    const message = `A function such as a regular expression took more than ${LIMIT_SECONDS} seconds over one batch of rows`
    throw new SqlError('EXCEEDED_TIME_LIMIT', message)
  } finally {
    runner.context.work = undefined
  }
}
