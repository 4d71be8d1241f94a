import { Word64, words } from './word64.js'

/** Hashes that are not cryptographic, all with a seed of 0. What each returns lasts until the next call of any. */

const ZERO = new Word64()
const [word, hash] = words(2)
const state = words(12)

const XX_PRIMES = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
]
const [P1, P2, P3, P4, P5] = XX_PRIMES.map(Word64.of)
const XX_SEEDS = [XX_PRIMES[0] + XX_PRIMES[1], XX_PRIMES[1], 0n, -XX_PRIMES[0]].map(Word64.of)
const XX_ROTATIONS = [1, 7, 12, 18]

const xxScramble = (lane: Word64) => lane.multiply(P2).rotateLeft(31).multiply(P1)

function xxStripes(bytes: Uint8Array, start: number, end: number): void {
  XX_SEEDS.forEach((seed, i) => state[i].set(seed))
  for (let at = start, i = 0; at < end; at += 8, i++)
    state[i & 3]
      .add(word.load(bytes, at, end).multiply(P2))
      .rotateLeft(31)
      .multiply(P1)
  hash.set(ZERO)
  XX_ROTATIONS.forEach((bits, i) => hash.add(word.set(state[i]).rotateLeft(bits)))
  for (let i = 0; i < 4; i++) hash.xor(xxScramble(state[i])).multiply(P1).add(P4)
}

export function xxHash64(bytes: Uint8Array, start: number, end: number): Word64 {
  let at = end - ((end - start) % 32)
  if (at > start) xxStripes(bytes, start, at)
  else hash.set(P5)
  hash.add(word.setHalves(0, end - start))
  for (; at + 8 <= end; at += 8)
    hash
      .xor(xxScramble(word.load(bytes, at, end)))
      .rotateLeft(27)
      .multiply(P1)
      .add(P4)
  if (at + 4 <= end) {
    hash
      .xor(word.load(bytes, at, at + 4).multiply(P1))
      .rotateLeft(23)
      .multiply(P2)
      .add(P3)
    at += 4
  }
  for (; at < end; at++) hash.xor(word.setHalves(0, bytes[at]).multiply(P5)).rotateLeft(11).multiply(P1)
  return hash.xorShifted(33).multiply(P2).xorShifted(29).multiply(P3).xorShifted(32)
}

const [C1, C2, FINAL_1, FINAL_2] = [
  0x87c37b91114253d5n,
  0x4cf5ad432745937fn,
  0xff51afd7ed558ccdn,
  0xc4ceb9fe1a85ec53n,
].map(Word64.of)
const [FIVE, STEP_1, STEP_2] = [5n, 0x52dce729n, 0x38495ab5n].map(Word64.of)
const MURMUR_HALVES = words(2)

const murmurFinish = (half: Word64) =>
  half.xorShifted(33).multiply(FINAL_1).xorShifted(33).multiply(FINAL_2).xorShifted(33)

/** MurmurHash3 for x64, as its two halves. */
export function murmur3(bytes: Uint8Array, start: number, end: number): readonly Word64[] {
  const h1 = MURMUR_HALVES[0].set(ZERO)
  const h2 = MURMUR_HALVES[1].set(ZERO)
  for (let at = start; at < end; at += 16) {
    const isWholeBlock = at + 16 <= end
    h1.xor(word.load(bytes, at, end).multiply(C1).rotateLeft(31).multiply(C2))
    if (isWholeBlock) h1.rotateLeft(27).add(h2).multiply(FIVE).add(STEP_1)
    h2.xor(
      word
        .load(bytes, at + 8, end)
        .multiply(C2)
        .rotateLeft(33)
        .multiply(C1),
    )
    if (isWholeBlock) h2.rotateLeft(31).add(h1).multiply(FIVE).add(STEP_2)
  }
  word.setHalves(0, end - start)
  h2.xor(word).add(h1.xor(word).add(h2))
  h2.add(murmurFinish(h1).add(murmurFinish(h2)))
  return MURMUR_HALVES
}

