import { js, narrowValue, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, DATE, VARCHAR } from '../../types/index.js'
import { hidden, scalar, type CallSite, type ScalarOverload } from '../declare.js'
import { toNumber } from '../numeric.js'
import { ONE_TIMESTAMP, type Parameter } from '../overloads.js'
import {
  emitCompiled,
  emitWhole,
  isTimeOfDay,
  LEGACY,
  PICOS_PER_MILLI,
  STANDARD,
  type Moment,
  type Timeline,
} from './moment.js'
import { ONE_TIME, ONE_ZONED_TIME, ONE_ZONED_TIMESTAMP, TRUE_TIMESTAMP, TRUE_ZONED_TIME } from './parameters.js'
import { unitNamed, type Unit } from './unit.js'

/** date_trunc, date_add and date_diff. */

const emitUnit = (g: Emitter, args: readonly Value[], site: CallSite) =>
  emitCompiled(g, args, site, 0, (name) => unitNamed(name, site.args.at(-1)!))

export function emitAdd(g: Emitter, moment: Moment, count: Code<number>, unit: Code<Unit>): Moment {
  const { millis, zone } = moment
  const sum = zone ? js`${unit}.addInZone(${millis}, ${count}, ${zone})` : js`${unit}.add(${millis}, ${count})`
  return { ...moment, millis: g.constant(sum) }
}

const truncation = (type: Parameter, { split, join }: Timeline): ScalarOverload => ({
  args: [VARCHAR, type],
  returns: type,
  emit(g, args, site) {
    const unit = emitUnit(g, args, site)
    const { millis, zone } = split(g, args[1], site.returns)
    const start = zone ? js`${unit}.truncateInZone(${millis}, ${zone})` : js`${unit}.truncate(${millis})`
    return join(g, site.returns, { millis: g.constant(start), zone })
  },
})

const addition = (type: Parameter, { split, join }: Timeline): ScalarOverload => ({
  args: [VARCHAR, BIGINT, type],
  returns: type,
  emit: (g, args, site) =>
    join(g, site.returns, emitAdd(g, split(g, args[2], site.returns), toNumber(g, args[1]), emitUnit(g, args, site))),
})

const difference = (type: Parameter, { split }: Timeline): ScalarOverload => ({
  args: [VARCHAR, type, type],
  returns: BIGINT,
  emit(g, args, site) {
    const unit = emitUnit(g, args, site)
    const [from, to] = [1, 2].map((i) => split(g, args[i], site.args[i]))
    // Of a timestamp only the milliseconds count, but of a time every digit does.
    const end =
      isTimeOfDay(site.args[1]) && from.picos && to.picos
        ? js`${to.millis} + (${to.picos} - ${from.picos}) / ${PICOS_PER_MILLI}`
        : to.millis
    const count = from.zone
      ? js`${unit}.betweenInZone(${from.millis}, ${end}, ${from.zone})`
      : js`${unit}.between(${from.millis}, ${end})`
    // Two dates are fewer than 2^33 days apart, and saying so keeps what is done with the count in a narrow lane.
    return site.args[1].kind === 'date'
      ? narrowValue(BIGINT, g.constant(js`${count} + 0`), 33)
      : emitWhole(g, BIGINT, count)
  },
})

const TYPES = [DATE, ONE_TIMESTAMP, ONE_ZONED_TIMESTAMP, ONE_TIME, ONE_ZONED_TIME]

const onEveryType = (name: string, doc: string, overload: (type: Parameter, timeline: Timeline) => ScalarOverload) => [
  scalar(name, doc, ...TYPES.map((type) => overload(type, STANDARD))),
  hidden(`presto ${name}`, overload(TRUE_TIMESTAMP, LEGACY)),
]

export const DATETIME_UNITS = [
  ...onEveryType('date_trunc', 'The start of the unit in which a date or time lies.', truncation),
  ...onEveryType('date_add', 'Adds a number of units to a date or time.', addition),
  ...onEveryType('date_diff', 'How many whole units lie from one date or time to another.', difference),
  hidden('presto date_diff', difference(TRUE_ZONED_TIME, LEGACY)),
]
