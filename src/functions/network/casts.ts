import { box, unbox, type Code } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { typeName } from '../../types/index.js'
import { addressBits, ipAddressOfBytes, ipPrefixOf, lowestAddress } from '../../values/ip.js'
import { UUID_BYTES } from '../../values/uuid.js'
import type { Cast, CastFinder } from '../casts/index.js'
import { scalarToText, textToScalar } from '../casts/text.js'

/** `convert` gives undefined for bytes of the wrong length. */
function converting(convert: (bytes: Uint8Array) => Uint8Array | undefined): Cast {
  return (g, value, _, to) => {
    const cast = (bytes: Uint8Array) => {
      const converted = convert(bytes)
      if (!converted)
        throw new SqlError('INVALID_CAST_ARGUMENT', `Invalid ${typeName(to)} binary length: ${bytes.length}`)
      return converted
    }
    return unbox(g, to, g.call(cast, box(g, value) as Code<Uint8Array>))
  }
}

const sameBytes: Cast = (_g, value, _from, to) => ({ ...value, type: to })
const ifUuid = (bytes: Uint8Array) => (bytes.length === UUID_BYTES ? bytes : undefined)

/** Presto's binary form of a UUID has each half in reverse. */
const reversingHalves = converting((bytes) => ifUuid(bytes)?.map((_, i) => bytes[i ^ 7]))

/** By the full names of the types, since the only varchar that these become is the unbounded one. */
function finder(casts: Readonly<Record<string, Cast>>): CastFinder {
  return (from, to) => casts[`${from.kind} to ${typeName(to)}`]
}

export const networkCasts = finder({
  'varchar to uuid': textToScalar,
  'varchar to ipaddress': textToScalar,
  'varchar to ipprefix': textToScalar,
  'uuid to varchar': scalarToText,
  'ipaddress to varchar': scalarToText,
  'ipprefix to varchar': scalarToText,
  'uuid to varbinary': sameBytes,
  'ipaddress to varbinary': sameBytes,
  'varbinary to uuid': converting(ifUuid),
  'varbinary to ipaddress': converting(ipAddressOfBytes),
  'ipaddress to ipprefix': converting((address) => ipPrefixOf(address, addressBits(address))),
  'ipprefix to ipaddress': converting(lowestAddress),
})

export const prestoNetworkCasts = finder({ 'uuid to varbinary': reversingHalves, 'varbinary to uuid': reversingHalves })
