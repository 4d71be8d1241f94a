import { UNKNOWN, type Type } from '../types/index.js'
import type { Description, ExecuteOptions, Execution, ResultColumn, Session, SessionOptions, Statement } from './api.js'
import { StatementContext } from './context.js'
import { parseSql } from './parse.js'
import type { Services } from './services.js'
import { startDeadline, type Deadline } from './settings/time-limits.js'
import { SessionState } from './state.js'
import type { Action } from './statements/action.js'
import { interpret } from './statements/interpret.js'
import { checkParameterCount } from './statements/prepared.js'
import { ROW_COUNT, writeAndCount } from './writes/run-write.js'

/** The way of a statement: parse it, interpret it as an action, and then describe that action or carry it out. */
export class SqlSession implements Session {
  readonly #services: Services
  readonly #state: SessionState

  constructor(services: Services, options: SessionOptions) {
    this.#services = services
    this.#state = new SessionState(options)
  }

  get catalog() {
    return this.#state.catalog
  }

  get schema() {
    return this.#state.schema
  }

  get settings() {
    const { isPostgres, settings } = this.#state
    return isPostgres ? settings.all() : settings.chosen()
  }

  get prepared() {
    return new Map([...this.#state.prepared].map(([name, { text }]) => [name, text]))
  }

  get transaction() {
    return this.#state.transaction?.status ?? 'idle'
  }

  parse(sql: string): Statement[] {
    return parseSql(sql, this.#state.dialect, this.#state.isPostgres ? 'script' : 'single')
  }

  async describe(statement: Statement, declared: readonly (Type | undefined)[]): Promise<Description> {
    const length = Math.max(statement.parameterCount, declared.length)
    const parameters = Array.from({ length }, (_, i) => ({ type: declared[i] }))
    const action = await interpret(statement.tree, new StatementContext(this.#services, this.#state), parameters)
    return {
      parameterTypes: parameters.map(({ type }, i) => type ?? action.parameterTypes?.[i] ?? UNKNOWN),
      columns: this.#columnsOf(action),
    }
  }

  async execute(statement: Statement, options: ExecuteOptions): Promise<Execution> {
    // However short the limit, it must not keep a client from raising it.
    const isSetting = statement.tree.kind === 'set' || statement.tree.kind === 'reset'
    const deadline = isSetting ? undefined : startDeadline(this.#state.settings)
    if (!deadline) return this.#execute(statement, options)
    try {
      const signal = AbortSignal.any([options.signal, deadline.signal])
      const execution = await this.#execute(statement, { ...options, signal })
      return { ...execution, pages: until(deadline, execution.pages) }
    } catch (error) {
      deadline.clear()
      throw error
    }
  }

  async #execute(statement: Statement, { parameters = [], encoding, signal }: ExecuteOptions): Promise<Execution> {
    // A Postgres client may declare, and so bind, parameters that the text does not use.
    checkParameterCount(statement, Math.min(parameters.length, statement.parameterCount), statement.tree.position)
    const context = new StatementContext(this.#services, this.#state, signal)
    const action = await interpret(statement.tree, context, parameters)
    const { command, perform, result, write } = action
    signal.throwIfAborted()
    await perform?.()
    const execution = { command, columns: this.#columnsOf(action), progress: context.progress }
    if (write) {
      const written: Execution['written'] = {}
      return { ...execution, written, pages: writeAndCount(write, context, execution.columns && encoding, written) }
    }
    return { ...execution, pages: result ? context.run(await result.plan(), encoding) : noPages() }
  }

  /** Presto's clients get the number of rows written as a row, and Postgres's in the command tag. */
  #columnsOf({ result, write }: Action): readonly ResultColumn[] | undefined {
    return write && !this.#state.isPostgres ? [ROW_COUNT] : result?.columns
  }

  failTransaction(): void {
    if (this.#state.isPostgres && this.#state.transaction) this.#state.transaction.status = 'failed'
  }
}

async function* noPages(): AsyncGenerator<never, void> {}

async function* until(deadline: Deadline, pages: Execution['pages']): Execution['pages'] {
  try {
    yield* pages
  } finally {
    deadline.clear()
  }
}
