import type { Scalar } from '../declare.js'
import { COLLECTIONS } from './access.js'

export const COLLECTION_FUNCTIONS: readonly Scalar[] = [...COLLECTIONS]
