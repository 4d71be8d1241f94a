/**
 * Runs every `*.slt` file under src/, protocol/ and connectors/, once in each of the ways below. For some of them:
 *
 *     npx mocha --no-config dist/src/testing/sql-files.test.js -g 'plain .*planner/'
 *
 * A file is records with blank lines between them. Each file has a new session, in an empty schema `lake.test`.
 *
 *     # A comment gives the reason for the record.
 *     query integer, varchar(1)          the result's types, as Trino spells them
 *     SELECT * FROM (VALUES (1, 'a'), (2, NULL))
 *     ----
 *     1 | a                              values as Presto prints them; '' is (empty) and a line break is \n
 *     2 | NULL
 *
 *     statement                          must succeed
 *     CREATE SCHEMA s
 *
 *     error DIVISION_BY_ZERO
 *     SELECT 1 / 0
 *     ----
 *     by zero                            optional: a part of the message
 *
 *     dialect postgres                   a new session for the rest of the file; the first is `trino`
 *
 * Rows may come in any order, unless the query ends in ORDER BY or the statement is a SHOW, DESCRIBE or the like.
 *
 * `npm run confirm` runs the same files against a real Trino, Presto or PostgreSQL. It leaves out a record whose first
 * line is `differs <why>`.
 */
import { SqlError } from '../errors/index.js'
import { typeName } from '../types/index.js'
import { formatValue } from '../values/index.js'
import { startTestServer, type TestServer } from './server.js'
import type { TestSession } from './session.js'
import { checkFile, type Client } from './slt/check.js'
import { findFiles } from './slt/file.js'

const WAYS = {
  plain: {},
  'with optional rules off': { onlyRequiredRules: true },
  'in tiny batches': { batchRows: 2, threads: 1 },
  spilling: { alwaysSpill: true, threads: 3 },
}

function clientOf(session: TestSession): Client {
  return async (sql) => {
    try {
      const { types, rows } = await session.query(sql)
      return {
        types: types.map(typeName),
        rows: rows.map((row) => row.map((value, i) => formatValue(types[i], value))),
      }
    } catch (thrown) {
      const { code, message, stack } = SqlError.from(thrown)
      return { error: code, message: code === 'GENERIC_INTERNAL_ERROR' ? `${stack}` : message }
    }
  }
}

for (const [way, options] of Object.entries(WAYS)) {
  describe(`SQL files, ${way}`, function () {
    let server: TestServer
    this.timeout(60_000)

    before(async () => (server = await startTestServer(options)))
    after(() => server?.close())
    beforeEach(() => server.query('CREATE SCHEMA test'))
    afterEach(() => server.query('DROP SCHEMA IF EXISTS test CASCADE'))

    for (const file of findFiles()) {
      it(file, async () => {
        const { failures } = await checkFile(file, (dialect) => clientOf(server.session({ dialect, schema: 'test' })))
        if (failures.length > 0) throw new Error(`\n${failures.join('\n\n')}`)
      })
    }
  })
}
