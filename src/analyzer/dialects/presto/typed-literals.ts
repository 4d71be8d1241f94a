import { notSupported } from '../../../errors/index.js'
import type { Literal } from '../../../spi/index.js'
import type * as ast from '../../../sql/index.js'
import { char, timestamp, typeName, type TimestampType, type Type } from '../../../types/index.js'
import { parseTimestamp, textLength, tryParseValue } from '../../../values/index.js'
import { decimalLiteral, invalidLiteral, literalIfAny } from '../literals.js'
import { MAX_TIMESTAMP_PRECISION } from '../type-names.js'

const ENDS_IN_ZONE = /(?::\d+(?:\.\d+)?\s*|\d\s+)(?:[a-z][\w/+-]*|[+-]\d\d?(?::?\d\d)?)$/i

/**
 * `DECIMAL '1.50'` and the like. With no parameters after the type's name, the text decides them, except where all
 * timestamps are of one `legacyTimestamp` type.
 */
export function typedLiteral(text: string, node: ast.TypeNode, type: Type, legacyTimestamp?: TimestampType): Literal {
  const isOpen = node.kind === 'namedType' && node.args.length === 0
  if (type.kind === 'timestamp' && ENDS_IN_ZONE.test(text)) throw notSupported('The type timestamp with time zone')
  const value = isOpen ? sizedByText(text, type, legacyTimestamp) : parsed(text, type)
  return value ?? invalidLiteral(text, isOpen ? type.kind : typeName(type))
}

function sizedByText(text: string, type: Type, legacyTimestamp?: TimestampType): Literal | undefined {
  if (type.kind === 'decimal') return decimalLiteral(text)
  if (type.kind === 'char') return parsed(text, char(textLength(text)))
  if (type.kind !== 'timestamp') return parsed(text, type)
  if (legacyTimestamp) return literalIfAny(legacyTimestamp, parseTimestamp(text, legacyTimestamp.precision, true))
  const digits = /\.(\d+)/.exec(text)?.[1].length ?? 0
  return digits > MAX_TIMESTAMP_PRECISION ? undefined : parsed(text, timestamp(digits))
}

const parsed = (text: string, type: Type) => literalIfAny(type, tryParseValue(type, text))
