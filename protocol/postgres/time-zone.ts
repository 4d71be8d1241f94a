import type { Session } from '../../src/session/index.js'
import { findPostgresZone, UTC, type TimeZone } from '../../src/values/index.js'

/** The zone in which the session shows instants, and reads those that name none. */
export const zoneOf = (session: Session): TimeZone => findPostgresZone(session.settings.get('timezone') ?? '') ?? UTC
