import { DOUBLE, GEOMETRY } from '../../types/index.js'
import { isEmptyShape, pointAt, polygonOf, shapeOfParts, type Position, type Shape } from '../../values/geometry.js'
import { hidden, scalar } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { GEOMETRIES, overShapes, shapeFunction } from './declare.js'
import { jsts, toGeometry, toShape, type Overlay } from './library.js'
import { allPositions, dimensionOf } from './measures.js'

/** Geometries that are computed from others. */

const upward = (a: Position, b: Position) => a.y - b.y || a.x - b.x

function fromLowest({ positions }: Shape): Position[] {
  const first = positions.reduce((lowest, position, i) => (upward(position, positions[lowest]) < 0 ? i : lowest), 0)
  return [...positions.slice(first, -1), ...positions.slice(0, first + 1)]
}

/** In the order in which the servers' library sweeps the plane: each ring, and the parts, start at the bottom left. */
function swept(shape: Shape): Shape {
  if (shape.kind === 'Polygon') return polygonOf(shape.parts.map(fromLowest))
  const parts = shape.parts.filter((part) => !isEmptyShape(part)).map(swept)
  const starts = new Map(parts.map((part) => [part, allPositions(part)[0]]))
  return {
    ...shape,
    parts: parts.sort((a, b) => dimensionOf(a) - dimensionOf(b) || upward(starts.get(a)!, starts.get(b)!)),
  }
}

function overlay(operation: Overlay, doc: string) {
  return shapeFunction(`st_${operation.toLowerCase()}`, doc, [GEOMETRY, GEOMETRY], GEOMETRY, (a: Shape, b: Shape) => {
    const result = toShape(toGeometry(a)[operation](toGeometry(b)))
    if (!isEmptyShape(result)) return swept(result)
    return operation === 'intersection' || dimensionOf(a) === 2 ? shapeOfParts('MultiPolygon', []) : result
  })
}

function unionOfAll(shapes: readonly (Shape | null)[]): Shape | undefined {
  const present = shapes.filter((shape) => shape !== null)
  if (present.length <= 1) return present[0]
  return swept(toShape(jsts().unifier.union(toGeometry(shapeOfParts('GeometryCollection', present)))))
}

function checkDistance(distance: number): void {
  if (!(distance >= 0)) throw invalidArgument(`The distance is ${distance < 0 ? 'negative' : 'NaN'}`)
}

const buffer = (segmentsPerQuadrant: number) =>
  overShapes([GEOMETRY, DOUBLE], GEOMETRY, (shape: Shape, distance: number) => {
    checkDistance(distance)
    if (distance === 0) return shape
    return isEmptyShape(shape) ? null : toShape(toGeometry(shape).buffer(distance, segmentsPerQuadrant))
  })

function simplify(shape: Shape, tolerance: number): Shape {
  checkDistance(tolerance)
  return tolerance === 0 ? shape : toShape(jsts().simplifier.simplify(toGeometry(shape), tolerance))
}

function centroid(shape: Shape): Shape {
  if (shape.kind === 'GeometryCollection') throw invalidArgument('ST_Centroid does not apply to a GeometryCollection')
  return isEmptyShape(shape) ? pointAt() : toShape(toGeometry(shape).getCentroid())
}

function boundary(shape: Shape): Shape {
  const result = toShape(toGeometry(shape).getBoundary())
  if (dimensionOf(shape) === 0) return shapeOfParts('MultiPoint', [])
  return result.kind === 'LineString' ? shapeOfParts('MultiLineString', [result]) : result
}

export const OPERATIONS = [
  overlay('intersection', 'The points that are in both geometries.'),
  overlay('union', 'The points that are in either geometry.'),
  overlay('difference', 'The points that are in the first geometry and not in the second.'),
  overlay('symDifference', 'The points that are in just one of two geometries.'),
  shapeFunction('geometry_union', 'The points that are in any of the geometries.', [GEOMETRIES], GEOMETRY, unionOfAll),
  scalar('st_buffer', 'The points within a distance of a geometry.', buffer(24)),
  hidden('presto st_buffer', buffer(8)),
  shapeFunction(
    'simplify_geometry',
    'A geometry with fewer points, within a distance of this one.',
    [GEOMETRY, DOUBLE],
    GEOMETRY,
    simplify,
  ),
  shapeFunction('st_centroid', 'The center of mass of a geometry.', [GEOMETRY], GEOMETRY, centroid),
  shapeFunction('st_boundary', 'The rings of areas, or the ends of lines.', [GEOMETRY], GEOMETRY, boundary),
  shapeFunction('st_convexhull', 'The least convex geometry around this one.', [GEOMETRY], GEOMETRY, (shape: Shape) =>
    isEmptyShape(shape) ? shape : swept(toShape(toGeometry(shape).convexHull())),
  ),
]
