import { doubleAt, setDouble } from '../sketches/little-endian.js'
import type { StateBuffer } from './declare.js'

/**
 * The state of an aggregate that summarizes a distribution: how many points it may hold, then weighted points. Rows and
 * other states are appended, and when there are too many points, neighbours are joined.
 */

/** In ascending order of value. */
export interface Points {
  readonly values: number[]
  readonly weights: number[]
}

/** Makes fewer points of many, given the `size` that the state was opened with. */
export type Summarize = (points: Points, size: number) => Points

export interface Summary {
  /** How many points a state may hold before it is summarized. */
  capacity(size: number): number
  readonly summarize: Summarize
}

const HEADER = 8
const POINT = 16

export const sizeOf = (state: Uint8Array): number => doubleAt(state, 0)

function open(state: StateBuffer, size: number): void {
  state.resize(HEADER)
  setDouble(state.bytes, state.start, size)
}

const point = new Float64Array(2)
const pointBytes = new Uint8Array(point.buffer)

function append(state: StateBuffer, value: number, weight: number): void {
  point[0] = value
  point[1] = weight
  state.append(pointBytes, 0, POINT)
}

function makeRoom(state: StateBuffer, summary: Summary, size: number): void {
  if (state.length === 0) open(state, size)
  if (state.length < HEADER + POINT * summary.capacity(size)) return
  const { values, weights } = summary.summarize(pointsOf(state.bytes, state.start, state.start + state.length), size)
  state.resize(HEADER)
  values.forEach((value, i) => append(state, value, weights[i]))
}

export function addPoint(state: StateBuffer, summary: Summary, size: number, value: number, weight: number): void {
  makeRoom(state, summary, size)
  append(state, value, weight)
}

export function mergePoints(state: StateBuffer, other: Uint8Array, summary: Summary): void {
  makeRoom(state, summary, sizeOf(other))
  state.append(other, HEADER, other.length)
}

/** NaN is the greatest. */
const precedes = (a: number, b: number) => a < b || (b !== b && a === a)

let scratch = new Float64Array(0)

/** Most points are rows of weight 1, whose values a typed array sorts much faster than pairs can be. */
export function pointsOf(bytes: Uint8Array, start = 0, end = bytes.length): Points {
  if (scratch.length < (end - start) / POINT) scratch = new Float64Array(2 * Math.ceil((end - start) / POINT))
  const heavy: { value: number; weight: number }[] = []
  let count = 0
  for (let at = start + HEADER; at < end; at += POINT) {
    const value = doubleAt(bytes, at)
    const weight = doubleAt(bytes, at + POINT / 2)
    if (weight === 1) scratch[count++] = value
    else heavy.push({ value, weight })
  }
  const single = scratch.subarray(0, count).sort()
  heavy.sort((a, b) => +precedes(b.value, a.value) - +precedes(a.value, b.value))

  const points: Points = { values: [], weights: [] }
  for (let i = 0, j = 0; i < count || j < heavy.length;) {
    const isSingle = j === heavy.length || (i < count && !precedes(heavy[j].value, single[i]))
    points.weights.push(isSingle ? 1 : heavy[j].weight)
    points.values.push(isSingle ? single[i++] : heavy[j++].value)
  }
  return points
}

/** One point for each value. */
export function joinEqual({ values, weights }: Points): Points {
  const joined: Points = { values: [], weights: [] }
  values.forEach((value, i) => {
    if (i > 0 && !precedes(values[i - 1], value)) joined.weights[joined.weights.length - 1] += weights[i]
    else {
      joined.values.push(value)
      joined.weights.push(weights[i])
    }
  })
  return joined
}

export const totalWeight = ({ weights }: Points): number => weights.reduce((sum, weight) => sum + weight, 0)
