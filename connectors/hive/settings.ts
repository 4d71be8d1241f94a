import { closestMatch } from 'leven'
import { SqlError } from '../../src/errors/index.js'
import type { CatalogContext } from '../../src/spi/index.js'
import { IGNORED_KEYS, REFUSED_KEYS, SATISFIED_KEYS } from './config-keys.js'

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }

/**
 * Typed access to a catalog's properties. It notes the keys that are asked for, so that the others can be judged. A
 * setting may go by several keys. No message repeats a value, as any may be a secret.
 */
export class Settings {
  private readonly honoured = new Set<string>()

  constructor(private readonly context: CatalogContext) {}

  text(...keys: string[]): string | undefined {
    return this.parsed(keys, 'set to a value', (text) => text || undefined)
  }

  flag(...keys: string[]): boolean | undefined {
    const choice = this.choice(['true', 'false'], ...keys)
    return choice && choice === 'true'
  }

  choice<Choice extends string>(choices: readonly Choice[], ...keys: string[]): Choice | undefined {
    return this.parsed(keys, choices.join(' or '), (text) => choices.find((choice) => choice === text.toLowerCase()))
  }

  count(...keys: string[]): number | undefined {
    return this.parsed(keys, 'a whole number', (text) => (/^\d{1,9}$/.test(text) ? Number(text) : undefined))
  }

  /** In milliseconds. */
  duration(...keys: string[]): number | undefined {
    return this.parsed(keys, 'a duration such as 30s', (text) => {
      const [, amount, unit] = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h)$/.exec(text) ?? []
      return Math.min(Math.ceil(Number(amount) * MILLISECONDS[unit]), 2 ** 31 - 1) || undefined
    })
  }

  endpoint(defaultScheme: 'http' | 'https', ...keys: string[]): string | undefined {
    return this.parsed(keys, 'an http or https URL without a user', (text) => {
      const url = URL.parse(text.includes('://') ? text : `${defaultScheme}://${text}`)
      return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : undefined
    })
  }

  /** Call after every setting has been read. */
  judgeOtherKeys(): void {
    const { name, properties, log } = this.context
    for (const [key, value] of properties) {
      if (this.honoured.has(key) || SATISFIED_KEYS.has(key)) continue
      const refusal = REFUSED_KEYS.get(key)
      if (IGNORED_KEYS.has(key)) log(`Catalog ${name}: ${key} has no effect in Lakewire and is ignored`)
      else if (!refusal) throw this.unknown(key)
      else if (!refusal.harmless.includes(value.trim().toLowerCase())) {
        throw this.invalid(`${key} asks for ${refusal.feature}, which is not supported`)
      }
    }
  }

  invalid(problem: string): SqlError {
    return new SqlError('CONFIGURATION_INVALID', `Catalog ${this.context.name}: ${problem}`)
  }

  private unknown(key: string): SqlError {
    const meant = closestMatch(key, [...this.honoured, ...SATISFIED_KEYS, ...REFUSED_KEYS.keys(), ...IGNORED_KEYS])!
    // A secret that slipped onto a line of its own, or lost its equals sign, is parsed as a key.
    const looksLikeKey = /^[\w-]+(\.[\w-]+)+$/.test(key) && key.length <= meant.length + 8
    if (looksLikeKey) return this.invalid(`unknown property ${key}; did you mean ${meant}?`)
    return this.invalid(`a property is unknown, and not shown as it may hold a secret; the nearest is ${meant}`)
  }

  private parsed<T>(keys: readonly string[], expected: string, parse: (text: string) => T | undefined): T | undefined {
    keys.forEach((key) => this.honoured.add(key))
    const [key, second] = keys.filter((key) => this.context.properties.has(key))
    if (second) throw this.invalid(`${key} and ${second} mean the same: keep one`)
    if (!key) return undefined
    const value = parse(this.context.properties.get(key)!.trim())
    if (value === undefined) throw this.invalid(`${key} must be ${expected}`)
    return value
  }
}
