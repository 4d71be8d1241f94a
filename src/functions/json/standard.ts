import { box, Emitter, js, unbox } from '../../codegen/index.js'
import { notSupported, SqlError } from '../../errors/index.js'
import { BOOLEAN, isNumeric, physicalOf, typeName, VARCHAR, type Type } from '../../types/index.js'
import { ByteBuffer, formatValue, type SqlValue } from '../../values/index.js'
import { JsonReader, rethrowUnlessMalformed } from '../../values/json-reader.js'
import { findCast } from '../casts/index.js'
import { hidden, rememberLast, type CallSite, type Scalar, type ScalarOverload } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { ANY, T, type Derived, type Parameter } from '../overloads.js'
import { PathFailure } from './standard-items.js'
import { compileStandardPath } from './standard-path.js'
import { HUGE_INTEGER, isContainer, isNumber, readTree, Typed, writeTree, type JsonNode } from './tree.js'

/**
 * What the syntax of SQL/JSON is lowered to. JSON comes and goes as varchar, so a RETURNING type is a cast of the
 * result, except in `json_value`. Each `isJson` is true for a value with FORMAT JSON, which goes without saying for a
 * call of `json_query`, `json_object` or `json_array`.
 */

/** What ON ERROR handles. */
type Failure = Pick<PathFailure, 'toError'>

const failure = (code: SqlError['code'], message: string): Failure => ({ toError: () => new SqlError(code, message) })

const BAD_INPUT = failure('JSON_INPUT_CONVERSION_ERROR', 'conversion to JSON failed: malformed JSON')
const badValue = (reason: string) =>
  failure('JSON_VALUE_RESULT_ERROR', `cannot extract SQL scalar from JSON: ${reason}`)
const badOutput = (reason: string) => failure('JSON_OUTPUT_CONVERSION_ERROR', `conversion from JSON failed: ${reason}`)
const [NO_ITEMS, SEVERAL_ITEMS] = ['JSON path found no items', 'JSON path found multiple items']

const reader = new JsonReader()
const input = new ByteBuffer()

function parse(text: string): JsonNode {
  input.length = 0
  input.appendText(text)
  return readTree(reader.reset(input.bytes, 0, input.length))
}

const isDatetime = ({ kind }: Type) => kind === 'date' || kind.startsWith('time')

/** Makes items of an argument's values. Dates and times are text, unless a path is to compare them. */
function itemMaker(type: Type, keepsDatetimes: boolean): (value: SqlValue, isJson: SqlValue) => JsonNode {
  if (physicalOf(type) === 'nested' || type.kind === 'varbinary') throw notSupported(`${typeName(type)} in SQL/JSON`)
  const isTyped = isNumeric(type) || (keepsDatetimes && isDatetime(type))
  return (value, isJson) => {
    if (value === null || typeof value === 'boolean') return value
    return isJson ? parse(value as string) : isTyped ? new Typed(type, value) : formatValue(type, value)
  }
}

function inGroups<Item>(size: number, items: readonly Item[]): Item[][] {
  return Array.from({ length: items.length / size }, (_, i) => items.slice(i * size, (i + 1) * size))
}

/** Follows the path. `passing` is the arguments from `firstPassed` on. */
function evaluator(site: CallSite, firstPassed: number) {
  const makers = inGroups(3, site.args.slice(firstPassed)).map(([, , type]) => itemMaker(type, true))
  const names = inGroups(3, site.literals.slice(firstPassed)).map(([name]) => name as string)
  const compile = rememberLast((text: string) => compileStandardPath(text, names))
  // A path that is wrong fails the query even if no row comes to it.
  if (typeof site.literals[1] === 'string') compile(site.literals[1])
  return (json: string, path: string, passing: readonly SqlValue[]): JsonNode[] | Failure => {
    try {
      const variables = makers.map((make, i) => {
        const [isJson, value] = [passing[3 * i + 1], passing[3 * i + 2]]
        return isJson && value === null ? [] : [make(value, isJson)]
      })
      return compile(path)({ root: parse(json), variables })
    } catch (error) {
      if (error instanceof PathFailure) return error
      rethrowUnlessMalformed(error)
      return BAD_INPUT
    }
  }
}

