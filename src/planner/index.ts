export { explain } from './explain.js'
export { optimize } from './optimize.js'
export * from './plan.js'
export type { PlannerContext } from './rule.js'
