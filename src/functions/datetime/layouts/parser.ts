import { decodeText, findZone, powerOfTen, UTC, zoneAtOffset, type TimeZone } from '../../../values/index.js'
import { invalidArgument } from '../../numeric.js'
import { RANGES, SHORT_NAME_LENGTH, type Layout, type Part } from './layout.js'
import { FIELDS, ParsedFields } from './parsed-fields.js'

const [PLUS, MINUS, COLON, ZERO, Z] = Array.from('+-:0Z', (character) => character.charCodeAt(0))

const upperCase = (byte: number) => (byte >= 0x61 && byte <= 0x7a ? byte - 0x20 : byte)

/** The only abbreviations that Joda-Time reads. */
const ABBREVIATIONS = new Map([
  ...['UT', 'UTC', 'GMT'].map((name) => [name, 'UTC'] as const),
  ...Object.entries({ E: 'New_York', C: 'Chicago', M: 'Denver', P: 'Los_Angeles' }).flatMap(([initial, city]) =>
    ['ST', 'DT'].map((season) => [initial + season, `America/${city}`] as const),
  ),
])

/** A place in a text of UTF-8. */
class Cursor {
  bytes: Uint8Array = new Uint8Array(0)
  at = 0
  end = 0

  accept(byte: number): boolean {
    if (this.at === this.end || upperCase(this.bytes[this.at]) !== byte) return false
    this.at++
    return true
  }

  /** The first `length` bytes of a word, in either case. */
  acceptWord(word: Uint8Array, length = word.length): boolean {
    if (this.at + length > this.end) return false
    for (let i = 0; i < length; i++) if (upperCase(this.bytes[this.at + i]) !== upperCase(word[i])) return false
    this.at += length
    return true
  }

  /** 1 or -1, or 0 if there is none. */
  sign(): number {
    return this.accept(MINUS) ? -1 : Number(this.accept(PLUS))
  }

  /** The number that so many digits make, or -1 if there are too few. */
  digits(fewest: number, most: number): number {
    const { bytes, at: start } = this
    const end = Math.min(this.end, start + most)
    let value = 0
    let at = start
    for (; at < end && bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++) value = 10 * value + bytes[at] - ZERO
    if (at - start < fewest) return -1
    this.at = at
    return value
  }

  /** The zone with the longest name that comes next. */
  zone(lookUp: (name: string) => TimeZone | undefined): TimeZone | undefined {
    const [word] = /^[\w/:+-]{0,40}/.exec(decodeText(this.bytes, this.at, this.end))!
    for (let length = word.length; length > 0; length--) {
      const zone = lookUp(word.slice(0, length))
      if (!zone) continue
      this.at += length
      return zone
    }
    return undefined
  }

  /** `Z`, `+01`, `+0130` or `+01:30`. */
  offset(): TimeZone | undefined {
    if (this.accept(Z)) return UTC
    const sign = this.sign()
    const hours = sign === 0 ? -1 : this.digits(2, 2)
    if (hours < 0) return undefined
    const minutes = this.accept(COLON) ? this.digits(2, 2) : Math.max(0, this.digits(2, 2))
    return minutes < 0 || minutes > 59 ? undefined : zoneAtOffset(sign * (60 * hours + minutes))
  }
}

/** Reads one part, or gives false. */
type Step = (text: Cursor, parser: Parser) => boolean

function fieldStep(part: Extract<Part, { field: unknown }>): Step {
  const index = FIELDS.indexOf(part.field)
  const [least] = RANGES[part.field]
  switch (part.kind) {
    case 'number': {
      const { fewest, most } = part
      return (text, { fields }) => {
        const sign = (least < 0 && text.sign()) || 1
        const value = text.digits(fewest, Math.min(most, 9))
        if (value >= 0) fields.set(index, sign * value)
        return value >= 0
      }
    }
    case 'shortYear':
      return (text, { fields }) => {
        const start = text.at
        const sign = part.isLenient ? text.sign() : 0
        const value = part.isLenient ? text.digits(1, 9) : text.digits(2, 2)
        const isShort = sign === 0 && text.at - start === 2
        fields.set(index, isShort ? part.first + ((value + 100 - (part.first % 100)) % 100) : (sign || 1) * value)
        return value >= 0
      }
    case 'name':
      return (text, { fields }) => {
        const found = part.names.findIndex(
          (name) =>
            text.acceptWord(name) || (name.length > SHORT_NAME_LENGTH && text.acceptWord(name, SHORT_NAME_LENGTH)),
        )
        fields.set(index, least + found)
        return found >= 0
      }
  }
}

const zoneStep =
  (read: (text: Cursor) => TimeZone | undefined): Step =>
  (text, parser) => {
    const zone = read(text)
    if (zone) parser.zone = zone
    return zone !== undefined
  }

const findAbbreviated = (name: string) => (ABBREVIATIONS.has(name) ? findZone(ABBREVIATIONS.get(name)!) : undefined)

function stepOf(part: Part): Step {
  switch (part.kind) {
    case 'literal':
      return (text) => text.acceptWord(part.bytes)
    case 'fraction':
      return (text, { fields }) => {
        const start = text.at
        const value = text.digits(1, part.most)
        if (value >= 0)
          fields.fractionMillis = Math.min(
            part.unit - 1,
            Math.floor((value * part.unit) / Number(powerOfTen(text.at - start))),
          )
        return value >= 0
      }
    case 'offset':
      return zoneStep((text) => text.offset())
    case 'zoneId':
      return zoneStep((text) => text.zone(findZone))
    case 'zoneName':
      return zoneStep((text) => text.zone(findAbbreviated))
    case 'optional': {
      const choices = part.choices.map(sequenceOf)
      return (text, parser) => {
        const start = text.at
        for (const choice of choices) {
          if (choice(text, parser)) break
          text.at = start
        }
        return true
      }
    }
    default:
      return fieldStep(part)
  }
}

function sequenceOf(layout: Layout): Step {
  const steps = layout.map(stepOf)
  return (text, parser) => {
    for (const step of steps) if (!step(text, parser)) return false
    return true
  }
}

/** Parses texts in one layout. */
export class Parser {
  readonly fields = new ParsedFields((reason) => this.#refusal(reason))
  /** Of the text last parsed: the one that it names, or else the one that was assumed. */
  zone = UTC
  readonly #read: Step
  readonly #text = new Cursor()
  #start = 0

  constructor(layout: Layout) {
    this.#read = sequenceOf(layout)
  }

  /** Gives an instant. */
  parse(bytes: Uint8Array, start: number, end: number, assumed: TimeZone): number {
    const text = this.#text
    text.bytes = bytes
    text.at = this.#start = start
    text.end = end
    this.zone = assumed
    this.fields.clear()
    if (!this.#read(text, this) || text.at < end || start === end) {
      const fault = text.at < end ? `malformed at "${this.#from(text.at)}"` : 'too short'
      throw invalidArgument(`Invalid format: "${this.#from(start)}" is ${fault}`)
    }
    const local = this.fields.local()
    const instant = this.zone.toInstant(local)
    if (this.zone.toLocal(instant) === local) return instant
    throw this.#refusal(`Illegal instant due to time zone offset transition (${this.zone.name})`)
  }

  #from(start: number): string {
    return decodeText(this.#text.bytes, start, this.#text.end)
  }

  #refusal(reason: string): Error {
    return invalidArgument(`Cannot parse "${this.#from(this.#start)}": ${reason}`)
  }
}
