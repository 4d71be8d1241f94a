export * from './ast/expressions.js'
export * from './ast/names.js'
export * from './ast/queries.js'
export * from './ast/statements.js'
