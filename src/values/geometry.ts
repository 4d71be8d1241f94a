import { ByteBuffer } from './bytes.js'

/** A geometry is held as its WKB: little-endian, in two dimensions, with shells counterclockwise and holes clockwise. */

/** In the order of their numbers in WKB, which start at 1. */
export const SHAPE_KINDS = [
  'Point',
  'LineString',
  'Polygon',
  'MultiPoint',
  'MultiLineString',
  'MultiPolygon',
  'GeometryCollection',
] as const

export type ShapeKind = (typeof SHAPE_KINDS)[number]

export interface Position {
  readonly x: number
  readonly y: number
}

/** A point and a line have positions. The rest have parts: a polygon's are its rings, as lines, the shell first. */
export interface Shape {
  readonly kind: ShapeKind
  readonly positions: readonly Position[]
  readonly parts: readonly Shape[]
}

/** The kind of the parts, where they are all of one. */
export const PART_KINDS: Partial<Record<ShapeKind, ShapeKind>> = {
  Polygon: 'LineString',
  MultiPoint: 'Point',
  MultiLineString: 'LineString',
  MultiPolygon: 'Polygon',
}

export const MAX_SHAPE_DEPTH = 100

export const shapeOfParts = (kind: ShapeKind, parts: readonly Shape[]): Shape => ({ kind, positions: [], parts })
export const pointAt = (position?: Position): Shape => ({
  kind: 'Point',
  positions: position ? [position] : [],
  parts: [],
})
export const lineThrough = (positions: readonly Position[]): Shape => ({ kind: 'LineString', positions, parts: [] })

export const samePosition = (a: Position, b: Position): boolean => a.x === b.x && a.y === b.y
export const isEmptyShape = (shape: Shape): boolean => shape.positions.length === 0 && shape.parts.every(isEmptyShape)

/** Positive if the ring runs counterclockwise. Measuring from its first position keeps the products small. */
export function signedArea(ring: readonly Position[]): number {
  let twice = 0
  for (let i = 1; i + 1 < ring.length; i++) twice += (ring[i].x - ring[0].x) * (ring[i + 1].y - ring[i - 1].y)
  return twice / 2
}

/** Closes each ring and turns it the right way. */
export function polygonOf(rings: readonly (readonly Position[])[]): Shape {
  const parts = rings
    .filter((ring) => ring.length > 0)
    .map((ring, i) => {
      const closed = samePosition(ring[0], ring[ring.length - 1]) ? ring : [...ring, ring[0]]
      return lineThrough((i === 0 ? 1 : -1) * signedArea(closed) < 0 ? closed.toReversed() : closed)
    })
  return shapeOfParts('Polygon', parts)
}

/** With shells clockwise, which is how the servers hold them, and so how a few functions show them. */
export function withRingsReversed(shape: Shape): Shape {
  const reversed = (ring: Shape) => lineThrough(ring.positions.toReversed())
  return { ...shape, parts: shape.parts.map(shape.kind === 'Polygon' ? reversed : withRingsReversed) }
}

const LITTLE_ENDIAN = 1
const HEADER_BYTES = 5
const view = new DataView(new ArrayBuffer(8))
const viewBytes = new Uint8Array(view.buffer)

function appendCount(out: ByteBuffer, count: number): void {
  view.setUint32(0, count, true)
  out.append(viewBytes, 0, 4)
}

function appendCoordinate(out: ByteBuffer, coordinate: number): void {
  view.setFloat64(0, coordinate, true)
  out.append(viewBytes, 0, 8)
}

function appendHeader(out: ByteBuffer, kind: ShapeKind): void {
  out.appendByte(LITTLE_ENDIAN)
  appendCount(out, SHAPE_KINDS.indexOf(kind) + 1)
}

/** An empty point is one whose x is NaN. */
export function appendPoint(out: ByteBuffer, x: number, y: number): void {
  appendHeader(out, 'Point')
  appendCoordinate(out, x)
  appendCoordinate(out, y)
}

