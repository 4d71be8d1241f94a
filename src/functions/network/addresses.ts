import { arrayOf, BIGINT, BOOLEAN, IPADDRESS, IPPREFIX, VARCHAR } from '../../types/index.js'
import { parseValue, type Exact } from '../../values/index.js'
import {
  addressBits,
  fixedBits,
  highestAddress,
  ipPrefixOf,
  lowestAddress,
  parseIpAddress,
  shareBits,
} from '../../values/ip.js'
import { rememberLast, scalar } from '../declare.js'
import { invalidArgument } from '../numeric.js'

function ipPrefix(address: Uint8Array, length: Exact): Uint8Array {
  const prefix = ipPrefixOf(address, Number(length))
  if (!prefix) throw invalidArgument(`The subnet size must be in range [0, ${addressBits(address)}]`)
  return prefix
}

/** Trino's networks are IPv6 if they are written so, and only those of IPv4 must have no bits beyond their length. */
function parseNetwork(cidr: string): { base: Uint8Array; bits: number } {
  const [, address = '', length] = /^([^/]+)\/(\d+)$/.exec(cidr) ?? []
  const base = parseIpAddress(address)
  const isIpv6 = address.includes(':')
  const bits = Number(length) + (isIpv6 ? 0 : 96)
  if (base && bits <= 128 && (isIpv6 || shareBits(base, ipPrefix(base, Number(length)), 128))) return { base, bits }
  throw invalidArgument(`Invalid CIDR: ${cidr}`)
}

function prepareContains() {
  const networkOf = rememberLast(parseNetwork)
  return (cidr: string, address: Uint8Array) => {
    const { base, bits } = networkOf(cidr)
    return shareBits(base, address, bits)
  }
}

const holdsAddress = (prefix: Uint8Array, address: Uint8Array) => shareBits(prefix, address, fixedBits(prefix))

export const ADDRESSES = [
  scalar('contains', 'Whether a network in CIDR notation holds an address.', {
    args: [VARCHAR, IPADDRESS],
    returns: BOOLEAN,
    prepare: prepareContains,
  }),
  scalar(
    'ip_prefix',
    'The prefix of this length that holds an address.',
    { args: [IPADDRESS, BIGINT], returns: IPPREFIX, impl: ipPrefix },
    {
      args: [VARCHAR, BIGINT],
      returns: IPPREFIX,
      impl: (text: string, length: Exact) => ipPrefix(parseValue(IPADDRESS, text) as Uint8Array, length),
    },
  ),
  scalar('ip_subnet_min', 'The lowest address in a prefix.', {
    args: [IPPREFIX],
    returns: IPADDRESS,
    impl: lowestAddress,
  }),
  scalar('ip_subnet_max', 'The highest address in a prefix.', {
    args: [IPPREFIX],
    returns: IPADDRESS,
    impl: highestAddress,
  }),
  scalar('ip_subnet_range', 'The lowest and the highest address in a prefix.', {
    args: [IPPREFIX],
    returns: arrayOf(IPADDRESS),
    impl: (prefix: Uint8Array) => [lowestAddress(prefix), highestAddress(prefix)],
  }),
  scalar(
    'is_subnet_of',
    'Whether a prefix holds an address, or all of another prefix.',
    { args: [IPPREFIX, IPADDRESS], returns: BOOLEAN, impl: holdsAddress },
    {
      args: [IPPREFIX, IPPREFIX],
      returns: BOOLEAN,
      impl: (outer: Uint8Array, inner: Uint8Array) =>
        fixedBits(outer) <= fixedBits(inner) && holdsAddress(outer, inner),
    },
  ),
]