function recover<Value>(cause: Failure, fails: boolean, fallback: Value): Value {
  if (fails) throw cause.toError()
  return fallback
}

function prepareExists(site: CallSite) {
  const evaluate = evaluator(site, 4)
  return (json: string | null, path: string, fails: boolean, onError: boolean | null, ...passing: SqlValue[]) => {
    if (json === null) return null
    const items = evaluate(json, path, passing)
    return Array.isArray(items) ? items.length > 0 : recover(items, fails, onError)
  }
}

/** The type of an item is known only once it is found, so its cast is compiled then. Undefined if the cast fails. */
function compileCast(from: Type, { returns, timeZone }: CallSite): (value: SqlValue) => SqlValue | undefined {
  const cast = from === HUGE_INTEGER ? undefined : findCast(from, returns)
  if (!cast) return () => undefined
  const argument: SqlValue[] = [null]
  const run = Emitter.generate(timeZone, (g) =>
    box(g, cast(g, unbox(g, from, js<SqlValue>`${g.bind(argument)}[0]`), from, returns)),
  )
  return (value) => {
    argument[0] = value
    try {
      return run(0, 1)
    } catch (error) {
      if (error instanceof SqlError) return undefined
      throw error
    }
  }
}

function prepareValue(site: CallSite) {
  const evaluate = evaluator(site, 6)
  const casts = new Map<string, ReturnType<typeof compileCast>>()
  const convert = (item: JsonNode): SqlValue | undefined => {
    if (item === null || isContainer(item)) return item === null ? null : undefined
    const { type, value } = item instanceof Typed ? item : new Typed(typeof item === 'string' ? VARCHAR : BOOLEAN, item)
    if (type === site.returns) return value
    const name = typeName(type)
    if (!casts.has(name)) casts.set(name, compileCast(type, site))
    return casts.get(name)!(value)
  }
  const unfit = badValue(`JSON path found an item that cannot be converted to ${typeName(site.returns)}`)
  return (
    json: string | null,
    path: string,
    failsOnEmpty: boolean,
    onEmpty: SqlValue,
    fails: boolean,
    onError: SqlValue,
    ...passing: SqlValue[]
  ) => {
    if (json === null) return null
    const items = evaluate(json, path, passing)
    if (!Array.isArray(items)) return recover(items, fails, onError)
    if (items.length === 0) return recover(badValue(NO_ITEMS), failsOnEmpty, onEmpty)
    if (items.length > 1) return recover(badValue(SEVERAL_ITEMS), fails, onError)
    const value = convert(items[0])
    return value === undefined ? recover(unfit, fails, onError) : value
  }
}

function prepareQuery(site: CallSite) {
  const evaluate = evaluator(site, 8)
  return (
    json: string | null,
    path: string,
    failsOnEmpty: boolean,
    onEmpty: string | null,
    fails: boolean,
    onError: string | null,
    wrapper: 'without' | 'conditional' | 'unconditional',
    omitsQuotes: boolean,
    ...passing: SqlValue[]
  ) => {
    if (omitsQuotes && wrapper !== 'without') throw invalidArgument('OMIT QUOTES cannot go with an array wrapper')
    if (json === null) return null
    const items = evaluate(json, path, passing)
    if (!Array.isArray(items)) return recover(items, fails, onError)
    if (items.length === 0) return recover(badOutput(NO_ITEMS), failsOnEmpty, onEmpty)
    if (items.some((item) => item instanceof Typed && !isNumber(item)))
      return recover(badOutput('JSON path returned a value that cannot be represented as JSON'), fails, onError)
    const [first] = items
    if (wrapper === 'unconditional' || (wrapper === 'conditional' && (items.length > 1 || !isContainer(first))))
      return writeTree(items)
    if (items.length > 1) return recover(badOutput(SEVERAL_ITEMS), fails, onError)
    return omitsQuotes && typeof first === 'string' ? first : writeTree(first)
  }
}

