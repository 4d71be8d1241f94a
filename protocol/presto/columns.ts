import type { ResultColumn } from '../../src/session/index.js'
import { typeParameters, type RowField, type Type } from '../../src/types/index.js'
import type { Client } from './client.js'

type Reader = Pick<Client, 'typeFlavor' | 'knowsPrecision'>

/** The length in the signature of a varchar that has none. */
const UNBOUNDED = 2 ** 31 - 1

/** Some clients decode values by `type` and others by `typeSignature`, so both have to be right. */
export function describeColumn({ name, type }: ResultColumn, reader: Reader): object {
  const signature = reader.typeFlavor === 'trino' ? trinoSignature : prestoSignature
  return { name, type: spell(type, reader), typeSignature: signature(type, reader) }
}

function numbersOf(type: Type, { knowsPrecision }: Reader): number[] {
  switch (type.kind) {
    case 'decimal':
      return [type.precision, type.scale]
    case 'varchar':
    case 'char':
      return [type.length ?? UNBOUNDED]
    case 'time':
    case 'time with time zone':
    case 'timestamp':
    case 'timestamp with time zone':
      return knowsPrecision ? [type.precision] : []
    default:
      return []
  }
}

const needsQuotes = (name: string) => !/^[a-z_]\w*$/i.test(name)

function spell(type: Type, reader: Reader): string {
  const isTrino = reader.typeFlavor === 'trino'
  if (isTrino && type.kind.startsWith('interval')) return type.kind.toUpperCase()
  const args =
    type.kind === 'row'
      ? type.fields.map((field) => spellField(field, reader))
      : [
          ...numbersOf(type, reader).filter((number) => number !== UNBOUNDED),
          ...typeParameters(type).map((child) => spell(child, reader)),
        ]
  // A precision comes before `with time zone`.
  return args.length ? type.kind.replace(/^\w+/, (word) => `${word}(${args.join(isTrino ? ', ' : ',')})`) : type.kind
}

function spellField({ name, type }: RowField, reader: Reader): string {
  if (name === undefined) return spell(type, reader)
  return `${needsQuotes(name) ? `"${name.replaceAll('"', '""')}"` : name} ${spell(type, reader)}`
}

function trinoSignature(type: Type, reader: Reader): object {
  const field = ({ name, type }: RowField) => ({
    fieldName: name === undefined ? undefined : { name },
    typeSignature: trinoSignature(type, reader),
  })
  const args =
    type.kind === 'row'
      ? type.fields.map((each) => ({ kind: 'NAMED_TYPE', value: field(each) }))
      : [
          ...numbersOf(type, reader).map((value) => ({ kind: 'LONG', value })),
          ...typeParameters(type).map((child) => ({ kind: 'TYPE', value: trinoSignature(child, reader) })),
        ]
  return { rawType: type.kind, arguments: args }
}

function prestoSignature(type: Type, reader: Reader): object {
  const field = ({ name, type }: RowField) => ({
    fieldName: name === undefined ? undefined : { name, delimited: needsQuotes(name) },
    typeSignature: spell(type, reader),
  })
  const typeArguments = typeParameters(type).map((child) => prestoSignature(child, reader))
  const literalArguments = type.kind === 'row' ? type.fields.map(({ name }) => name ?? null) : []
  const args =
    type.kind === 'row'
      ? type.fields.map((each) => ({ kind: 'NAMED_TYPE_SIGNATURE', value: field(each) }))
      : [
          ...numbersOf(type, reader).map((value) => ({ kind: 'LONG_LITERAL', value })),
          ...typeArguments.map((value) => ({ kind: 'TYPE_SIGNATURE', value })),
        ]
  return { rawType: type.kind, typeArguments, literalArguments, arguments: args }
}
