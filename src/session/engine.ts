import type { Engine } from './api.js'
import type { Services } from './services.js'
import { SqlSession } from './session.js'

export function createEngine(services: Services): Engine {
  return {
    version: services.version,
    hasCatalog: (name) => services.catalogs.has(name),
    openSession: (options) => new SqlSession(services, options),
  }
}
