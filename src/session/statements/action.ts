import type { Query } from '../../planner/index.js'
import type { Type } from '../../types/index.js'
import type { ResultColumn } from '../api.js'

/** What a statement would do. Making one changes nothing, so the same action serves to describe and to execute. */
export interface Action {
  readonly command: string
  readonly parameterTypes?: readonly Type[]
  readonly perform?: () => void | Promise<void>
  readonly result?: Result
}

/** Every row that a client gets comes from a plan on the executor. */
export interface Result {
  readonly columns: readonly ResultColumn[]
  plan(signal: AbortSignal): Promise<Query>
}
