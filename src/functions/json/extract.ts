import { BIGINT, JSON_TYPE, VARCHAR, type Type } from '../../types/index.js'
import { ByteBuffer } from '../../values/index.js'
import { JsonReader, rethrowUnlessMalformed } from '../../values/json-reader.js'
import { copyJson, unicodeJsonString } from '../../values/json.js'
import { readsBytes, writesBytes } from '../binary/in-place.js'
import { hidden, rememberLast, scalar, type Emit, type Scalar, type ScalarOverload } from '../declare.js'
import { ANY_VARCHAR, type Derived } from '../overloads.js'
import { compileJaywayPath, invalidPath } from './jayway-path.js'
import { countChildren, parseSimplePath, seek } from './simple-path.js'
import { childrenOf, isContainer, readTree, writeTree, type JsonNode } from './tree.js'

/** What a function makes of the value that its path finds: either ahead of a reader, or in a tree. */
interface Extraction<Result> {
  fromReader(reader: JsonReader, out: ByteBuffer): Result
  fromTree(node: JsonNode, out: ByteBuffer): Result
}

function written(out: ByteBuffer, text: string): true {
  out.appendText(text)
  return true
}

const AS_JSON: Extraction<boolean> = {
  fromReader(reader, out) {
    copyJson(reader, out, false)
    return true
  },
  fromTree: (node, out) => written(out, writeTree(node, unicodeJsonString)),
}

const AS_SCALAR: Extraction<boolean> = {
  fromReader(reader, out) {
    const kind = reader.peek()
    if (kind === 'null' || kind === 'array' || kind === 'object') return false
    reader.skip()
    reader.appendText(out)
    return true
  },
  fromTree: (node, out) => !isContainer(node) && written(out, typeof node === 'string' ? node : writeTree(node)),
}

const AS_SIZE: Extraction<number> = { fromReader: countChildren, fromTree: (node) => childrenOf(node).length }

type Dialect = 'trino' | 'presto'

/** Gives null where the path finds nothing, or the JSON is malformed before it does. */
function extractor<Result>({ fromReader, fromTree }: Extraction<Result>, dialect: Dialect) {
  const reader = new JsonReader()
  const compile = rememberLast((text: string): ((out: ByteBuffer) => Result | null) => {
    const path = parseSimplePath(text)
    if (path) return (out) => (seek(reader, path) ? fromReader(reader, out) : null)
    if (dialect === 'trino') throw invalidPath(text)
    const find = compileJaywayPath(text)
    return (out) => {
      const found = find(readTree(reader))
      return found === undefined ? null : fromTree(found, out)
    }
  })
  return function extract(out: ByteBuffer, bytes: Uint8Array, start: number, end: number, path: string) {
    reader.reset(bytes, start, end)
    try {
      return compile(path)(out)
    } catch (error) {
      rethrowUnlessMalformed(error)
      return null
    }
  }
}

function pathFunction(
  name: string,
  doc: string,
  [ofText, ofJson]: readonly [Type | Derived, Type],
  emit: (dialect: Dialect) => Emit,
): Scalar[] {
  const overloads = (dialect: Dialect): ScalarOverload[] => [
    { args: [ANY_VARCHAR, VARCHAR], returns: ofText, emit: emit(dialect) },
    { args: [JSON_TYPE, VARCHAR], returns: ofJson, emit: emit(dialect) },
  ]
  return [scalar(name, doc, ...overloads('trino')), hidden(`presto ${name}`, ...overloads('presto'))]
}

export const EXTRACTIONS = [
  ...pathFunction('json_extract', 'The JSON at a path.', [JSON_TYPE, JSON_TYPE], (dialect) =>
    writesBytes(() => extractor(AS_JSON, dialect), { nullable: true }),
  ),
  ...pathFunction(
    'json_extract_scalar',
    'The string, number or boolean at a path, as text.',
    [ANY_VARCHAR, VARCHAR],
    (dialect) => writesBytes(() => extractor(AS_SCALAR, dialect), { nullable: true }),
  ),
  ...pathFunction('json_size', 'The number of elements or members at a path.', [BIGINT, BIGINT], (dialect) =>
    readsBytes(() => extractor(AS_SIZE, dialect).bind(undefined, new ByteBuffer(0)), { nullable: true, bits: 31 }),
  ),
]
