import {
  lineThrough,
  MAX_SHAPE_DEPTH,
  PART_KINDS,
  pointAt,
  polygonOf,
  SHAPE_KINDS,
  shapeOfParts,
  type Position,
  type Shape,
  type ShapeKind,
} from '../../values/geometry.js'
import { TextCursor } from '../json/text-cursor.js'
import { invalidArgument } from '../numeric.js'

const KINDS = new Map(SHAPE_KINDS.map((kind) => [kind.toUpperCase(), kind]))
const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/i

/** A third and a fourth coordinate are dropped. */
function position(c: TextCursor): Position {
  const [x, y] = [Number(c.expect(NUMBER)), Number(c.expect(NUMBER))]
  if (c.accept(NUMBER)) c.accept(NUMBER)
  return { x, y }
}

function list<Item>(c: TextCursor, item: () => Item): Item[] {
  if (c.accept('(')) return c.before(')', () => c.separated(',', item))
  c.expect(/^empty/i)
  return []
}

function body(c: TextCursor, kind: ShapeKind, depth: number): Shape {
  const positions = () => list(c, () => position(c))
  if (kind === 'Polygon') return polygonOf(list(c, positions))
  if (kind === 'Point' || kind === 'LineString') {
    const all = positions()
    if (kind === 'Point') return all.length > 1 ? c.fail() : pointAt(all.at(0))
    return lineThrough(all.length === 1 ? [all[0], all[0]] : all)
  }
  const partKind = PART_KINDS[kind]
  const part = () => {
    if (partKind === 'Point' && c.at(NUMBER)) return pointAt(position(c))
    return partKind ? body(c, partKind, depth) : tagged(c, depth + 1)
  }
  return shapeOfParts(kind, list(c, part))
}

function tagged(c: TextCursor, depth: number): Shape {
  const kind = KINDS.get(c.expect(/^[a-z]+/i).toUpperCase())
  c.accept(/^(?:zm|z|m)\b/i)
  return kind && depth <= MAX_SHAPE_DEPTH ? body(c, kind, depth) : c.fail()
}

/** As on both servers, whatever follows the geometry is ignored. */
export const parseWkt = (text: string): Shape =>
  tagged(new TextCursor(text, () => invalidArgument(`Invalid WKT: ${text}`)), 0)
