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

export function formatUuid(bytes: Uint8Array): string {
  const hex = Buffer.from(bytes).toString('hex')
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`
}
