import type { Dialect } from './dialect.js'
import { POSTGRES } from './postgres/index.js'
import { PRESTO, TRINO } from './presto/index.js'

export type { Dialect, Reuse } from './dialect.js'

export type DialectName = 'presto' | 'trino' | 'postgres'

export const DIALECTS: Readonly<Record<DialectName, Dialect>> = { presto: PRESTO, trino: TRINO, postgres: POSTGRES }
