import { BIGINT, decimal, DOUBLE, INTEGER, isNumeric, type Type } from '../../types/index.js'
import { decimalToDouble, exact, fitsBits, type Exact, type SqlValue } from '../../values/index.js'
import type { JsonReader } from '../../values/json-reader.js'
import { jsonString } from '../../values/json.js'
import { scaleOf } from '../numeric.js'
import { numberWriter } from './to-json.js'

/** JSON as a tree, for paths that go back and forth in it. */
export type JsonNode = null | boolean | string | Typed | JsonNode[] | JsonObject
export type JsonObject = Map<string, JsonNode>

/** A number, or a value of some type that JSON lacks which was passed to a path. */
export class Typed {
  constructor(
    readonly type: Type,
    readonly value: SqlValue,
  ) {}
}

/** Stands for the type of a whole number too large for a bigint, which has none in SQL. */
export const HUGE_INTEGER = decimal(38, 0)

export const isNumber = (node: JsonNode | undefined): node is Typed => node instanceof Typed && isNumeric(node.type)
export const isObject = (node: JsonNode | undefined): node is JsonObject => node instanceof Map
export const isContainer = (node: JsonNode | undefined): node is JsonNode[] | JsonObject =>
  Array.isArray(node) || isObject(node)

export const childrenOf = (node: JsonNode): JsonNode[] =>
  isObject(node) ? [...node.values()] : Array.isArray(node) ? node : []

export const doubleOf = ({ type, value }: Typed): number => decimalToDouble(value as Exact, scaleOf(type))

export function wholeNumber(digits: string): Typed {
  const value = digits.length <= 15 ? Number(digits) + 0 : exact(BigInt(digits))
  return new Typed(fitsBits(value, 31) ? INTEGER : fitsBits(value, 63) ? BIGINT : HUGE_INTEGER, value)
}

/** The node and all that it holds, each before its children. */
export function withDescendants(node: JsonNode, found: JsonNode[] = []): JsonNode[] {
  found.push(node)
  for (const child of childrenOf(node)) withDescendants(child, found)
  return found
}

export function readTree(reader: JsonReader): JsonNode {
  const kind = reader.peek()
  if (kind === 'array') {
    const elements: JsonNode[] = []
    for (let more = reader.enter(); more; more = reader.nextElement()) elements.push(readTree(reader))
    return elements
  }
  if (kind === 'object') {
    const members: JsonObject = new Map()
    for (let more = reader.enter(); more; more = reader.nextMember()) {
      reader.key()
      members.set(reader.text(), readTree(reader))
    }
    return members
  }
  reader.skip()
  if (kind === 'number') return reader.isPlain ? wholeNumber(reader.text()) : new Typed(DOUBLE, reader.number())
  return kind === 'string' ? reader.text() : kind === 'boolean' ? reader.isTrue : null
}

/** Every `Typed` in the tree must be a number. */
export function writeTree(node: JsonNode, quote = jsonString): string {
  if (typeof node === 'string') return quote(node)
  if (node instanceof Typed) return numberWriter(node.type)(node.value)
  if (Array.isArray(node)) return `[${node.map((element) => writeTree(element, quote)).join()}]`
  if (!isObject(node)) return String(node)
  return `{${Array.from(node, ([key, value]) => `${quote(key)}:${writeTree(value, quote)}`).join()}}`
}
