import { notSupported } from '../../../errors/index.js'
import { typeName, type Type } from '../../../types/index.js'
import { formatValue, textLength, type SqlValue } from '../../../values/index.js'
import { invalidArgument } from '../../numeric.js'
import { checkSize } from '../kernels.js'

/** Postgres's `format`, which has only `%s`, and `%L` and `%I` to quote. */

/** Postgres writes values of any other type otherwise than Presto. */
const SAME_TEXT = /^(?:unknown|tinyint|smallint|integer|bigint|decimal|varchar|char|uuid)$/

function textOf(type: Type, value: SqlValue): string | null {
  if (value === null) return null
  if (type.kind === 'boolean') return value ? 't' : 'f'
  if (SAME_TEXT.test(type.kind)) return formatValue(type, value)
  throw notSupported(`Postgres's format of ${typeName(type)}, unless it is cast to text,`)
}

const quoteLiteral = (text: string) => `${text.includes('\\') ? 'E' : ''}'${text.replace(/['\\]/g, '$&$&')}'`

export function postgresFormat(format: string, types: readonly Type[], values: readonly SqlValue[]): string {
  let next = 0
  return format.replace(
    /%(?:(\d+)\$)?(-*)(\d*)([^]|$)/g,
    (whole, position: string, left: string, width: string, letter: string) => {
      if (whole === '%%') return '%'
      if (letter === 'I' || letter === '*') throw notSupported(`The format %${letter}`)
      if (letter !== 's' && letter !== 'L') throw invalidArgument(`unrecognized format() type specifier "${letter}"`)
      const index = position ? Number(position) - 1 : next
      next = index + 1
      if (!types[index]) throw invalidArgument('too few arguments for format()')
      const text = textOf(types[index], values[index])
      const written = letter === 's' ? (text ?? '') : text === null ? 'NULL' : quoteLiteral(text)
      checkSize(Number(width))
      const padding = ' '.repeat(Math.max(0, Number(width) - textLength(written)))
      return left ? written + padding : padding + written
    },
  )
}
