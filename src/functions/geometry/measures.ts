import { signedArea, type Position, type Shape } from '../../values/geometry.js'
import { invalidArgument } from '../numeric.js'

export const allPositions = (shape: Shape): readonly Position[] =>
  shape.parts.length === 0 ? shape.positions : shape.parts.flatMap(allPositions)

/** The corners of the least rectangle around a shape, lower left first. Undefined if it is empty. */
export function boundsOf(shape: Shape): readonly [Position, Position] | undefined {
  const positions = allPositions(shape)
  const corner = (pick: (a: number, b: number) => number) =>
    positions.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y) }))
  return positions.length === 0 ? undefined : [corner(Math.min), corner(Math.max)]
}

export const sumOver = (shapes: readonly Shape[], measure: (shape: Shape) => number): number =>
  shapes.reduce((sum, shape) => sum + measure(shape), 0)

/** Holes run clockwise, and so count against their shell. */
export const areaOf = ({ kind, parts }: Shape): number =>
  sumOver(parts, kind === 'Polygon' ? (ring) => signedArea(ring.positions) : areaOf)

export const distanceBetween = (a: Position, b: Position): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2)

export const lengthOf = ({ positions, parts }: Shape): number =>
  positions.reduce(
    (sum, to, i) => (i === 0 ? sum : sum + distanceBetween(positions[i - 1], to)),
    sumOver(parts, lengthOf),
  )

export function dimensionOf({ kind, parts }: Shape): number {
  if (kind === 'GeometryCollection') return parts.reduce((most, part) => Math.max(most, dimensionOf(part)), 0)
  return kind.endsWith('Point') ? 0 : kind.endsWith('LineString') ? 1 : 2
}

const EARTH_RADIUS_KM = 6371.01
const RADIANS = Math.PI / 180

function radians(degrees: number, limit: number, name: string): number {
  if (Math.abs(degrees) <= limit) return degrees * RADIANS
  throw invalidArgument(`${name} must be between -${limit} and ${limit}`)
}

/** By Vincenty's formula for a sphere, which is accurate both for near points and for opposite ones. */
export function greatCircleDistance(
  latitude1: number,
  longitude1: number,
  latitude2: number,
  longitude2: number,
): number {
  const from = radians(latitude1, 90, 'Latitude')
  const to = radians(latitude2, 90, 'Latitude')
  const apart = radians(longitude1, 180, 'Longitude') - radians(longitude2, 180, 'Longitude')
  const sinFrom = Math.sin(from)
  const cosFrom = Math.cos(from)
  const sinTo = Math.sin(to)
  const cosTo = Math.cos(to)
  const cosApart = Math.cos(apart)
  const east = cosTo * Math.sin(apart)
  const north = cosFrom * sinTo - sinFrom * cosTo * cosApart
  return (
    Math.atan2(Math.sqrt(east * east + north * north), sinFrom * sinTo + cosFrom * cosTo * cosApart) * EARTH_RADIUS_KM
  )
}
