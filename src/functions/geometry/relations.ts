import { LRUCache } from 'lru-cache'
import { asBytes, unboxNullable } from '../../codegen/index.js'
import { notSupported } from '../../errors/index.js'
import { BOOLEAN, DOUBLE, GEOMETRY, VARCHAR, type Type } from '../../types/index.js'
import {
  decodeShape,
  pointAt,
  pointCoordinate,
  samePosition,
  type Position,
  type Shape,
} from '../../values/geometry.js'
import type { SqlValue } from '../../values/index.js'
import { xxHash64 } from '../binary/fast-hashes.js'
import { scalar } from '../declare.js'
import { shapeFunction } from './declare.js'
import {
  asUserError,
  BOUNDARY,
  EXTERIOR,
  INTERIOR,
  jsts,
  toGeometry,
  type Geometry,
  type Locator,
  type Relation,
} from './library.js'
import { boundsOf, distanceBetween } from './measures.js'

/** How two geometries lie to each other. The common case is many points and few areas, so areas are kept indexed. */

/** A geometry with what is worked out about it, once and only if it is needed. */
class Operand {
  readonly bounds: ReturnType<typeof boundsOf>
  /** Set if this is one point. */
  readonly position: Position | undefined
  #geometry: Geometry | undefined
  #locator: Locator | undefined

  constructor(readonly shape: Shape) {
    this.position = shape.kind === 'Point' ? shape.positions[0] : undefined
    this.bounds = this.position ? [this.position, this.position] : boundsOf(shape)
  }

  get geometry(): Geometry {
    return (this.#geometry ??= toGeometry(this.shape))
  }

  get members(): Operand[] | undefined {
    return this.shape.kind === 'GeometryCollection' ? this.shape.parts.map((part) => new Operand(part)) : undefined
  }

  /** Undefined unless this is a point or an area, and the other a point. */
  locate({ position }: Operand): number | undefined {
    if (!position) return undefined
    if (this.position) return samePosition(this.position, position) ? INTERIOR : EXTERIOR
    if (this.shape.kind !== 'Polygon' && this.shape.kind !== 'MultiPolygon') return undefined
    const { AreaLocator, Coordinate } = jsts()
    return (this.#locator ??= new AreaLocator(this.geometry)).locate(new Coordinate(position.x, position.y))
  }
}

/** Of WKB, for each argument of each call. Decoded and indexed, it takes some tens of times as much. */
const CACHED_BYTES = 1 << 20
const HASHED_BYTES = 64

function operandReader(literal: SqlValue | undefined): (bytes: Uint8Array, start: number, end: number) => Operand {
  if (literal) {
    const operand = new Operand(decodeShape(literal as Uint8Array))
    return () => operand
  }
  const recent = new LRUCache<number, { wkb: Buffer; operand: Operand }>({
    maxSize: CACHED_BYTES,
    sizeCalculation: ({ wkb }) => Math.min(wkb.length, CACHED_BYTES),
  })
  return (bytes, start, end) => {
    const x = pointCoordinate(bytes, start, 0)
    if (!Number.isNaN(x)) return new Operand(pointAt({ x, y: pointCoordinate(bytes, start, 1) }))
    const key = xxHash64(bytes, start, Math.min(end, start + HASHED_BYTES)).low ^ (end - start)
    const known = recent.get(key)
    if (known?.wkb.compare(bytes, start, end) === 0) return known.operand
    const wkb = Buffer.from(bytes.slice(start, end).buffer)
    const operand = new Operand(decodeShape(wkb))
    recent.set(key, { wkb, operand })
    return operand
  }
}

function ofPair(name: string, doc: string, returns: Type, relate: (a: Operand, b: Operand) => SqlValue) {
  const guarded = (a: Operand, b: Operand) => {
    try {
      return relate(a, b)
    } catch (error) {
      throw asUserError(error)
    }
  }
  return scalar(name, doc, {
    args: [GEOMETRY, GEOMETRY],
    returns,
    emit(g, args, site) {
      const [a, b] = args
        .map(asBytes)
        .map(({ bytes, start, end }, i) => g.call(operandReader(site.literals[i]), bytes, start, end))
      return unboxNullable(g, returns, g.call(guarded, a, b))
    },
  })
}

function boundsMeet({ bounds: a }: Operand, { bounds: b }: Operand): boolean {
  return !!a && !!b && a[0].x <= b[1].x && b[0].x <= a[1].x && a[0].y <= b[1].y && b[0].y <= a[1].y
}

function holds(relation: Relation, a: Operand, b: Operand): boolean {
  if (!boundsMeet(a, b)) return false
  if (a.members ?? b.members) throw notSupported('This relation between geometry collections')
  return a.geometry[relation](b.geometry)
}

function contains(a: Operand, b: Operand): boolean {
  if (!boundsMeet(a, b)) return false
  const place = a.locate(b)
  if (place !== undefined) return place === INTERIOR
  return (
    b.members?.every((part) => contains(a, part)) ??
    a.members?.some((part) => contains(part, b)) ??
    holds('contains', a, b)
  )
}

function intersects(a: Operand, b: Operand): boolean {
  if (!boundsMeet(a, b)) return false
  const place = a.locate(b) ?? b.locate(a)
  if (place !== undefined) return place === INTERIOR || place === BOUNDARY
  return (
    a.members?.some((part) => intersects(part, b)) ??
    b.members?.some((part) => intersects(a, part)) ??
    holds('intersects', a, b)
  )
}

function distance(a: Operand, b: Operand): number | null {
  if (a.position && b.position) return distanceBetween(a.position, b.position)
  return a.bounds && b.bounds ? a.geometry.distance(b.geometry) : null
}

export const RELATIONS = [
  ofPair('st_contains', 'Whether the second lies in the first, and not only on its boundary.', BOOLEAN, contains),
  ofPair('st_within', 'Whether the first lies in the second, and not only on its boundary.', BOOLEAN, (a, b) =>
    contains(b, a),
  ),
  ofPair('st_intersects', 'Whether two geometries share a point.', BOOLEAN, intersects),
  ofPair('st_disjoint', 'Whether two geometries share no point.', BOOLEAN, (a, b) => !intersects(a, b)),
  ofPair('st_equals', 'Whether two geometries have the same points.', BOOLEAN, (a, b) => holds('equalsTopo', a, b)),
  ofPair('st_crosses', 'Whether two geometries share some interior points, in a lower dimension.', BOOLEAN, (a, b) =>
    holds('crosses', a, b),
  ),
  ofPair(
    'st_overlaps',
    'Whether two geometries of one dimension share a part, but not all of either.',
    BOOLEAN,
    (a, b) => holds('overlaps', a, b),
  ),
  ofPair('st_touches', 'Whether two geometries meet only on a boundary.', BOOLEAN, (a, b) => holds('touches', a, b)),
  ofPair('st_distance', 'The least distance between two geometries in the plane.', DOUBLE, distance),
  shapeFunction(
    'st_relate',
    'Whether two geometries match a DE-9IM pattern.',
    [GEOMETRY, GEOMETRY, VARCHAR],
    BOOLEAN,
    (a: Shape, b: Shape, pattern: string) => toGeometry(a).relate(toGeometry(b)).matches(pattern),
  ),
]
