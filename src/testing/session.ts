import type { Engine, Parameter, Session, SessionOptions } from '../session/index.js'
import type { Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'
import { decodeRows, VALUE_ENCODING } from './value-encoder.js'

export interface Answer {
  readonly command: string
  readonly names: readonly string[]
  readonly types: readonly Type[]
  readonly rows: readonly (readonly SqlValue[])[]
}

const DEFAULTS: SessionOptions = { dialect: 'trino', user: 'tester', catalog: 'lake', schema: 'default' }

/** Runs SQL in this process, with no protocol in between. */
export class TestSession {
  readonly session: Session

  constructor(engine: Engine, options: Partial<SessionOptions> = {}) {
    this.session = engine.openSession({ ...DEFAULTS, ...options })
  }

  /** Of a Postgres script, the last statement's answer. */
  async query(sql: string, parameters?: readonly Parameter[], signal = new AbortController().signal): Promise<Answer> {
    let answer: Answer = { command: '', names: [], types: [], rows: [] }
    try {
      for (const statement of this.session.parse(sql)) {
        const options = { parameters, encoding: VALUE_ENCODING, signal }
        const { command, columns = [], pages } = await this.session.execute(statement, options)
        const rows: SqlValue[][][] = []
        for await (const page of pages) rows.push(decodeRows(page))
        const [names, types] = [columns.map(({ name }) => name), columns.map(({ type }) => type)]
        answer = { command, names, types, rows: rows.flat() }
      }
      return answer
    } catch (error) {
      this.session.failTransaction()
      throw error
    }
  }
}
