import { notSupported, SqlError } from '../../errors/index.js'
import { DOUBLE, INTEGER, MAX_DECIMAL_PRECISION } from '../../types/index.js'
import { parseDecimal } from '../../values/index.js'
import { COMPARISON, COMPARISONS } from './comparisons.js'
import {
  arithmetic,
  asNumber,
  compareItems,
  decimalOfScale,
  fail,
  itemType,
  keyValues,
  negate,
  NUMERIC_METHODS,
  PathFailure,
  wrongType,
} from './standard-items.js'
import { TextCursor } from './text-cursor.js'
import {
  childrenOf,
  doubleOf,
  isContainer,
  isObject,
  Typed,
  wholeNumber,
  withDescendants,
  type JsonNode,
} from './tree.js'

/** The SQL/JSON path language, compiled to closures. Every expression gives a sequence of items. */

export interface Scope {
  readonly root: JsonNode
  /** What each variable stands for, in the order of their names. */
  readonly variables: readonly JsonNode[][]
  /** `@`, inside a filter. */
  readonly current?: JsonNode
  /** `last`, inside a subscript. */
  readonly last?: number
}

export type Path = (scope: Scope) => JsonNode[]
type Accessor = (items: JsonNode[], scope: Scope) => JsonNode[]
/** Null is unknown. */
type Predicate = (scope: Scope) => boolean | null

const NAME = /^[a-z_]\w*/i
const STRING = /^"(?:[^"]|"")*"/
const NUMBER = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/i

const unquote = (quoted: string) => quoted.slice(1, -1).replaceAll('""', '"')

function numberLiteral(text: string): Typed {
  if (/e/i.test(text)) return new Typed(DOUBLE, Number(text))
  const scale = text.split('.')[1]?.length
  if (scale === undefined) return wholeNumber(text)
  const value = parseDecimal(text, MAX_DECIMAL_PRECISION, scale)
  if (value === undefined) throw new SqlError('INVALID_PATH', `The number ${text} is too long`)
  return new Typed(decimalOfScale(scale), value)
}

const only = (items: JsonNode[]): Typed =>
  items.length === 1 ? asNumber(items[0]) : fail('expected a sequence of exactly one number')

/** An array or an object makes a comparison unknown, even if a scalar before it would pass. */
const containersFirst = (items: JsonNode[]) => items.toSorted((a, b) => Number(isContainer(b)) - Number(isContainer(a)))

/** A failure inside a predicate only makes it unknown. */
function unknownOnFailure(predicate: Predicate): Predicate {
  return (scope) => {
    try {
      return predicate(scope)
    } catch (error) {
      if (error instanceof PathFailure) return null
      throw error
    }
  }
}

/** AND, which one false decides, or OR, which one true does. */
function connected(deciding: boolean, predicates: readonly Predicate[]): Predicate {
  return (scope) => {
    const results = predicates.map((predicate) => predicate(scope))
    return results.includes(deciding) ? deciding : results.includes(null) ? null : !deciding
  }
}

class Compiler {
  readonly #c: TextCursor
  readonly #isLax: boolean

  constructor(
    text: string,
    private readonly variables: readonly string[],
  ) {
    const error = (rest: string) => new SqlError('SYNTAX_ERROR', `Invalid JSON path '${text}' at '${rest}'`)
    this.#c = new TextCursor(text, error)
    this.#isLax = this.#c.expect(/^(?:lax|strict)\b/) === 'lax'
  }

  compile(): Path {
    const path = this.#expression()
    this.#c.expectEnd()
    return path
  }

