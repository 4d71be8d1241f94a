import { BIGINT, BOOLEAN, DOUBLE, GEOMETRY, INTEGER, TINYINT, VARCHAR, type Type } from '../../types/index.js'
import {
  decodeShape,
  isEmptyShape,
  pointAt,
  pointCoordinate,
  polygonOf,
  samePosition,
  withRingsReversed,
  type Shape,
} from '../../values/geometry.js'
import { readsBytes } from '../binary/in-place.js'
import { scalar } from '../declare.js'
import { expectKind, GEOMETRIES, overShapes, shapeFunction } from './declare.js'
import { toGeometry } from './library.js'
import { allPositions, areaOf, boundsOf, dimensionOf, greatCircleDistance, lengthOf, sumOver } from './measures.js'

/** The parts and measures of one geometry. */

type Result = ReturnType<Parameters<typeof overShapes>[2]>

const property = (name: string, doc: string, returns: Type, get: (shape: Shape) => Result) =>
  shapeFunction(name, doc, [GEOMETRY], returns, get)

/** Counts from 1, and is NULL out of range. */
const nth = (name: string, doc: string, all: (shape: Shape) => readonly Shape[] | undefined) =>
  shapeFunction(name, doc, [GEOMETRY, INTEGER], GEOMETRY, (shape: Shape, n: number) => all(shape)?.[n - 1])

function coordinate(name: string, axis: number) {
  const read = (bytes: Uint8Array, start: number, end: number) => {
    const value = pointCoordinate(bytes, start, axis)
    if (!Number.isNaN(value)) return value
    return isEmptyShape(expectKind(decodeShape(bytes.subarray(start, end)), 'Point')) ? null : value
  }
  return scalar(`st_${name}`, `The ${name} of a point.`, {
    args: [GEOMETRY],
    returns: DOUBLE,
    emit: readsBytes(() => read, { nullable: true }),
  })
}

const unlessEmpty = (shape: Shape) => (isEmptyShape(shape) ? undefined : shape)
const lines = (shape: Shape) => expectKind(shape, 'LineString', 'MultiLineString')
const vertices = (shape: Shape) => unlessEmpty(expectKind(shape, 'LineString'))?.positions.map(pointAt)
const rings = (shape: Shape) => unlessEmpty(expectKind(shape, 'Polygon'))?.parts
const holes = (shape: Shape) => rings(shape)?.slice(1)

function members(shape: Shape): readonly Shape[] | undefined {
  if (isEmptyShape(shape)) return undefined
  return shape.kind === 'Polygon' || shape.parts.length === 0 ? [shape] : shape.parts
}

const isClosed = ({ positions, parts }: Shape): boolean =>
  positions.length > 0 ? samePosition(positions[0], positions.at(-1)!) : parts.length > 0 && parts.every(isClosed)

/** The position that closes a ring does not count. */
const countPoints = ({ kind, positions, parts }: Shape): number =>
  positions.length + sumOver(parts, countPoints) - (kind === 'Polygon' ? parts.length : 0)

function envelope(shape: Shape): Shape {
  const bounds = boundsOf(shape)
  if (!bounds) return polygonOf([])
  const [low, high] = bounds
  return polygonOf([[low, { x: high.x, y: low.y }, high, { x: low.x, y: high.y }, low]])
}

export const ACCESSORS = [
  coordinate('x', 0),
  coordinate('y', 1),
  ...(['x', 'y'] as const).flatMap((axis) => [
    property(`st_${axis}min`, `The least ${axis} of a geometry.`, DOUBLE, (shape) => boundsOf(shape)?.[0][axis]),
    property(`st_${axis}max`, `The greatest ${axis} of a geometry.`, DOUBLE, (shape) => boundsOf(shape)?.[1][axis]),
  ]),
  property('st_envelope', 'The least rectangle around a geometry.', GEOMETRY, envelope),
  property('st_envelopeaspts', 'The lower left and upper right corners of the envelope.', GEOMETRIES, (shape) =>
    boundsOf(shape)?.map(pointAt),
  ),
  property('st_area', 'The area of a geometry in the plane.', DOUBLE, areaOf),
  property('st_length', 'The length of lines in the plane.', DOUBLE, (shape) => lengthOf(lines(shape))),
  property(
    'st_geometrytype',
    'The kind of a geometry.',
    VARCHAR,
    ({ kind }) => `ST_${kind.replace('Geometry', 'Geom')}`,
  ),
  property('st_dimension', '0 for points, 1 for lines and 2 for areas.', TINYINT, dimensionOf),
  property('st_coorddim', 'The number of coordinates in a position.', TINYINT, () => 2),
  property('st_isempty', 'Whether a geometry has no points.', BOOLEAN, isEmptyShape),
  property('st_isclosed', 'Whether lines end where they start.', BOOLEAN, (shape) => isClosed(lines(shape))),
  property(
    'st_isring',
    'Whether a line is closed and simple.',
    BOOLEAN,
    (shape) => isClosed(expectKind(shape, 'LineString')) && toGeometry(shape).isSimple(),
  ),
  property('st_issimple', 'Whether a geometry neither crosses nor touches itself.', BOOLEAN, (shape) =>
    toGeometry(shape).isSimple(),
  ),
  property('st_isvalid', 'Whether a geometry is well formed.', BOOLEAN, (shape) => toGeometry(shape).isValid()),
  property('st_numpoints', 'The number of points in a geometry.', BIGINT, countPoints),
  property(
    'st_points',
    'The points of a geometry.',
    GEOMETRIES,
    (shape) => unlessEmpty(shape) && allPositions(withRingsReversed(shape)).map(pointAt),
  ),
  property('st_startpoint', 'The first point of a line.', GEOMETRY, (shape) => vertices(shape)?.at(0)),
  property('st_endpoint', 'The last point of a line.', GEOMETRY, (shape) => vertices(shape)?.at(-1)),
  nth('st_pointn', 'The nth point of a line.', vertices),
  property('st_exteriorring', 'The shell of a polygon.', GEOMETRY, (shape) => rings(shape)?.[0]),
  property('st_interiorrings', 'The holes of a polygon.', GEOMETRIES, holes),
  property('st_numinteriorring', 'The number of holes in a polygon.', BIGINT, (shape) => holes(shape)?.length),
  nth('st_interiorringn', 'The nth hole of a polygon.', holes),
  property('st_geometries', 'The members of a collection.', GEOMETRIES, members),
  property(
    'st_numgeometries',
    'The number of members of a collection.',
    INTEGER,
    (shape) => members(shape)?.length ?? 0,
  ),
  nth('st_geometryn', 'The nth member of a collection.', members),
  scalar('great_circle_distance', 'Kilometers between two places on Earth, each a latitude and a longitude.', {
    args: [DOUBLE, DOUBLE, DOUBLE, DOUBLE],
    returns: DOUBLE,
    impl: greatCircleDistance,
  }),
]
