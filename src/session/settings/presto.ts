import { DIALECT, MAX_RECURSION_DEPTH, settingsByName } from './setting.js'
import { TIME_LIMITS } from './time-limits.js'
import { timeZoneSetting } from './time-zone.js'

/** The session properties of Presto and Trino clients. */
export const PRESTO_SETTINGS = settingsByName([
  DIALECT,
  MAX_RECURSION_DEPTH,
  ...TIME_LIMITS,
  timeZoneSetting('timezone', false),
])