function constructed(build: () => JsonNode): string {
  try {
    return writeTree(build())
  } catch (error) {
    rethrowUnlessMalformed(error)
    throw BAD_INPUT.toError()
  }
}

function prepareArray(site: CallSite) {
  const makers = inGroups(2, site.args.slice(1)).map(([, type]) => itemMaker(type, false))
  return (keepsNulls: boolean, ...elements: SqlValue[]) =>
    constructed(() =>
      inGroups(2, elements).flatMap(([isJson, value], i) =>
        value === null && !keepsNulls ? [] : [makers[i](value, isJson)],
      ),
    )
}

/** Trino writes an object's members in the order of the Java HashMap in which it gathered them. */
function inHashOrder(members: ReadonlyMap<string, JsonNode>): JsonNode {
  let buckets = 16
  while (members.size > 0.75 * buckets) buckets *= 2
  const bucketOf = (key: string) => {
    let hash = 0
    for (let i = 0; i < key.length; i++) hash = (31 * hash + key.charCodeAt(i)) | 0
    return (hash ^ (hash >>> 16)) & (buckets - 1)
  }
  return new Map([...members].sort(([a], [b]) => bucketOf(a) - bucketOf(b)))
}

function prepareObject(site: CallSite) {
  const makers = inGroups(3, site.args.slice(2)).map(([, , type]) => itemMaker(type, false))
  return (keepsNulls: boolean, hasUniqueKeys: boolean, ...pairs: SqlValue[]) =>
    constructed(() => {
      const members = new Map<string, JsonNode>()
      inGroups(3, pairs).forEach(([key, isJson, value], i) => {
        if (typeof key !== 'string')
          throw invalidArgument('null value passed for JSON object key to JSON_OBJECT function')
        if (value === null && !keepsNulls) return
        if (!members.has(key)) members.set(key, makers[i](value, isJson))
        else if (hasUniqueKeys) throw invalidArgument('duplicate key passed to JSON_OBJECT function')
        else throw notSupported('A JSON object with a duplicate key')
      })
      return inHashOrder(members)
    })
}

/** Takes these arguments, and any number more. */
function lowered(
  name: string,
  args: readonly Parameter[],
  returns: Type | Derived,
  prepare: (site: CallSite) => (...args: never[]) => SqlValue,
): Scalar {
  const overload: ScalarOverload = { args, returns, prepare, acceptsNulls: true, nullable: true }
  return hidden(name, overload, { ...overload, args: [...args, ANY], variadic: true })
}

/** The first three end with `name, isJson, value` for each PASSING parameter. A name that is not quoted is upper case. */
export const STANDARD_JSON = [
  // json, path, ERROR ON ERROR, the result ON ERROR otherwise (false unless stated)
  lowered('json exists', [VARCHAR, VARCHAR, BOOLEAN, BOOLEAN], BOOLEAN, prepareExists),
  // json, path, ERROR ON EMPTY, the default ON EMPTY, ERROR ON ERROR, the default ON ERROR. Each default is a value or
  // a NULL of the RETURNING type.
  lowered('json value', [VARCHAR, VARCHAR, BOOLEAN, T, BOOLEAN, T], T, prepareValue),
  // As above, where a default is NULL, '[]' or '{}'; then 'without', 'conditional' or 'unconditional', and OMIT QUOTES.
  lowered(
    'json query',
    [VARCHAR, VARCHAR, BOOLEAN, VARCHAR, BOOLEAN, VARCHAR, VARCHAR, BOOLEAN],
    VARCHAR,
    prepareQuery,
  ),
  // NULL ON NULL (false unless stated), then `isJson, value` for each element.
  lowered('json array', [BOOLEAN], VARCHAR, prepareArray),
  // NULL ON NULL (true unless stated), WITH UNIQUE KEYS, then `key, isJson, value` for each member.
  lowered('json object', [BOOLEAN, BOOLEAN], VARCHAR, prepareObject),
]
