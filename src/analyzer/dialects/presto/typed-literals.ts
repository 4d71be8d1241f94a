import type { Expr, Literal } from '../../../spi/index.js'
import type * as ast from '../../../sql/index.js'
import { char, isZoned, typeName, type Type } from '../../../types/index.js'
import { textLength, tryParseValue } from '../../../values/index.js'
import { convert } from '../../typing.js'
import { decimalLiteral, invalidLiteral, literalIfAny } from '../literals.js'
import { clockType, type ClockKind } from '../type-names.js'

const ENDS_IN_ZONE = /(?::\d+(?:\.\d+)?\s*|\d\s+)(?:[a-z][\w/+:-]*|[+-]\d\d?(?::?\d\d)?)\s*$/i
const FRACTION = /(?<=\.)\d+/

/**
 * `DECIMAL '1.50'` and the like. With no parameters after the type's name, the text decides them, except where all
 * times and timestamps have one `fixedPrecision`.
 */
export function typedLiteral(text: string, node: ast.TypeNode, type: Type, fixedPrecision?: number): Expr {
  const isOpen = node.kind === 'namedType' && node.args.length === 0
  const refuse = () => invalidLiteral(text, isOpen ? type.kind : typeName(type))
  if (!('precision' in type) || type.kind === 'decimal') {
    return (isOpen ? sizedByText(text, type) : parsed(text, type)) ?? refuse()
  }
  const value = clockLiteral(text, type.kind, fixedPrecision) ?? refuse()
  return isOpen && (isZoned(value.type) || !isZoned(type)) ? value : convert(value, type)
}

function sizedByText(text: string, type: Type): Literal | undefined {
  if (type.kind === 'decimal') return decimalLiteral(text)
  return parsed(text, type.kind === 'char' ? char(textLength(text)) : type)
}

/** It has a time zone if its text has. Digits beyond a fixed precision are dropped. */
function clockLiteral(text: string, written: ClockKind, fixedPrecision?: number): Literal | undefined {
  const precision = fixedPrecision ?? FRACTION.exec(text)?.[0].length ?? 0
  const local = written.startsWith('timestamp') ? 'timestamp' : 'time'
  const type = clockType(ENDS_IN_ZONE.test(text) ? `${local} with time zone` : local, precision)
  return parsed(
    text.replace(FRACTION, (digits) => digits.slice(0, precision)),
    type,
  )
}

const parsed = (text: string, type: Type) => literalIfAny(type, tryParseValue(type, text))
