export { TestSession, type Answer } from './session.js'
export { startTestServer, type TestServer, type TestServerOptions } from './server.js'
