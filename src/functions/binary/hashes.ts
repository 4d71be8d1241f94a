import { createHmac, hash } from 'node:crypto'
import { crc32 } from 'node:zlib'
import { BIGINT, VARBINARY } from '../../types/index.js'
import type { ByteBuffer } from '../../values/index.js'
import { scalar, type Emit } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { fnv32, fnv64, murmur3, spookyHashV2, xxHash64, type FnvVariant } from './fast-hashes.js'
import { readsBytes, writesBytes, type BytesWriter } from './in-place.js'
import { appendInt32, readsWord } from './numbers.js'
import type { Word64 } from './word64.js'

/** Node makes a digest as a string, a byte to a character, in half the time that it takes to make a Buffer. */
function appendDigest(out: ByteBuffer, digest: string): void {
  out.reserve(digest.length)
  const { bytes, length } = out
  for (let i = 0; i < digest.length; i++) bytes[length + i] = digest.charCodeAt(i)
  out.length += digest.length
}

function appendWord(out: ByteBuffer, { high, low }: Word64): void {
  appendInt32(out, high)
  appendInt32(out, low)
}

const toBytes = (names: string | string[], doc: string, write: BytesWriter) =>
  scalar(names, doc, { args: [VARBINARY], returns: VARBINARY, emit: writesBytes(() => write) })

const toBigint = (name: string, doc: string, emit: Emit) =>
  scalar(name, doc, { args: [VARBINARY], returns: BIGINT, emit })

const SHORT = 128
const copy = new Uint8Array(SHORT)
const SHORT_VIEWS = Array.from({ length: SHORT + 1 }, (_, length) => copy.subarray(0, length))

/** Good until the next call. Copying a short value costs less than making a view of it. */
function viewOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  if (end - start > SHORT) return bytes.subarray(start, end)
  for (let i = start; i < end; i++) copy[i - start] = bytes[i]
  return SHORT_VIEWS[end - start]
}

function cryptographic(algorithm: string) {
  const hmac: BytesWriter<Uint8Array> = (out, bytes, start, end, key) => {
    if (key.length === 0) throw invalidArgument('Empty key')
    appendDigest(out, createHmac(algorithm, key).update(bytes.subarray(start, end)).digest('binary'))
  }
  return [
    toBytes(algorithm, `The ${algorithm.toUpperCase()} hash.`, (out, bytes, start, end) =>
      appendDigest(out, hash(algorithm, viewOf(bytes, start, end), 'binary')),
    ),
    scalar(`hmac_${algorithm}`, `The HMAC of data under a key, with ${algorithm.toUpperCase()}.`, {
      args: [VARBINARY, VARBINARY],
      returns: VARBINARY,
      emit: writesBytes(() => hmac),
    }),
  ]
}

const fnv = (variant: FnvVariant) => [
  toBigint(
    `fnv${variant}_32`,
    `The 32-bit FNV-${variant} hash.`,
    readsBytes(() => (bytes, start, end) => fnv32(variant, bytes, start, end), { bits: 31 }),
  ),
  toBigint(
    `fnv${variant}_64`,
    `The 64-bit FNV-${variant} hash.`,
    readsWord((bytes, start, end) => fnv64(variant, bytes, start, end)),
  ),
]

export const HASHES = [
  ...['md5', 'sha1', 'sha256', 'sha512'].flatMap(cryptographic),
  ...fnv('1'),
  ...fnv('1a'),
  toBigint(
    'crc32',
    'The CRC-32 checksum.',
    readsBytes(() => (bytes, start, end) => crc32(bytes.subarray(start, end)), { bits: 32 }),
  ),
  toBytes('xxhash64', 'The 64-bit xxHash.', (out, bytes, start, end) => appendWord(out, xxHash64(bytes, start, end))),
  toBytes(['murmur3', 'murmur3_x64_128'], 'The 128-bit MurmurHash3.', (out, bytes, start, end) => {
    for (const { high, low } of murmur3(bytes, start, end)) {
      appendInt32(out, low, true)
      appendInt32(out, high, true)
    }
  }),
  toBytes('spooky_hash_v2_32', 'The 32-bit SpookyHash V2.', (out, bytes, start, end) =>
    appendInt32(out, spookyHashV2(bytes, start, end).low),
  ),
  toBytes('spooky_hash_v2_64', 'The 64-bit SpookyHash V2.', (out, bytes, start, end) =>
    appendWord(out, spookyHashV2(bytes, start, end)),
  ),
]
