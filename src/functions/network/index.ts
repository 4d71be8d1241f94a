import { randomFillSync } from 'node:crypto'
import { UUID } from '../../types/index.js'
import { UUID_BYTES } from '../../values/uuid.js'
import { scalar, type Scalar } from '../declare.js'
import { ADDRESSES } from './addresses.js'
import { URLS } from './urls.js'

export { networkCasts, prestoNetworkCasts } from './casts.js'

/** Asking for random bytes costs far more than making a few thousand of them. */
const entropy = new Uint8Array(256 * UUID_BYTES)
let used = entropy.length

/** Version 4 of RFC 9562. */
function randomUuid(): Uint8Array {
  if (used === entropy.length) {
    randomFillSync(entropy)
    used = 0
  }
  const uuid = entropy.slice(used, (used += UUID_BYTES))
  uuid[6] = 0x40 | (uuid[6] & 0x0f)
  uuid[8] = 0x80 | (uuid[8] & 0x3f)
  return uuid
}

export const NETWORK_FUNCTIONS: readonly Scalar[] = [
  ...URLS,
  ...ADDRESSES,
  scalar('uuid', 'A random UUID.', { args: [], returns: UUID, volatile: true, impl: randomUuid }),
]
