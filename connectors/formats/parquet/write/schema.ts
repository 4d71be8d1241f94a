import { notSupported } from '../../../../src/errors/index.js'
import { typeName, type Type } from '../../../../src/types/index.js'
import type { SchemaElement } from './metadata.js'
import { unitFor } from './timestamps.js'

/** A field of the file, in the shape of the vectors that fill it. */
export type Node =
  | { readonly kind: 'leaf'; readonly isOptional: boolean; readonly leaf: number }
  | { readonly kind: 'list' | 'struct'; readonly isOptional: boolean; readonly children: readonly Node[] }

export interface Leaf {
  readonly type: Type
  readonly element: SchemaElement
  readonly path: readonly string[]
  readonly maxDefinition: number
  readonly maxRepetition: number
}

export interface FileSchema {
  readonly elements: readonly SchemaElement[]
  readonly columns: readonly Node[]
  readonly leaves: readonly Leaf[]
}

type Place = Omit<Leaf, 'type' | 'element'>
type Annotated = Omit<SchemaElement, 'name'>

/** Lists and maps get the standard three levels. */
export function schemaOf(columns: readonly { readonly name: string; readonly type: Type }[]): FileSchema {
  const elements: SchemaElement[] = [{ name: 'schema', num_children: columns.length }]
  const leaves: Leaf[] = []

  function add(name: string, repetition: SchemaElement['repetition_type'], parent: Place, rest: Annotated): Place {
    elements.push({ name, repetition_type: repetition, ...rest })
    return {
      path: [...parent.path, name],
      maxDefinition: parent.maxDefinition + Number(repetition !== 'REQUIRED'),
      maxRepetition: parent.maxRepetition + Number(repetition === 'REPEATED'),
    }
  }

  function field(name: string, type: Type, parent: Place, isOptional = true): Node {
    const open = (rest: Annotated) => add(name, isOptional ? 'OPTIONAL' : 'REQUIRED', parent, rest)
    switch (type.kind) {
      case 'array': {
        const list = open({ num_children: 1, converted_type: 'LIST', logical_type: { type: 'LIST' } })
        const entry = add('list', 'REPEATED', list, { num_children: 1 })
        return { kind: 'list', isOptional, children: [field('element', type.element, entry)] }
      }
      case 'map': {
        const map = open({ num_children: 1, converted_type: 'MAP', logical_type: { type: 'MAP' } })
        const entry = add('key_value', 'REPEATED', map, { num_children: 2 })
        const children = [field('key', type.key, entry, false), field('value', type.value, entry)]
        return { kind: 'list', isOptional, children }
      }
      case 'row': {
        const row = open({ num_children: type.fields.length })
        return { kind: 'struct', isOptional, children: type.fields.map(({ name, type }) => field(name!, type, row)) }
      }
      default: {
        const place = open(primitiveFor(type))
        return { kind: 'leaf', isOptional, leaf: leaves.push({ ...place, type, element: elements.at(-1)! }) - 1 }
      }
    }
  }

  const root: Place = { path: [], maxDefinition: 0, maxRepetition: 0 }
  return { elements, leaves, columns: columns.map(({ name, type }) => field(name, type, root)) }
}

export function primitiveFor(type: Type): Annotated {
  switch (type.kind) {
    case 'boolean':
      return { type: 'BOOLEAN' }
    case 'tinyint':
      return { type: 'INT32', converted_type: 'INT_8' }
    case 'smallint':
      return { type: 'INT32', converted_type: 'INT_16' }
    case 'integer':
      return { type: 'INT32' }
    case 'bigint':
      return { type: 'INT64' }
    case 'real':
      return { type: 'FLOAT' }
    case 'double':
      return { type: 'DOUBLE' }
    case 'varchar':
    case 'char':
      return { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } }
    case 'varbinary':
      return { type: 'BYTE_ARRAY' }
    case 'date':
      return { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } }
    case 'decimal': {
      const { precision, scale } = type
      const physical: Annotated =
        precision > 18 ? { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16 } : { type: precision > 9 ? 'INT64' : 'INT32' }
      const logical = { type: 'DECIMAL', precision, scale } as const
      return { ...physical, converted_type: 'DECIMAL', precision, scale, logical_type: logical }
    }
    case 'timestamp': {
      const unit = unitFor(type.precision)?.name
      if (!unit) break
      // With no converted type, which would claim that the values are instants.
      return { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit } }
    }
  }
  throw notSupported(`Writing ${typeName(type)} to Parquet`)
}
