export * from './bytes.js'
export * from './limbs.js'
export * from './value.js'
