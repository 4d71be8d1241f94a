import { DIALECT, settingsByName } from './setting.js'
import { timeZoneSetting } from './time-zone.js'

/** The session properties of Presto and Trino clients. */
export const PRESTO_SETTINGS = settingsByName([DIALECT, timeZoneSetting('timezone', false)])