  /** In lax mode an array stands for its elements. */
  #unwrap(items: JsonNode[]): JsonNode[] {
    return this.#isLax && items.some(Array.isArray) ? items.flat() : items
  }

  /** In lax mode JSON of the wrong shape just gives no items. */
  #misshapen(reason: string): JsonNode[] {
    return this.#isLax ? [] : fail(`structural error: ${reason}`)
  }

  #expression(): Path {
    return this.#operators(/^[+-]/, () => this.#operators(/^[*/%]/, () => this.#signed()))
  }

  #operators(operators: RegExp, operand: () => Path): Path {
    let path = operand()
    while (this.#c.at(operators)) {
      const [left, operator, right] = [path, this.#c.expect(operators), operand()]
      path = (scope) => [arithmetic(operator, only(this.#unwrap(left(scope))), only(this.#unwrap(right(scope))))]
    }
    return path
  }

  #signed(): Path {
    const sign = this.#c.accept(/^[+-]/)
    if (sign) {
      const operand = this.#signed()
      return (scope) => this.#unwrap(operand(scope)).map(sign === '-' ? negate : asNumber)
    }
    let path = this.#primary()
    while (this.#c.at(/^[.[?]/)) {
      const [base, access] = [path, this.#accessor()]
      path = (scope) => access(base(scope), scope)
    }
    return path
  }

  #primary(): Path {
    const c = this.#c
    if (c.accept('(')) return c.before(')', () => this.#expression())
    if (c.accept('@')) return ({ current }) => (current === undefined ? fail('@ outside a filter') : [current])
    if (c.accept(/^last\b/))
      return ({ last }) => (last === undefined ? fail('last outside a subscript') : [new Typed(INTEGER, last)])
    const name = c.accept(/^\$\w*/)?.slice(1)
    if (name !== undefined) return name === '' ? ({ root }) => [root] : this.#variable(name)
    const items = [this.#literal()]
    return () => items
  }

  #variable(name: string): Path {
    const index = this.variables.indexOf(name)
    if (index < 0) throw new SqlError('INVALID_PATH', `no value passed for parameter ${name}`)
    return ({ variables }) => variables[index]
  }

  #literal(): JsonNode {
    const c = this.#c
    if (c.at(STRING)) return unquote(c.expect(STRING))
    const word = c.accept(/^(?:true|false|null)\b/)
    return word ? (word === 'null' ? null : word === 'true') : numberLiteral(c.expect(NUMBER))
  }

  #key(): string {
    return this.#c.accept(NAME) ?? unquote(this.#c.expect(STRING))
  }

  #accessor(): Accessor {
    const c = this.#c
    if (c.accept('?')) {
      c.expect('(')
      const holds = c.before(')', () => this.#predicate())
      return (items, scope) => this.#unwrap(items).filter((current) => holds({ ...scope, current }))
    }
    if (c.accept('[')) return c.before(']', () => this.#subscripts())
    if (c.accept('..')) {
      const key = this.#key()
      const own = (item: JsonNode) => (isObject(item) && item.has(key) ? [item.get(key)!] : [])
      return (items) => items.flatMap((item) => withDescendants(item).flatMap(own))
    }
    c.expect('.')
    if (c.accept('*')) return this.#members(undefined)
    const key = this.#key()
    return c.accept('(') ? c.before(')', () => this.#method(key)) : this.#members(key)
  }

  /** Without a key, all of them. */
  #members(key: string | undefined): Accessor {
    return (items) =>
      this.#unwrap(items).flatMap((item) => {
        if (!isObject(item)) return this.#isLax ? [] : wrongType('OBJECT', item)
        if (key === undefined) return childrenOf(item)
        return item.has(key) ? [item.get(key)!] : this.#misshapen(`missing member '${key}' in JSON object`)
      })
  }

  /** In lax mode any other item is an array of one. */
  #asArray(item: JsonNode): JsonNode[] {
    return Array.isArray(item) ? item : this.#isLax ? [item] : wrongType('ARRAY', item)
  }

  #subscripts(): Accessor {
    const c = this.#c
    if (c.accept('*')) return (items) => items.flatMap((item) => this.#asArray(item))
    const ranges = c.separated(',', () => {
      const from = this.#expression()
      return [from, c.accept(/^to\b/) ? this.#expression() : from]
    })
    const select = (array: JsonNode[], scope: Scope) =>
      ranges.flatMap((range) => {
        const last = array.length - 1
        const [from, to] = range.map((bound) => Math.round(doubleOf(only(bound({ ...scope, last })))))
        if (from < 0 || to > last || from > to)
          this.#misshapen(`invalid array subscript: [${from}, ${to}] for array of size ${array.length}`)
        return array.slice(Math.max(from, 0), Math.max(to + 1, 0))
      })
    return (items, scope) => items.flatMap((item) => select(this.#asArray(item), scope))
  }

  #method(name: string): Accessor {
    if (name === 'type') return (items) => items.map(itemType)
    if (name === 'size') return (items) => items.map((item) => new Typed(INTEGER, this.#asArray(item).length))
    if (name === 'keyvalue') return (items) => this.#unwrap(items).flatMap(keyValues)
    if (name === 'datetime') throw notSupported('The datetime method in a JSON path')
    const method = NUMERIC_METHODS.get(name) ?? this.#c.fail()
    return (items) => this.#unwrap(items).map(method)
  }

  #predicate(): Predicate {
    const conjunction = () =>
      connected(
        false,
        this.#c.separated('&&', () => this.#condition()),
      )
    return connected(true, this.#c.separated('||', conjunction))
  }

  #condition(): Predicate {
    const c = this.#c
    if (c.accept('!')) {
      const holds = this.#condition()
      return (scope) => {
        const result = holds(scope)
        return result === null ? null : !result
      }
    }
    if (c.accept(/^exists\s*\(/)) {
      const path = c.before(')', () => this.#expression())
      return unknownOnFailure((scope) => path(scope).length > 0)
    }
    // A parenthesis may open a predicate or an operand.
    const inner = c.attempt(() => c.expect('(') && c.before(')', () => this.#predicate()))
    if (inner) return c.accept(/^is\s+unknown\b/) ? (scope) => inner(scope) === null : inner
    const left = this.#expression()
    if (c.accept('like_regex')) throw notSupported('The like_regex predicate in a JSON path')
    if (c.accept(/^starts\s+with\b/)) {
      return this.#anyPair(left, this.#primary(), (whole, start) =>
        typeof whole === 'string' && typeof start === 'string' ? whole.startsWith(start) : null,
      )
    }
    const operator = c.expect(COMPARISON)
    return this.#anyPair(left, this.#expression(), (a, b) => {
      const order = compareItems(a, b)
      if (a === null && b === null) return operator === '=='
      return order === undefined ? null : COMPARISONS[operator](order)
    })
  }

  /** Lax mode stops at the first pair that passes. Strict mode goes on, in case another cannot be compared. */
  #anyPair(left: Path, right: Path, test: (a: JsonNode, b: JsonNode) => boolean | null): Predicate {
    return unknownOnFailure((scope) => {
      const others = containersFirst(this.#unwrap(right(scope)))
      let found = false
      for (const a of containersFirst(this.#unwrap(left(scope)))) {
        for (const b of others) {
          const result = test(a, b)
          if (result === null || (result && this.#isLax)) return result
          found ||= result
        }
      }
      return found
    })
  }
}

/** The path throws a `PathFailure` where it cannot be followed. */
export const compileStandardPath = (text: string, variables: readonly string[]): Path =>
  new Compiler(text, variables).compile()
