import type { SchemaTree } from 'hyparquet'
import { typeName, type ArrayType, type MapType, type Type } from '../../../src/types/index.js'
import { Fault } from '../fault.js'
import type { Footer } from './footer.js'
import { describePrimitive, isReadableAs, primitiveOf, type Primitive } from './primitive.js'

/** How a field shows in the levels of any leaf below it. */
export interface Position {
  /** How many lists it is in. An entry with a higher repetition level continues one of its values. */
  readonly depth: number
  /** The definition level from which it has a place at all: below that, a list around it is empty or NULL. */
  readonly placed: number
  /** The definition level from which it is not NULL. */
  readonly defined: number
}

export interface LeafField {
  readonly kind: 'leaf'
  readonly type: Type
  readonly position: Position
  readonly primitive: Primitive
  /** Its place among the chunks of a row group. */
  readonly chunk: number
}

export interface GroupField {
  readonly kind: 'list' | 'struct'
  readonly type: Type
  readonly position: Position
  /** At least one is not missing. */
  readonly children: readonly Field[]
}

/** How to read a declared type out of a file, as plain data. What is `missing` there is NULL. */
export type Field = LeafField | GroupField | { readonly kind: 'missing'; readonly type: Type }

export function leafFields(field: Field): LeafField[] {
  if (field.kind === 'missing') return []
  return field.kind === 'leaf' ? [field] : field.children.flatMap(leafFields)
}

const isRepeated = (node: SchemaTree) => node.element.repetition_type === 'REPEATED'

const entryOf = ({ depth, defined }: Position): Position => ({
  depth: depth + 1,
  placed: defined + 1,
  defined: defined + 1,
})

function childNamed({ children }: SchemaTree, name: string | undefined): SchemaTree | undefined {
  const lowered = name?.toLowerCase()
  return (
    children.find((child) => child.element.name === name) ??
    children.find((child) => child.element.name.toLowerCase() === lowered)
  )
}

function annotationOf({ element }: SchemaTree): 'list' | 'map' | undefined {
  const annotation = element.logical_type?.type ?? element.converted_type
  if (annotation === 'LIST') return 'list'
  return annotation === 'MAP' || annotation === 'MAP_KEY_VALUE' ? 'map' : undefined
}

/** Matches a table's column to the file's schema. */
export function bindColumn({ schema, leaves }: Footer, name: string, type: Type): Field {
  return bind(childNamed(schema, name), type, { depth: 0, placed: 0, defined: 0 })

  function bind(node: SchemaTree | undefined, type: Type, parent: Position): Field {
    if (!node) return { kind: 'missing', type }
    if (!isRepeated(node)) {
      const isOptional = node.element.repetition_type !== 'REQUIRED'
      return bindValue(node, type, { ...parent, defined: parent.defined + Number(isOptional) })
    }
    // A repeated field with no list around it is a list that cannot be NULL, as Protocol Buffers have.
    if (type.kind === 'map') return bindMap(node, type, parent)
    if (type.kind !== 'array') throw mismatch(node, type, 'a list')
    return group('list', type, parent, [bindValue(node, type.element, entryOf(parent))])
  }

  function bindValue(node: SchemaTree, type: Type, position: Position): Field {
    const chunk = leaves.get(node)
    if (chunk !== undefined) {
      const primitive = primitiveOf(node.element)
      if (!isReadableAs(primitive, type)) throw mismatch(node, type, describePrimitive(primitive))
      return { kind: 'leaf', type, position, primitive, chunk }
    }
    const [entry, ...others] = node.children
    const isWrapper = entry && isRepeated(entry) && others.length === 0
    if (type.kind === 'array' && isWrapper) return bindList(node, entry, type, position)
    if (type.kind === 'map' && isWrapper) return bindMap(entry, type, position)
    const annotation = isRepeated(node) ? undefined : annotationOf(node)
    if (type.kind !== 'row' || annotation) throw mismatch(node, type, `a ${annotation ?? 'struct'}`)
    const children = type.fields.map((field) => bind(childNamed(node, field.name), field.type, position))
    return group('struct', type, position, children)
  }

  function bindList(list: SchemaTree, entry: SchemaTree, type: ArrayType, position: Position): Field {
    // Before lists had three levels, the repeated field was itself the element.
    const { children, element } = entry
    const isElement =
      children.length !== 1 ||
      isRepeated(children[0]) ||
      element.name === 'array' ||
      element.name === `${list.element.name}_tuple`
    const inside = entryOf(position)
    const child = isElement ? bindValue(entry, type.element, inside) : bind(children[0], type.element, inside)
    return group('list', type, position, [child])
  }

  function bindMap(entry: SchemaTree, type: MapType, position: Position): Field {
    const [key, value, ...others] = entry.children
    if (!key || others.length > 0) throw mismatch(entry, type, 'a list')
    const inside = entryOf(position)
    const keys = bind(key, type.key, inside)
    if (keys.kind === 'missing') throw mismatch(key, type.key, 'a struct of other fields')
    return group('list', type, position, [keys, bind(value, type.value, inside)])
  }
}

/** With no leaf to tell its shape, a group is NULL, as it is in Trino. */
function group(kind: GroupField['kind'], type: Type, position: Position, children: Field[]): Field {
  if (children.every((child) => child.kind === 'missing')) return { kind: 'missing', type }
  return { kind, type, position, children }
}

function mismatch(node: SchemaTree, type: Type, found: string): Fault {
  const subject = node.path.length > 1 ? `its field '${node.path.join('.')}'` : 'it'
  return new Fault('HIVE_PARTITION_SCHEMA_MISMATCH', `${subject} is declared as ${typeName(type)}, but is ${found}`)
}
