export { Executor, type ExecutorOptions, type RunOptions } from './executor.js'
export { evaluate } from './loop/evaluate.js'
export type { Progress } from './scheduler/query-run.js'
export type { OperatorProfile, Profile } from './scheduler/profile.js'
