export * from './physical.js'
export * from './type.js'
