import { SqlError } from '../errors/index.js'
import type { Frame, FrameBound } from '../planner/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { asDecimal, BIGINT, INTERVAL_DAY_TO_SECOND, isNumeric, typeName } from '../types/index.js'
import { applyOperator } from './calls.js'
import type { Clause } from './clause.js'
import { at } from './context.js'
import { analyze } from './expressions.js'
import { DEFAULT_FRAME, type Ordering } from './plans.js'
import { adopt, convert, unify } from './typing.js'

const SIDES: readonly ast.FrameBound['side'][] = ['preceding', 'current row', 'following']

export function analyzeFrame(clause: Clause, { frame }: ast.Window, orderBy: readonly Ordering[]): Frame {
  if (!frame) return DEFAULT_FRAME
  const { unit, start, end = { side: 'current row', position: start.position } } = frame
  at(start, () => checkBounds(start, end))

  const bound = ({ side, distance }: ast.FrameBound): FrameBound => {
    if (side === 'current row') return { kind: 'current' }
    if (!distance) return { kind: 'unbounded' }
    return at(distance, () => {
      if (unit !== 'rows' && orderBy.length === 0) {
        throw new SqlError('MISSING_ORDER_BY', `A ${unit.toUpperCase()} frame with an offset requires ORDER BY`)
      }
      const offset = analyze(clause, distance)
      return unit === 'range' ? rangeBound(clause, side, offset, orderBy) : { kind: side, offset: count(offset, unit) }
    })
  }
  return { unit, start: bound(start), end: bound(end) }
}

function checkBounds(start: ast.FrameBound, end: ast.FrameBound): void {
  const invalid = (problem: string) => new SqlError('INVALID_WINDOW_FRAME', `Window frame ${problem}`)
  if (start.side === 'following' && !start.distance) throw invalid('start cannot be UNBOUNDED FOLLOWING')
  if (end.side === 'preceding' && !end.distance) throw invalid('end cannot be UNBOUNDED PRECEDING')
  if (SIDES.indexOf(start.side) > SIDES.indexOf(end.side)) {
    throw invalid(`starting from ${start.side.toUpperCase()} cannot end with ${end.side.toUpperCase()}`)
  }
}

function count(untyped: Expr, unit: string): Expr {
  const offset = adopt(untyped, BIGINT)
  if (asDecimal(offset.type)?.scale === 0) return convert(offset, BIGINT)
  const message = `The offset of a ${unit.toUpperCase()} frame must be a whole number, not ${typeName(offset.type)}`
  throw new SqlError('TYPE_MISMATCH', message)
}

function rangeBound(
  clause: Clause,
  side: 'preceding' | 'following',
  untyped: Expr,
  orderBy: readonly Ordering[],
): FrameBound {
  if (orderBy.length > 1) {
    throw new SqlError('INVALID_ORDER_BY', 'A RANGE frame with an offset requires a single sort item in ORDER BY')
  }
  const [{ expr: sorted, descending }] = orderBy
  const isNumber = isNumeric(sorted.type)
  const offset = adopt(untyped, isNumber ? sorted.type : INTERVAL_DAY_TO_SECOND)
  const fits = isNumber
    ? isNumeric(offset.type)
    : /^(?:date|time|interval)/.test(sorted.type.kind) && offset.type.kind.startsWith('interval')
  if (!fits) {
    const message = `A RANGE frame over ${typeName(sorted.type)} cannot have an offset of ${typeName(offset.type)}`
    throw new SqlError('TYPE_MISMATCH', message)
  }
  const moved = applyOperator(clause, (side === 'preceding') === descending ? '+' : '-', sorted, offset)
  const [key, boundary] = unify([sorted, moved], 'The sort key and the end of its frame')
  return { kind: side, offset, range: { key, boundary } }
}
