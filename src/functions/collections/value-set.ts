import { holdsText, isZoned, physicalOf, type Type } from '../../types/index.js'
import { appendKey, ByteBuffer, withoutZone, type Exact, type SqlValue } from '../../values/index.js'

/** Gives each value something that is `===` for the values that count as the same. */
export type Identity = (value: SqlValue) => unknown

const NAN = Symbol('NaN')
const scratch = new ByteBuffer()

const itself: Identity = (value) => value

/** `IS NOT DISTINCT FROM`: NULL is NULL, NaN is NaN, the zeros are one, and a time zone does not count. */
export function identityOf(type: Type): Identity {
  if (isZoned(type)) return (value) => (value === null ? null : withoutZone(value as Exact))
  if (physicalOf(type) === 'float') return (value) => (value === value ? value : NAN)
  if (physicalOf(type) === 'exact' || holdsText(type)) return itself
  return (value) => {
    if (value === null) return null
    scratch.length = 0
    appendKey(scratch, 0, type, value)
    return Buffer.from(scratch.bytes.buffer, 0, scratch.length).toString('latin1')
  }
}

/** For Presto no NaN is the same as another. */
export const prestoIdentityOf = (type: Type): Identity =>
  physicalOf(type) === 'float' ? (value) => (value === value ? value : Symbol()) : identityOf(type)

/** Up to this many values, looking at each is faster than hashing. */
const LONGEST_SCAN = 24

/** Distinct values, numbered from 0 in the order in which they came. */
export class ValueSet {
  readonly #identities: unknown[] = []
  #numbers: Map<unknown, number> | undefined

  constructor(
    private readonly identify: Identity,
    values: readonly SqlValue[] = [],
  ) {
    for (const value of values) this.intern(value)
  }

  /** -1 if the value is absent. */
  numberOf(value: SqlValue): number {
    return this.#find(this.identify(value))
  }

  has(value: SqlValue): boolean {
    return this.numberOf(value) >= 0
  }

  /** Whether the value is new. */
  add(value: SqlValue): boolean {
    return this.#identities.length === this.intern(value)
  }

  /** The value's number, which is the next one if the value is new. */
  intern(value: SqlValue): number {
    const identity = this.identify(value)
    const known = this.#find(identity)
    if (known >= 0) return known
    const number = this.#identities.push(identity) - 1
    if (this.#numbers) this.#numbers.set(identity, number)
    else if (number === LONGEST_SCAN) this.#numbers = new Map(this.#identities.map((each, i) => [each, i]))
    return number
  }

  #find(identity: unknown): number {
    if (this.#numbers) return this.#numbers.get(identity) ?? -1
    const identities = this.#identities
    for (let i = 0; i < identities.length; i++) if (identities[i] === identity) return i
    return -1
  }
}
