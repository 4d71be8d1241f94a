import type { Scalar } from '../declare.js'
import { TEXT_ENCODINGS } from './encodings.js'
import { HASHES } from './hashes.js'
import { NUMBER_ENCODINGS } from './numbers.js'

export const BINARY_FUNCTIONS: readonly Scalar[] = [...TEXT_ENCODINGS, ...NUMBER_ENCODINGS, ...HASHES]
