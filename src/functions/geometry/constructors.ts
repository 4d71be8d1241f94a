import { asFloat, buildBytes } from '../../codegen/index.js'
import { DOUBLE, GEOMETRY, VARBINARY, VARCHAR } from '../../types/index.js'
import {
  appendPoint,
  decodeShape,
  geometryToText,
  lineThrough,
  samePosition,
  shapeOfParts,
  shapeToText,
  withRingsReversed,
  type Position,
  type Shape,
  pointAt,
} from '../../values/geometry.js'
import { formatDecimal, parseDecimal } from '../../values/index.js'
import { hidden, scalar } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { expectKind, GEOMETRIES, overShapes, shapeFunction } from './declare.js'
import { parseWkt } from './wkt.js'

/** Geometries from coordinates, and to and from WKT and WKB. */

function positionsOf(points: readonly (Shape | null)[]): Position[] {
  return points.map((point, i) => {
    if (point?.kind === 'Point' && point.positions.length > 0) return point.positions[0]
    throw invalidArgument(`The geometry at index ${i + 1} is null, empty or not a point`)
  })
}

function lineString(points: readonly (Shape | null)[]): Shape {
  const positions = positionsOf(points)
  const repeated = positions.findIndex((position, i) => i > 0 && samePosition(positions[i - 1], position))
  if (repeated >= 0) throw invalidArgument(`Consecutive duplicate points at index ${repeated + 1}`)
  return lineThrough(positions.length < 2 ? [] : positions)
}

function fromBinary(wkb: Uint8Array): Shape {
  try {
    return decodeShape(wkb)
  } catch (error) {
    throw error instanceof RangeError ? invalidArgument('Invalid WKB') : error
  }
}

const MAX_DOUBLE_DIGITS = 309

/** Presto's ST_AsText has no exponents, and at most 16 digits after the point. */
function prestoCoordinate(value: number): string {
  if (!Number.isFinite(value)) return String(value).slice(0, value < 0 ? 4 : 3)
  const text = Object.is(value, -0) ? '-0' : String(value)
  return /e|\.\d{17}/.test(text)
    ? formatDecimal(parseDecimal(text, MAX_DOUBLE_DIGITS + 16, 16)!, 16).replace(/\.?0*$/, '')
    : text
}

export const CONSTRUCTORS = [
  scalar('st_point', 'The point at x and y.', {
    args: [DOUBLE, DOUBLE],
    returns: GEOMETRY,
    emit: (g, [x, y]) =>
      buildBytes(g, GEOMETRY, (out) => g.run(g.call(appendPoint, out, asFloat(x).code, asFloat(y).code))),
  }),
  shapeFunction('st_linestring', 'The line through points.', [GEOMETRIES], GEOMETRY, lineString),
  shapeFunction('st_multipoint', 'Points as one geometry.', [GEOMETRIES], GEOMETRY, (points: (Shape | null)[]) =>
    points.length === 0 ? null : shapeOfParts('MultiPoint', positionsOf(points).map(pointAt)),
  ),
  shapeFunction('st_geometryfromtext', 'The geometry that WKT spells.', [VARCHAR], GEOMETRY, parseWkt),
  shapeFunction('st_linefromtext', 'The line that WKT spells.', [VARCHAR], GEOMETRY, (text: string) =>
    expectKind(parseWkt(text), 'LineString'),
  ),
  shapeFunction('st_polygon', 'The polygon that WKT spells.', [VARCHAR], GEOMETRY, (text: string) =>
    expectKind(parseWkt(text), 'Polygon'),
  ),
  shapeFunction('st_geomfrombinary', 'The geometry in WKB.', [VARBINARY], GEOMETRY, fromBinary),
  scalar('st_astext', 'A geometry as WKT.', { args: [GEOMETRY], returns: VARCHAR, impl: geometryToText }),
  hidden(
    'presto st_astext',
    overShapes([GEOMETRY], VARCHAR, (shape: Shape) => shapeToText(withRingsReversed(shape), prestoCoordinate)),
  ),
  scalar('st_asbinary', 'A geometry as WKB.', {
    args: [GEOMETRY],
    returns: VARBINARY,
    emit: (_, [geometry]) => ({ ...geometry, type: VARBINARY }),
  }),
]
