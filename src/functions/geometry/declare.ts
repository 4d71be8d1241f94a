import { arrayOf, GEOMETRY, sameType, type Type } from '../../types/index.js'
import { decodeShape, encodeShape, type Shape, type ShapeKind } from '../../values/geometry.js'
import type { SqlValue } from '../../values/index.js'
import { scalar, type Scalar, type ScalarOverload } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { asUserError } from './library.js'

export const GEOMETRIES = arrayOf(GEOMETRY)

type ShapeValue = SqlValue | Shape | readonly (Shape | null)[]

/** Applies `convert` to each geometry in a value of this type. */
function mapGeometries<From, To>(type: Type, value: unknown, convert: (geometry: From) => To): unknown {
  if (value === null) return null
  if (sameType(type, GEOMETRIES))
    return (value as unknown[]).map((element) => mapGeometries(GEOMETRY, element, convert))
  return type.kind === 'Geometry' ? convert(value as From) : value
}

/** A function that takes and gives `Shape`s where its signature has geometries. Undefined is NULL. */
export function overShapes(
  args: readonly Type[],
  returns: Type,
  impl: (...args: never[]) => ShapeValue | undefined,
): ScalarOverload {
  return {
    args,
    returns,
    nullable: true,
    bits: returns.kind === 'bigint' ? 31 : undefined,
    impl: (...values: SqlValue[]) => {
      try {
        const result = impl(...(values.map((value, i) => mapGeometries(args[i], value, decodeShape)) as never[]))
        return mapGeometries(returns, result ?? null, encodeShape) as SqlValue
      } catch (error) {
        throw asUserError(error)
      }
    },
  }
}

export const shapeFunction = (name: string, doc: string, ...signature: Parameters<typeof overShapes>): Scalar =>
  scalar(name, doc, overShapes(...signature))

export function expectKind(shape: Shape, ...kinds: ShapeKind[]): Shape {
  if (kinds.includes(shape.kind)) return shape
  throw invalidArgument(`The function only applies to ${kinds.join(' or ')}. Input type is: ${shape.kind}`)
}
