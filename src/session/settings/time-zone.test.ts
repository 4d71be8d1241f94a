import { expect } from 'chai'
import { zoneId } from './time-zone.js'

describe('the time zone of a session', () => {
  it('counts east for Presto', () => {
    const ids = ['+05:30', '-8', 'GMT+3', 'Etc/UTC'].map((zone) => zoneId(zone, false))
    expect(ids).to.eql(['+05:30', '-08:00', '+03:00', 'UTC'])
  })

  it('counts west for Postgres, as pgjdbc expects, unless it is a bare number', () => {
    const ids = ['GMT-05:30', 'UTC+3', '+01:00', '-8'].map((zone) => zoneId(zone, true))
    expect(ids).to.eql(['+05:30', '-03:00', '-01:00', '-08:00'])
  })

  it('takes a name in any case, and keeps a newer one', () => {
    expect(['europe/paris', 'Asia/Kolkata'].map((zone) => zoneId(zone, false))).to.eql(['Europe/Paris', 'Asia/Kolkata'])
  })

  it('refuses what is nowhere', () => {
    for (const zone of ['', 'Nowhere', '+15:00']) expect(() => zoneId(zone, false)).to.throw('Time zone not supported')
  })
})