const SPOOKY = Word64.of(0xdeadbeefdeadbeefn)
const SPOOKY_BLOCK = 96
const SHORT_MIX = [50, 52, 30, 41, 54, 48, 38, 37, 62, 34, 5, 36]
const SHORT_END = [15, 52, 26, 51, 28, 9, 47, 54, 32, 25, 63]
const LONG_MIX = [11, 32, 43, 31, 17, 28, 39, 57, 55, 54, 22, 46]
const LONG_END = [44, 15, 34, 21, 38, 33, 10, 13, 38, 53, 42, 54]

const ofFour = (i: number) => state[i & 3]
const ofTwelve = (i: number) => state[i % 12]

function spookyShort(bytes: Uint8Array, start: number, end: number): void {
  for (let i = 0; i < 4; i++) state[i].set(i < 2 ? ZERO : SPOOKY)
  let at = start
  const absorb = (first: number) => {
    state[first].add(word.load(bytes, at, end))
    state[first + 1].add(word.load(bytes, at + 8, end))
  }
  for (; at + 16 <= end; at += 16) {
    const startsBlock = (at - start) % 32 === 0
    absorb(startsBlock ? 2 : 0)
    if (startsBlock)
      SHORT_MIX.forEach((bits, i) =>
        ofFour(i).xor(
          ofFour(i + 2)
            .rotateLeft(bits)
            .add(ofFour(i + 3)),
        ),
      )
  }
  if (at < end) absorb(2)
  else for (let i = 2; i < 4; i++) state[i].add(SPOOKY)
  state[3].add(word.setHalves((end - start) << 24, 0))
  SHORT_END.forEach((bits, i) =>
    ofFour(i + 3)
      .xor(ofFour(i + 2))
      .add(ofFour(i + 2).rotateLeft(bits)),
  )
}

function spookyLong(bytes: Uint8Array, start: number, end: number): void {
  state.forEach((lane, i) => lane.set(i % 3 === 2 ? SPOOKY : ZERO))
  let at = start
  for (; at + SPOOKY_BLOCK <= end; at += SPOOKY_BLOCK) {
    for (let i = 0; i < 12; i++) {
      state[i].add(word.load(bytes, at + 8 * i, end))
      ofTwelve(i + 2).xor(ofTwelve(i + 10))
      ofTwelve(i + 11)
        .xor(state[i])
        .add(ofTwelve(i + 1))
      state[i].rotateLeft(LONG_MIX[i])
    }
  }
  state.forEach((lane, i) => lane.add(word.load(bytes, at + 8 * i, end)))
  state[11].add(word.setHalves((end - at) << 24, 0))
  for (let i = 0; i < 3 * 12; i++) {
    ofTwelve(i + 2).xor(ofTwelve(i + 11).add(ofTwelve(i + 1)))
    ofTwelve(i + 1).rotateLeft(LONG_END[i % 12])
  }
}

export function spookyHashV2(bytes: Uint8Array, start: number, end: number): Word64 {
  if (end - start < 2 * SPOOKY_BLOCK) spookyShort(bytes, start, end)
  else spookyLong(bytes, start, end)
  return state[0]
}

const [FNV_BASIS_32, FNV_PRIME_32] = [0x811c9dc5, 0x01000193]
const [FNV_BASIS_64, FNV_PRIME_64] = [0xcbf29ce484222325n, 0x100000001b3n].map(Word64.of)

/** FNV-1a takes in each byte before it multiplies, and FNV-1 after. */
export type FnvVariant = '1' | '1a'

export function fnv32(variant: FnvVariant, bytes: Uint8Array, start: number, end: number): number {
  let value = FNV_BASIS_32 | 0
  for (let at = start; at < end; at++)
    value = variant === '1a' ? Math.imul(value ^ bytes[at], FNV_PRIME_32) : Math.imul(value, FNV_PRIME_32) ^ bytes[at]
  return value
}

export function fnv64(variant: FnvVariant, bytes: Uint8Array, start: number, end: number): Word64 {
  hash.set(FNV_BASIS_64)
  for (let at = start; at < end; at++) {
    word.setHalves(0, bytes[at])
    if (variant === '1a') hash.xor(word).multiply(FNV_PRIME_64)
    else hash.multiply(FNV_PRIME_64).xor(word)
  }
  return hash
}
