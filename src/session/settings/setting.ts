import { SqlError } from '../../errors/index.js'

export interface Setting {
  /** As `SHOW` spells it. Clients may write it in any case. */
  readonly name: string
  /** Absent where the session supplies it. */
  readonly initial?: string
  readonly description: string
  /** As `SHOW SESSION` has it, if not `varchar`. */
  readonly type?: string
  /** Gives the value as it is shown, or throws. Absent for a setting that cannot be changed. */
  readonly accept?: (value: string, name: string) => string
}

type Accept = NonNullable<Setting['accept']>

export function settingsByName(settings: readonly Setting[]): ReadonlyMap<string, Setting> {
  return new Map(settings.map((setting) => [setting.name.toLowerCase(), setting]))
}

export function refusedValue(name: string, value: string, accepted: string): SqlError {
  return new SqlError('INVALID_SESSION_PROPERTY', `${name} cannot be '${value}': it must be ${accepted}`)
}

export const anyText: Accept = (value) => value

export function oneOf(...choices: readonly string[]): Accept {
  return (value, name) => {
    const choice = choices.find((choice) => choice.toLowerCase() === value.toLowerCase())
    if (choice === undefined) throw refusedValue(name, value, choices.join(' or '))
    return choice
  }
}

/** Reads Postgres's other spellings of a boolean as `on` and `off`. */
export function flag(...choices: readonly ('on' | 'off')[]): Accept {
  return (value, name) => {
    const plain = value.replace(/^(true|yes|1)$/i, 'on').replace(/^(false|no|0)$/i, 'off')
    return oneOf(...choices)(plain, name)
  }
}

export const DIALECT: Setting = {
  name: 'dialect',
  description: 'Whose meaning SQL has: presto, trino or postgres',
  accept: oneOf('presto', 'trino', 'postgres'),
}

export const MAX_RECURSION_DEPTH: Setting = {
  name: 'max_recursion_depth',
  initial: '10',
  type: 'integer',
  description: 'The most rounds of WITH RECURSIVE in the presto and trino dialects',
  accept(value, name) {
    if (/^[1-9]\d{0,8}$/.test(value)) return value
    throw refusedValue(name, value, 'a whole number from 1')
  },
}
