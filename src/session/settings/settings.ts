import { didYouMean, SqlError } from '../../errors/index.js'
import type { Setting } from './setting.js'
import { TUNING_SETTINGS } from './tuning.js'

type Values = ReadonlyMap<string, string>
type Definitions = ReadonlyMap<string, Setting>

/**
 * A session's settings by lower-case name, in three layers: the defaults, what `SET` gave, and what lasts only until
 * the transaction ends. It never changes, so a rollback is a return to an earlier one.
 */
export class Settings {
  private constructor(
    private readonly definitions: Definitions,
    private readonly defaults: Values,
    private readonly values: Values = new Map(),
    private readonly locals: Values = new Map(),
  ) {}

  /** A Presto client sends what it has `SET` with each request, and `RESET` removes it. */
  static ofRequest(definitions: Definitions, given: Values, defaults: Readonly<Record<string, string>>): Settings {
    const initial = new Settings(definitions, new Map(Object.entries(defaults)))
    return [...given].reduce((settings, [name, value]) => settings.with(name.toLowerCase(), value), initial)
  }

  /** What a Postgres client gives as it connects is what `RESET` returns to. */
  static ofConnection(definitions: Definitions, given: Values, defaults: Readonly<Record<string, string>>): Settings {
    const settings = Settings.ofRequest(definitions, given, defaults)
    return new Settings(definitions, new Map([...settings.defaults, ...settings.values]))
  }

  definition(name: string): Setting {
    const definition = this.definitions.get(name)
    if (definition) return definition
    const tuning = TUNING_SETTINGS.get(name.replace(/^[^.]+(?=\.)/, ''))
    if (tuning) return { ...tuning, name }
    const suggestion = didYouMean(name, [...this.definitions.keys(), ...TUNING_SETTINGS.keys()])
    throw new SqlError('INVALID_SESSION_PROPERTY', `Session property '${name}' does not exist${suggestion}`)
  }

  get(name: string): string {
    return this.locals.get(name) ?? this.values.get(name) ?? this.defaultOf(name)
  }

  /** One that has no default of its own, such as `transaction_read_only`, follows its `default_` twin. */
  defaultOf(name: string): string {
    return this.defaults.get(name) ?? this.definition(name).initial ?? this.get(`default_${name}`)
  }

  /** Of those that have no effect, only the ones that were `SET`. */
  all(): Values {
    return new Map([...this.definitions.keys(), ...this.values.keys()].map((name) => [name, this.get(name)]))
  }

  /** Only those that were `SET`. */
  chosen(): Values {
    return this.values
  }

  /** With no value, the setting returns to its default. */
  with(name: string, value: string | undefined): Settings {
    const values = changed(this.values, name, this.#accept(name, value))
    return new Settings(this.definitions, this.defaults, values, changed(this.locals, name, undefined))
  }

  withLocal(name: string, value: string | undefined): Settings {
    const locals = changed(this.locals, name, this.#accept(name, value) ?? this.defaultOf(name))
    return new Settings(this.definitions, this.defaults, this.values, locals)
  }

  withoutLocals(): Settings {
    return new Settings(this.definitions, this.defaults, this.values)
  }

  reset(): Settings {
    return new Settings(this.definitions, this.defaults)
  }

  #accept(key: string, value: string | undefined): string | undefined {
    const { name, accept } = this.definition(key)
    if (!accept) throw new SqlError('INVALID_SESSION_PROPERTY', `Session property '${name}' cannot be changed`)
    return value === undefined ? undefined : accept(value, name)
  }
}

function changed(values: Values, name: string, value: string | undefined): Values {
  const copy = new Map(values)
  if (value === undefined) copy.delete(name)
  else copy.set(name, value)
  return copy
}
