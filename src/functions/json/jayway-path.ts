import { notSupported } from '../../errors/index.js'
import { DOUBLE, INTEGER } from '../../types/index.js'
import { invalidArgument } from '../numeric.js'
import { COMPARISON, COMPARISONS } from './comparisons.js'
import { TextCursor } from './text-cursor.js'
import {
  childrenOf,
  doubleOf,
  isContainer,
  isNumber,
  isObject,
  Typed,
  withDescendants,
  writeTree,
  type JsonNode,
} from './tree.js'

/** The paths that Presto also takes, in the dialect of Jayway JsonPath: wildcards, deep scans, slices and filters. */

/** What a path finds, if anything. One that could find several values gives an array of them. */
type Found = JsonNode | undefined
type Operand = (current: JsonNode, root: JsonNode) => Found
type Condition = (current: JsonNode, root: JsonNode) => boolean

interface Step {
  readonly isPlural?: boolean
  /** Undefined if the step does not apply to the node. */
  select(node: JsonNode, root: JsonNode): JsonNode[] | undefined
}

const QUOTED = /^(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/
const NAME = /^[^\s.[(]+/
const NAME_IN_FILTER = /^[^\s.[()=!<>&|]+/
const INDEX = /^-?\d+/

const unquote = (quoted: string) => quoted.slice(1, -1).replace(/\\(.)/g, '$1')
const present = (found: Found) => found !== undefined

const WILDCARD: Step = { isPlural: true, select: childrenOf }

/** Before a filter it keeps only objects, or those in arrays would be found twice. */
const deepScan = (keeps: (node: JsonNode) => boolean): Step => ({
  isPlural: true,
  select: (node) => withDescendants(node).filter(keeps),
})

const member = (key: string): Step => ({
  select: (node) => (isObject(node) && node.has(key) ? [node.get(key)!] : undefined),
})

/** At the end of a path several keys make one object; anywhere else the path goes on into each. */
function members(keys: readonly string[], isLast: boolean): Step {
  if (keys.length === 1) return member(keys[0])
  return {
    isPlural: !isLast,
    select(node) {
      if (!isObject(node)) return undefined
      const picked = new Map(keys.filter((key) => node.has(key)).map((key) => [key, node.get(key)!]))
      return isLast ? [picked] : childrenOf(picked)
    },
  }
}

function elements(isPlural: boolean, pick: (array: JsonNode[]) => JsonNode[]): Step {
  return { isPlural, select: (node) => (Array.isArray(node) ? pick(node) : undefined) }
}

function subscript(c: TextCursor): Step {
  if (c.accept('*')) return WILDCARD
  if (c.accept('?')) {
    c.expect('(')
    const holds = c.before(')', () => disjunction(c))
    return {
      isPlural: true,
      select: (node, root) => (Array.isArray(node) ? node : [node]).filter((item) => holds(item, root)),
    }
  }
  if (c.at(QUOTED))
    return members(
      c.separated(',', () => unquote(c.expect(QUOTED))),
      c.at(/^\]$/),
    )
  const slice = c.accept(/^(?:-?\d+:(?:-?\d+)?|:-?\d+)/)
  if (slice) {
    const [from, to] = slice.split(':').map((bound) => (bound === '' ? undefined : Number(bound)))
    return elements(true, (array) => array.slice(from, to))
  }
  const indexes = c.separated(',', () => Number(c.expect(INDEX)))
  return elements(indexes.length > 1, (array) => indexes.map((index) => array.at(index) ?? null))
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)

const AGGREGATES = new Map<string, (values: number[]) => number>([
  ['sum', sum],
  ['avg', (values) => sum(values) / values.length],
  ['min', (values) => values.reduce((a, b) => Math.min(a, b))],
  ['max', (values) => values.reduce((a, b) => Math.max(a, b))],
  ['stddev', (values) => Math.sqrt(sum(values.map((x) => x * x)) / values.length - (sum(values) / values.length) ** 2)],
])

function method(name: string): Step {
  if (name === 'length' || name === 'size')
    return { select: (node) => [isContainer(node) ? new Typed(INTEGER, childrenOf(node).length) : null] }
  if (name === 'keys') return { select: (node) => [isObject(node) ? [...node.keys()] : null] }
  const aggregate = AGGREGATES.get(name)
  if (!aggregate) throw notSupported(`The function ${name}() in a JSON path`)
  return {
    select(node) {
      const values = Array.isArray(node) ? node.filter(isNumber).map(doubleOf) : []
      if (values.length === 0) throw invalidArgument(`No numbers for ${name}() in a JSON path`)
      return [new Typed(DOUBLE, aggregate(values))]
    },
  }
}

function step(c: TextCursor, name: RegExp): Step {
  if (c.accept('[')) return c.before(']', () => subscript(c))
  if (c.accept('*')) return WILDCARD
  const key = c.expect(name)
  return c.accept('()') ? method(key) : member(key)
}

function follow(steps: readonly Step[], start: JsonNode, root: JsonNode): Found {
  let nodes = [start]
  let isPlural = false
  for (const step of steps) {
    const selected = nodes.map((node) => step.select(node, root))
    if (!isPlural && selected[0] === undefined) return undefined
    nodes = selected.flatMap((some) => some ?? [])
    isPlural ||= step.isPlural ?? false
  }
  return isPlural ? nodes : nodes[0]
}

function path(c: TextCursor, name: RegExp): Operand {
  const isRelative = c.expect(/^[$@]/) === '@'
  const steps: Step[] = []
  while (c.at(/^[.[]/)) {
    if (c.accept(/^\.{0,2}/) === '..') steps.push(deepScan(c.at(/^\[\s*\?/) ? isObject : isContainer))
    steps.push(step(c, name))
  }
  return (current, root) => follow(steps, isRelative ? current : root, root)
}

function literal(c: TextCursor): JsonNode {
  if (c.at(QUOTED)) return unquote(c.expect(QUOTED))
  if (c.accept('[')) return c.accept(']') ? [] : c.before(']', () => c.separated(',', () => literal(c)))
  const word = c.accept(/^(?:true|false|null)\b/)
  if (word) return word === 'null' ? null : word === 'true'
  return new Typed(DOUBLE, Number(c.expect(/^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/i)))
}

function operand(c: TextCursor): Operand {
  if (c.at(/^[$@]/)) return path(c, NAME_IN_FILTER)
  const value = literal(c)
  return () => value
}

/** NaN for values that have no order. */
function order(a: Found, b: Found): number {
  if (isNumber(a) && isNumber(b)) return doubleOf(a) - doubleOf(b)
  return typeof a === 'string' && typeof b === 'string' ? Number(a > b) - Number(a < b) : NaN
}

function areEqual(a: Found, b: Found): boolean {
  if (isContainer(a) && isContainer(b)) return writeTree(a) === writeTree(b)
  if (isNumber(a) && typeof b === 'string') return b !== '' && doubleOf(a) === Number(b)
  return typeof a === 'string' && isNumber(b) ? areEqual(b, a) : (present(a) && a === b) || order(a, b) === 0
}

const isAmong = (item: Found, list: Found) => Array.isArray(list) && list.some((other) => areEqual(item, other))
const lengthOf = (found: Found) => (typeof found === 'string' || Array.isArray(found) ? found.length : NaN)

const RELATIONS = new Map<string, (a: Found, b: Found) => boolean>([
  ['==', areEqual],
  ['!=', (a, b) => !areEqual(a, b)],
  ['in', isAmong],
  ['nin', (a, b) => !isAmong(a, b)],
  ['contains', (a, b) => (typeof a === 'string' && typeof b === 'string' ? a.includes(b) : isAmong(b, a))],
  ['subsetof', (a, b) => Array.isArray(a) && a.every((item) => isAmong(item, b))],
  ['anyof', (a, b) => Array.isArray(a) && a.some((item) => isAmong(item, b))],
  ['noneof', (a, b) => Array.isArray(a) && !a.some((item) => isAmong(item, b))],
  ['size', (a, b) => isNumber(b) && lengthOf(a) === doubleOf(b)],
  ['empty', (a, b) => lengthOf(a) >= 0 && (lengthOf(a) === 0) === b],
])

function condition(c: TextCursor): Condition {
  if (c.accept('!')) {
    const holds = condition(c)
    return (current, root) => !holds(current, root)
  }
  if (c.accept('(')) return c.before(')', () => disjunction(c))
  const left = operand(c)
  if (c.accept('=~')) throw notSupported('A regular expression in a JSON path')
  const comparison = c.accept(COMPARISON)
  const operator = comparison ?? c.accept(/^[a-z]+/i)?.toLowerCase()
  if (!operator) return (current, root) => present(left(current, root))
  const holds = RELATIONS.get(operator) ?? (comparison ? (a, b) => COMPARISONS[comparison](order(a, b)) : c.fail())
  const right = operand(c)
  return (current, root) => holds(left(current, root), right(current, root))
}

function disjunction(c: TextCursor): Condition {
  const alternatives = c.separated('||', () => c.separated('&&', () => condition(c)))
  return (current, root) => alternatives.some((all) => all.every((holds) => holds(current, root)))
}

export const invalidPath = (text: string): Error => invalidArgument(`Invalid JSON path: '${text}'`)

export function compileJaywayPath(text: string): (root: JsonNode) => Found {
  if (/^\s/.test(text)) throw invalidPath(text)
  const c = new TextCursor(/^[$@]/.test(text) ? text : `$.${text}`, () => invalidPath(text))
  const find = path(c, NAME)
  c.expectEnd()
  return (root) => find(root, root)
}
