export * from './coercion.js'
export * from './physical.js'
export * from './type.js'
