import { isIPv4, isIPv6 } from 'node:net'

/**
 * An address is held as the 16 bytes of IPv6, with IPv4 mapped to `::ffff:a.b.c.d`. A prefix is its lowest address and
 * then its length, which for IPv4 is at most 32.
 */

const IP_ADDRESS_BYTES = 16

const IPV4_MARK = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff]
const DOT = 0x2e
const DIGIT_ZERO = 0x30

const isIpv4 = (address: Uint8Array): boolean => IPV4_MARK.every((byte, i) => address[i] === byte)

/** The longest that a prefix of this address can be. */
export const addressBits = (address: Uint8Array): number => (isIpv4(address) ? 32 : 128)

/** From the 4 bytes of IPv4 or the 16 of IPv6. */
export function ipAddressOfBytes(bytes: Uint8Array): Uint8Array | undefined {
  if (bytes.length === IP_ADDRESS_BYTES) return bytes
  return bytes.length === 4 ? Uint8Array.of(...IPV4_MARK, ...bytes) : undefined
}

/** Fills the last four bytes of an address. */
function readOctets(text: string, address: Uint8Array): Uint8Array {
  for (let i = 0, at = IPV4_MARK.length; i < text.length; i++) {
    const unit = text.charCodeAt(i)
    if (unit === DOT) at++
    else address[at] = 10 * address[at] + unit - DIGIT_ZERO
  }
  return address
}

function readGroups(text: string, address: Uint8Array): Uint8Array {
  const last = text.lastIndexOf(':') + 1
  if (text.includes('.')) return readOctets(text.slice(last), readGroups(`${text.slice(0, last)}0:0`, address))
  const [head, tail = []] = text.split('::').map((groups) => (groups === '' ? [] : groups.split(':')))
  const put = (group: string, index: number) => {
    const value = parseInt(group, 16)
    address[2 * index] = value >> 8
    address[2 * index + 1] = value
  }
  head.forEach(put)
  tail.forEach((group, i) => put(group, 8 - tail.length + i))
  return address
}

export function parseIpAddress(text: string): Uint8Array | undefined {
  const address = new Uint8Array(IP_ADDRESS_BYTES)
  if (isIPv4(text)) return readOctets(text, address.fill(0xff, 10, 12))
  // What follows a `%` names a network interface, and is no part of the address.
  return isIPv6(text) ? readGroups(text.split('%')[0], address) : undefined
}

/** As RFC 5952 has it: the first of the longest runs of zero groups becomes `::`. */
export function formatIpAddress(address: Uint8Array): string {
  if (isIpv4(address)) return `${address[12]}.${address[13]}.${address[14]}.${address[15]}`
  const groups: string[] = []
  let [longest, longestEnd] = [0, 0]
  for (let i = 0, run = 0; i < 8; i++) {
    groups.push(((address[2 * i] << 8) | address[2 * i + 1]).toString(16))
    run = groups[i] === '0' ? run + 1 : 0
    if (run > longest) [longest, longestEnd] = [run, i + 1]
  }
  if (longest < 2) return groups.join(':')
  return `${groups.slice(0, longestEnd - longest).join(':')}::${groups.slice(longestEnd).join(':')}`
}

/** The bits of an address's byte that lie within the first `bits` of all 128. */
const maskOf = (index: number, bits: number) => (0xff00 >> Math.max(0, Math.min(8, bits - 8 * index))) & 0xff

/** Whether two addresses agree in the first `bits` of all 128. */
export function shareBits(a: Uint8Array, b: Uint8Array, bits: number): boolean {
  for (let i = 0; 8 * i < bits; i++) if ((a[i] ^ b[i]) & maskOf(i, bits)) return false
  return true
}

/** How many of all 128 bits the addresses in a prefix share. */
export const fixedBits = (prefix: Uint8Array): number => prefix[IP_ADDRESS_BYTES] + 128 - addressBits(prefix)

/** Undefined if the address's family has no such length. */
export function ipPrefixOf(address: Uint8Array, length: number): Uint8Array | undefined {
  if (length < 0 || length > addressBits(address)) return undefined
  const prefix = new Uint8Array(IP_ADDRESS_BYTES + 1)
  const bits = length + 128 - addressBits(address)
  for (let i = 0; i < IP_ADDRESS_BYTES; i++) prefix[i] = address[i] & maskOf(i, bits)
  prefix[IP_ADDRESS_BYTES] = length
  return prefix
}

export const lowestAddress = (prefix: Uint8Array): Uint8Array => prefix.slice(0, IP_ADDRESS_BYTES)

export function highestAddress(prefix: Uint8Array): Uint8Array {
  const bits = fixedBits(prefix)
  return lowestAddress(prefix).map((byte, i) => byte | ~maskOf(i, bits))
}

export function parseIpPrefix(text: string): Uint8Array | undefined {
  const match = /^([^/]+)\/(\+?\d+)$/.exec(text)
  const address = match && parseIpAddress(match[1])
  return address ? ipPrefixOf(address, Number(match[2])) : undefined
}

export const formatIpPrefix = (prefix: Uint8Array): string => `${formatIpAddress(prefix)}/${prefix[IP_ADDRESS_BYTES]}`
