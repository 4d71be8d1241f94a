import { expect } from 'chai'
import fc from 'fast-check'
import * as calendar from './calendar.js'
import { MILLIS_PER_DAY } from './calendar.js'

const SEEDED = { seed: 1, numRuns: 3000 }

const anyDay = fc.oneof(fc.integer({ min: -99_000_000, max: 99_000_000 }), fc.integer({ min: -50_000, max: 50_000 }))
const dateOf = (days) => new Date(days * MILLIS_PER_DAY)

describe('the calendar', () => {
  const agreesWithDate = (days) => {
    const date = dateOf(days)
    const civil = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()] as const
    return (
      calendar.yearOf(days) === civil[0] &&
      calendar.monthOf(days) === civil[1] &&
      calendar.dayOfMonth(days) === civil[2] &&
      calendar.daysFromCivil(...civil) === days &&
      calendar.dayOfWeek(days) === (date.getUTCDay() || 7) &&
      calendar.dayOfYear(days) === days - dateOf(days).setUTCMonth(0, 0) / MILLIS_PER_DAY
    )
  }

  it('agrees with Date on every day of 400 years', () => {
    for (let days = -40_000; days < 106_097; days++) if (!agreesWithDate(days)) expect.fail(`day ${days}`)
  })

  it('agrees with Date far from 1970', () => fc.assert(fc.property(anyDay, agreesWithDate), SEEDED))

  it('keeps the day of the month when adding months, or takes the last', () => {
    const property = fc.property(anyDay, fc.integer({ min: -5000, max: 5000 }), (days, months) => {
      const target = dateOf(days)
      target.setUTCMonth(target.getUTCMonth() + months + 1, 0)
      target.setUTCDate(Math.min(target.getUTCDate(), dateOf(days).getUTCDate()))
      return calendar.addMonths(days, months) === target.getTime() / MILLIS_PER_DAY
    })
    fc.assert(property, SEEDED)
  })

  it('starts the first ISO week on the Monday before January 4', () => {
    for (let year = 1890; year < 2110; year++) {
      const fourth = calendar.daysFromCivil(year, 1, 4)
      const monday = fourth - calendar.dayOfWeek(fourth) + 1
      expect([monday, monday + 6, monday + 7].map(calendar.weekOfYear)).to.eql([1, 1, 2])
      expect([monday - 1, monday].map(calendar.yearOfWeek)).to.eql([year - 1, year])
    }
  })

  it('rounds half of a tick to the later time', () => {
    expect([-1501, -1500, 1499, 1500].map((millis) => calendar.rescaleTimestamp(millis, 3, 0))).to.eql([-2, -1, 1, 2])
  })
})