function appendPositions(out: ByteBuffer, positions: readonly Position[]): void {
  appendCount(out, positions.length)
  for (const { x, y } of positions) {
    appendCoordinate(out, x)
    appendCoordinate(out, y)
  }
}

function appendShape(out: ByteBuffer, { kind, positions, parts }: Shape): void {
  if (kind === 'Point') return appendPoint(out, positions.at(0)?.x ?? NaN, positions.at(0)?.y ?? NaN)
  appendHeader(out, kind)
  if (kind === 'LineString') return appendPositions(out, positions)
  appendCount(out, parts.length)
  for (const part of parts) {
    if (kind === 'Polygon') appendPositions(out, part.positions)
    else appendShape(out, part)
  }
}

export function encodeShape(shape: Shape): Uint8Array {
  const out = new ByteBuffer()
  appendShape(out, shape)
  return out.view()
}

/** Reads WKB of either byte order. Throws a `RangeError` for bytes that are not WKB. */
export function decodeShape(wkb: Uint8Array): Shape {
  const data = new DataView(wkb.buffer, wkb.byteOffset, wkb.length)
  let at = 0
  let isLittleEndian = true
  const count = () => data.getUint32((at += 4) - 4, isLittleEndian)
  const coordinate = () => data.getFloat64((at += 8) - 8, isLittleEndian)
  const position = (): Position => ({ x: coordinate(), y: coordinate() })
  const counted = <Item>(read: () => Item) => {
    const items: Item[] = []
    for (let left = count(); left > 0; left--) items.push(read())
    return items
  }
  const shape = (depth: number, expected?: ShapeKind): Shape => {
    isLittleEndian = data.getUint8(at++) === LITTLE_ENDIAN
    const kind: ShapeKind | undefined = SHAPE_KINDS[count() - 1]
    if (!kind || kind !== (expected ?? kind) || depth > MAX_SHAPE_DEPTH) throw new RangeError('Invalid WKB')
    if (kind === 'LineString') return lineThrough(counted(position))
    if (kind === 'Polygon') return polygonOf(counted(() => counted(position)))
    if (kind !== 'Point')
      return shapeOfParts(
        kind,
        counted(() => shape(depth + 1, PART_KINDS[kind])),
      )
    const only = position()
    return pointAt(Number.isNaN(only.x) ? undefined : only)
  }
  return shape(0)
}

/** The x (0) or y (1) of the point that is held at `start`. NaN if it is empty, or is some other geometry. */
export function pointCoordinate(bytes: Uint8Array, start: number, axis: number): number {
  if (SHAPE_KINDS[bytes[start + 1] - 1] !== 'Point') return NaN
  for (let i = 0, at = start + HEADER_BYTES + 8 * axis; i < 8; i++) viewBytes[i] = bytes[at + i]
  return view.getFloat64(0, true)
}

/** As both servers write a coordinate in results: with an exponent where C's `%.17g` would have one. */
function coordinateText(value: number): string {
  if (value === 0) return Object.is(value, 0) ? '0' : '-0'
  if (!Number.isFinite(value) || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e17)) return String(value)
  const [, whole, fraction, sign, exponent] = /^(-?\d)\.?(\d*)e([+-])(\d+)$/.exec(value.toExponential())!
  return `${whole}.${fraction.padEnd(16, '0')}e${sign}${exponent.padStart(2, '0')}`
}

export const geometryToText = (bytes: Uint8Array): string => shapeToText(decodeShape(bytes))

/** Writes WKT. */
export function shapeToText(whole: Shape, format = coordinateText): string {
  const body = ({ kind, positions, parts }: Shape): string => {
    const items = [
      ...positions.map(({ x, y }) => `${format(x)} ${format(y)}`),
      ...parts.map(PART_KINDS[kind] ? body : tagged),
    ]
    return items.length === 0 ? 'EMPTY' : `(${items.join(', ')})`
  }
  const tagged = (shape: Shape) => `${shape.kind.toUpperCase()} ${body(shape)}`
  return tagged(whole)
}
