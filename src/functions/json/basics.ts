import { BIGINT, BOOLEAN, DOUBLE, JSON_TYPE, VARCHAR, type Type } from '../../types/index.js'
import { decodeText, encodeText, parseInteger, type ByteBuffer, type Exact } from '../../values/index.js'
import { JsonReader, rethrowUnlessMalformed, type JsonKind } from '../../values/json-reader.js'
import { copyJson, unicodeJsonString } from '../../values/json.js'
import { readsBytes, writesBytes } from '../binary/in-place.js'
import { hidden, rememberLast, scalar, type Emit, type ScalarOverload } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { countChildren, passToken, seekElement } from './simple-path.js'
import { readTree, writeTree } from './tree.js'

const reader = new JsonReader()

const onTextOrJson = (others: readonly Type[], returns: Type, emit: Emit): ScalarOverload[] =>
  [VARCHAR, JSON_TYPE].map((json) => ({ args: [json, ...others], returns, emit }))

/** Presto reads one token past the value, and minds only if that is malformed. */
function atEndOrToken(): boolean {
  if (!reader.atEnd()) passToken(reader)
  return true
}

function jsonParse(endsWell: () => boolean): ScalarOverload {
  function parse(out: ByteBuffer, bytes: Uint8Array, start: number, end: number): void {
    try {
      copyJson(reader.reset(bytes, start, end), out, true)
      if (endsWell()) return
    } catch (error) {
      rethrowUnlessMalformed(error)
    }
    throw invalidArgument(`Cannot convert value to JSON: '${decodeText(bytes, start, end)}'`)
  }
  return { args: [VARCHAR], returns: JSON_TYPE, emit: writesBytes(() => parse) }
}

function isJsonScalar(bytes: Uint8Array, start: number, end: number): boolean {
  try {
    const kind = reader.reset(bytes, start, end).skip()
    if (reader.atEnd()) return kind !== 'array' && kind !== 'object'
  } catch (error) {
    rethrowUnlessMalformed(error)
  }
  throw invalidArgument(`Invalid JSON value: ${decodeText(bytes, start, end)}`)
}

/** What `read` makes of an array; null for other JSON, and for JSON that it finds malformed. */
function ofArray<Result>(bytes: Uint8Array, start: number, end: number, read: () => Result): Result | null {
  try {
    return reader.reset(bytes, start, end).peek() === 'array' ? read() : null
  } catch (error) {
    rethrowUnlessMalformed(error)
    return null
  }
}

const arrayLength = (bytes: Uint8Array, start: number, end: number) =>
  ofArray(bytes, start, end, () => countChildren(reader))

/** As on both servers, a string comes without its quotes, although that is not JSON. */
function arrayGet(out: ByteBuffer, bytes: Uint8Array, start: number, end: number, position: Exact) {
  const index = Number(position) + (position < 0 ? (arrayLength(bytes, start, end) ?? 0) : 0)
  return ofArray(bytes, start, end, () => {
    if (!seekElement(reader, index)) return false
    const kind = reader.peek()
    if (kind === 'array' || kind === 'object') out.appendText(writeTree(readTree(reader), unicodeJsonString))
    else if (reader.skip() !== 'null') reader.appendText(out)
    return kind !== 'null'
  })
}

/** `matcher` makes the test of an element of that kind which the reader has just passed. */
function arrayContains<Sought>(type: Type, kind: JsonKind, matcher: (sought: Sought) => () => boolean) {
  const prepare = () => {
    const search = rememberLast((sought: Sought) => {
      const matches = matcher(sought)
      return () => {
        for (let more = reader.enter(); more; more = reader.nextElement())
          if (reader.skip() === kind && matches()) return true
        return false
      }
    })
    return (bytes: Uint8Array, start: number, end: number, sought: Sought) =>
      type === DOUBLE && !Number.isFinite(sought) ? false : ofArray(bytes, start, end, search(sought))
  }
  return onTextOrJson([type], BOOLEAN, readsBytes(prepare, { nullable: true }))
}

export const JSON_BASICS = [
  scalar(
    'json_parse',
    'The JSON that text spells.',
    jsonParse(() => reader.atEnd()),
  ),
  hidden('presto json_parse', jsonParse(atEndOrToken)),
  scalar('json_format', 'The text of JSON.', {
    args: [JSON_TYPE],
    returns: VARCHAR,
    emit: (_, [json]) => ({ ...json, type: VARCHAR }),
  }),
  scalar(
    'is_json_scalar',
    'Whether JSON is neither an array nor an object.',
    ...onTextOrJson(
      [],
      BOOLEAN,
      readsBytes(() => isJsonScalar),
    ),
  ),
  scalar(
    'json_array_length',
    'The number of elements of a JSON array.',
    ...onTextOrJson(
      [],
      BIGINT,
      readsBytes(() => arrayLength, { nullable: true, bits: 31 }),
    ),
  ),
  scalar(
    'json_array_get',
    'The element of a JSON array at an index, where 0 is the first and -1 the last.',
    ...onTextOrJson(
      [BIGINT],
      JSON_TYPE,
      writesBytes(() => arrayGet, { nullable: true }),
    ),
  ),
  scalar(
    'json_array_contains',
    'Whether a JSON array has an element of this kind and value.',
    ...arrayContains(BOOLEAN, 'boolean', (sought: boolean) => () => reader.isTrue === sought),
    ...arrayContains(
      BIGINT,
      'number',
      (sought: Exact) => () =>
        reader.isPlain && (typeof sought === 'number' ? reader.number() : parseInteger(reader.text(), 63)) === sought,
    ),
    ...arrayContains(DOUBLE, 'number', (sought: number) => () => !reader.isPlain && reader.number() === sought),
    ...arrayContains(VARCHAR, 'string', (sought: string) => {
      const text = encodeText(sought)
      return () => reader.textEquals(text)
    }),
  ),
]
