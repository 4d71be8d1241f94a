import { createRequire } from 'node:module'
import { SqlError } from '../../errors/index.js'
import {
  lineThrough,
  pointAt,
  polygonOf,
  shapeOfParts,
  type Position,
  type Shape,
  type ShapeKind,
} from '../../values/geometry.js'
import { invalidArgument } from '../numeric.js'

/** JSTS, loaded on first use. Its own declarations say `any` throughout, so these say what is used of it. */

export type Relation = 'contains' | 'crosses' | 'equalsTopo' | 'intersects' | 'overlaps' | 'touches'
export type Overlay = 'difference' | 'intersection' | 'symDifference' | 'union'

export type Geometry = Record<Relation, (other: Geometry) => boolean> &
  Record<Overlay, (other: Geometry) => Geometry> & {
    getGeometryType(): ShapeKind | 'LinearRing'
    getCoordinates(): Position[]
    getNumGeometries(): number
    getGeometryN(index: number): Geometry
    getExteriorRing(): Geometry
    getNumInteriorRing(): number
    getInteriorRingN(index: number): Geometry
    getBoundary(): Geometry
    getCentroid(): Geometry
    convexHull(): Geometry
    buffer(distance: number, segmentsPerQuadrant: number): Geometry
    distance(other: Geometry): number
    relate(other: Geometry): { matches(pattern: string): boolean }
    isSimple(): boolean
    isValid(): boolean
  }

type Factory = Record<
  `create${Exclude<ShapeKind, 'Point' | 'LineString' | 'Polygon'>}`,
  (parts: Geometry[]) => Geometry
> & {
  createPoint(...position: Position[]): Geometry
  createLineString(positions: Position[]): Geometry
  createLinearRing(positions: Position[]): Geometry
  createPolygon(shell: Geometry | null, holes: Geometry[]): Geometry
}

/** Where a position lies relative to an area. */
export const [INTERIOR, BOUNDARY, EXTERIOR] = [0, 1, 2]

export interface Locator {
  locate(position: Position): number
}

function load() {
  const require = createRequire(import.meta.url)
  const part = <Exported>(path: string) =>
    (require(`jsts/org/locationtech/jts/${path}.js`) as { default: Exported }).default
  // This puts the operations on the geometries, as methods.
  part('monkey')
  return {
    factory: new (part<new () => Factory>('geom/GeometryFactory'))(),
    Coordinate: part<new (x: number, y: number) => Position>('geom/Coordinate'),
    AreaLocator: part<new (area: Geometry) => Locator>('algorithm/locate/IndexedPointInAreaLocator'),
    simplifier: part<{ simplify(geometry: Geometry, tolerance: number): Geometry }>(
      'simplify/TopologyPreservingSimplifier',
    ),
    unifier: part<{ union(collection: Geometry): Geometry }>('operation/union/UnaryUnionOp'),
  }
}

let loaded: ReturnType<typeof load> | undefined

export const jsts = (): ReturnType<typeof load> => (loaded ??= load())

export function toGeometry({ kind, positions, parts }: Shape): Geometry {
  const { factory, Coordinate } = jsts()
  const coordinates = (all: readonly Position[]) => all.map(({ x, y }) => new Coordinate(x, y))
  if (kind === 'Point') return factory.createPoint(...coordinates(positions))
  if (kind === 'LineString') return factory.createLineString(coordinates(positions))
  if (kind !== 'Polygon') return factory[`create${kind}`](parts.map(toGeometry))
  const [shell = null, ...holes] = parts.map((ring) => factory.createLinearRing(coordinates(ring.positions)))
  return factory.createPolygon(shell, holes)
}

export function toShape(geometry: Geometry): Shape {
  const kind = geometry.getGeometryType()
  if (kind === 'Point') return pointAt(geometry.getCoordinates().at(0))
  if (kind === 'LineString' || kind === 'LinearRing') return lineThrough(geometry.getCoordinates())
  if (kind !== 'Polygon')
    return shapeOfParts(
      kind,
      Array.from({ length: geometry.getNumGeometries() }, (_, i) => toShape(geometry.getGeometryN(i))),
    )
  const holes = Array.from({ length: geometry.getNumInteriorRing() }, (_, i) => geometry.getInteriorRingN(i))
  return polygonOf([geometry.getExteriorRing(), ...holes].map((ring) => ring.getCoordinates()))
}

/** The library's refusal of a geometry, such as a ring that crosses itself, as the user's error. Any other as it is. */
export function asUserError(error: unknown): unknown {
  const isRefusal = error instanceof Error && !(error instanceof SqlError) && error.name.endsWith('Exception')
  return isRefusal ? invalidArgument(`Invalid geometry: ${error.message}`) : error
}
