import { Word } from './word.js'

/** The 64-bit hashes that decide what Presto's sketches hold. Each result is good until the next call. */

export const PRIME_1 = new Word(0x9e3779b1, 0x85ebca87)
const PRIME_2 = new Word(0xc2b2ae3d, 0x27d4eb4f)
const PRIME_3 = new Word(0x165667b1, 0x9e3779f9)
const PRIME_4 = new Word(0x85ebca77, 0xc2b2ae63)
const PRIME_5 = new Word(0x27d4eb2f, 0x165667c5)

const [hash, second, input] = [new Word(), new Word(), new Word()]

const scramble = (word: Word) => word.multiply(PRIME_2).rotateLeft(31).multiply(PRIME_1)
const absorb = (word: Word) => hash.xor(scramble(word)).rotateLeft(27).multiply(PRIME_1).add(PRIME_4)
const avalanche = () => hash.xorShifted(33).multiply(PRIME_2).xorShifted(29).multiply(PRIME_3).xorShifted(32)

/** One round of xxHash64, which is all that Presto spends on an integer outside of sketches. */
export const scrambleLong = (high: number, low: number): Word => scramble(hash.set(high, low))

export function xxHashLong(high: number, low: number): Word {
  hash.set(0, 8).add(PRIME_5)
  absorb(input.set(high, low))
  return avalanche()
}

const STRIPE = 32
const LANES = [
  { seed: new Word().copy(PRIME_1).add(PRIME_2), turn: 1 },
  { seed: PRIME_2, turn: 7 },
  { seed: new Word(), turn: 12 },
  { seed: new Word(-1, -1).multiply(PRIME_1), turn: 18 },
].map((lane) => ({ ...lane, sum: new Word() }))

function hashStripes(bytes: Uint8Array, start: number, end: number): void {
  hash.set(0, 0)
  for (const { seed, turn, sum } of LANES) {
    sum.copy(seed)
    for (let at = start; at < end - 7; at += STRIPE)
      sum
        .add(input.read(bytes, at, end).multiply(PRIME_2))
        .rotateLeft(31)
        .multiply(PRIME_1)
    hash.add(input.copy(sum).rotateLeft(turn))
    start += 8
  }
  for (const { sum } of LANES) hash.xor(scramble(sum)).multiply(PRIME_1).add(PRIME_4)
}

export function xxHashBytes(bytes: Uint8Array, start: number, end: number): Word {
  let at = end - ((end - start) % STRIPE)
  if (at > start) hashStripes(bytes, start, at)
  else hash.copy(PRIME_5)
  hash.add(input.set(0, end - start))
  for (; at + 8 <= end; at += 8) absorb(input.read(bytes, at, end))
  if (at + 4 <= end) {
    input.read(bytes, at, (at += 4)).multiply(PRIME_1)
    hash.xor(input).rotateLeft(23).multiply(PRIME_2).add(PRIME_3)
  }
  for (; at < end; at++) hash.xor(input.set(0, bytes[at]).multiply(PRIME_5)).rotateLeft(11).multiply(PRIME_1)
  return avalanche()
}

const MURMUR_1 = new Word(0x87c37b91, 0x114253d5)
const MURMUR_2 = new Word(0x4cf5ad43, 0x2745937f)
const FINAL_1 = new Word(0xff51afd7, 0xed558ccd)
const FINAL_2 = new Word(0xc4ceb9fe, 0x1a85ec53)
const [FIVE, STEP_1, STEP_2] = [new Word(0, 5), new Word(0, 0x52dce729), new Word(0, 0x38495ab5)]

const mixFirst = (word: Word) => hash.xor(word.multiply(MURMUR_1).rotateLeft(31).multiply(MURMUR_2))
const mixSecond = (word: Word) => second.xor(word.multiply(MURMUR_2).rotateLeft(33).multiply(MURMUR_1))
const finalMix = (word: Word) => word.xorShifted(33).multiply(FINAL_1).xorShifted(33).multiply(FINAL_2).xorShifted(33)

function finishMurmur(length: number): Word {
  hash.xor(input.set(0, length)).add(second.xor(input))
  second.add(hash)
  return finalMix(hash).add(finalMix(second))
}

/** The first half of MurmurHash3's 128 bits. */
export function murmurBytes(bytes: Uint8Array, start: number, end: number): Word {
  hash.copy(second.set(0, 0))
  let at = start
  for (; at + 16 <= end; at += 16) {
    mixFirst(input.read(bytes, at, end))
      .rotateLeft(27)
      .add(second)
      .multiply(FIVE)
      .add(STEP_1)
    mixSecond(input.read(bytes, at + 8, end))
      .rotateLeft(31)
      .add(hash)
      .multiply(FIVE)
      .add(STEP_2)
  }
  mixFirst(input.read(bytes, at, end))
  mixSecond(input.read(bytes, at + 8, end))
  return finishMurmur(end - start)
}

export function murmurLong(high: number, low: number): Word {
  hash.copy(second.set(0, 0))
  mixFirst(input.set(high, low))
  return finishMurmur(8)
}
