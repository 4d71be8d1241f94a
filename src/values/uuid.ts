/** A UUID is held as its 16 bytes in the order of its text. */

export const UUID_BYTES = 16

const GROUP_DIGITS = [8, 4, 4, 4, 12]
const FIVE_GROUPS = /^(?:[\da-f]+-){4}[\da-f]+$/i

/** As in Java, the dashes may be out of place: each group then keeps its last digits. */
export function parseUuid(text: string): Uint8Array | undefined {
  if (text.length !== 36 || !FIVE_GROUPS.test(text)) return undefined
  const groups = text.split('-').map((group, i) => group.padStart(GROUP_DIGITS[i], '0').slice(-GROUP_DIGITS[i]))
  return new Uint8Array(Buffer.from(groups.join(''), 'hex'))
}

const HEX_DIGITS = Buffer.from('0123456789abcdef')
const DIGIT_PLACES = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34]
const written = Buffer.alloc(36, '-')

export function formatUuid(bytes: Uint8Array): string {
  for (let i = 0; i < UUID_BYTES; i++) {
    written[DIGIT_PLACES[i]] = HEX_DIGITS[bytes[i] >> 4]
    written[DIGIT_PLACES[i] + 1] = HEX_DIGITS[bytes[i] & 15]
  }
  return written.toString('latin1')
}
