import { expect } from 'chai'
import { SqlError } from '../errors/index.js'
import { childNodes, MAX_DEPTH, parseStatement, parseStatements, parseType } from './index.js'

const POSTGRES = { postgres: true }

const statement = (sql, options?) => parseStatement(sql, options).statement
const select = (sql, options?) => statement(sql, options).body
const expression = (sql, options?) => select(`SELECT ${sql}`, options).items[0].expression

/** Without positions and absent fields, and with each identifier as its text. */
function plain(node) {
  if (Array.isArray(node)) return node.map(plain)
  if (typeof node !== 'object' || node === null) return node
  if ('quoted' in node) return node.value
  const entries = Object.entries(node).filter(([key, value]) => key !== 'position' && value !== undefined)
  return Object.fromEntries(entries.map(([key, value]) => [key, plain(value)]))
}

/** The nesting of a tree, in prefix form. */
function shape(node) {
  if (node.kind === 'name' || node.kind === 'table') return plain(node.parts ?? node.name).join('.')
  if (node.kind === 'number') return node.text
  if (node.kind === 'select' && !node.from) return shape(node.items[0].expression)
  if (node.kind === 'namedType' && node.args.length === 0) return node.name
  const children = childNodes(node).map(shape)
  if (node.kind === 'query' && children.length === 1) return children[0]
  const label = node.kind === 'call' ? node.name[0].value : node.kind === 'join' ? node.type : node.operator
  return `(${[label ?? node.kind, ...children].join(' ')})`
}

function failure(sql, options?) {
  try {
    parseStatement(sql, options)
  } catch (error) {
    if (!(error instanceof SqlError)) throw error
    return `${error.code} ${error.position?.line}:${error.position?.column} ${error.message}`
  }
  return 'no error'
}

describe('the lexer', () => {
  const strings = [
    [`'it''s \\n'`, "it's \\n"],
    [`E'it\\'s\\t''\\\\'`, "it's\t'\\"],
    [`e'\\x41\\101\\u00e9\\U0001F600\\xc3\\xa9'`, 'AAé😀é'],
    [`U&'caf\\00E9 \\+01F600 \\\\'`, 'café 😀 \\'],
    [`U&'#0041##' UESCAPE '#'`, 'A#'],
    [`$a$ $$ ' $a$`, " $$ ' "],
    [`'-- /* ;'`, '-- /* ;'],
  ]
  for (const [sql, value] of strings) {
    it(`reads ${sql}`, () => expect(plain(expression(sql))).to.eql({ kind: 'string', value }))
  }

  it('reads numbers in every base, and with separators', () => {
    const texts = ['1_000', '0x1F', '0o17', '0b101', '.5', '1.', '1.5E-3'].map((sql) => shape(expression(sql)))
    expect(texts).to.eql(['1000', '31', '15', '5', '.5', '1.', '1.5E-3'])
  })

  it('nests comments only for Postgres', () => {
    const sql = '/* /* */ 1 -- */ 2'
    expect([shape(expression(sql)), shape(expression(sql, POSTGRES))]).to.eql(['1', '2'])
  })

  it('keeps the case of names, and whether they were quoted', () => {
    const parts = expression('Ab."C ""d"').parts
    expect(parts.map(({ value, quoted }) => [value, quoted])).to.eql([
      ['Ab', false],
      ['C "d', true],
    ])
  })
})

describe('the parser', () => {
  const expressions = {
    'a OR b AND NOT c = d OR e': '(or a (and b (not (= c d))) e)',
    'a - b - c * d % e': '(- (- a b) (% (* c d) e))',
    'a || b + c < d': '(< (|| a (+ b c)) d)',
    'a BETWEEN b AND c + 1 AND d': '(and (between a b (+ c 1)) d)',
    'a = b IS NOT NULL': '(not (is (= a b)))',
    'a IS NOT DISTINCT FROM b + 1': '(not (is distinct from a (+ b 1)))',
    'a NOT LIKE b || c ESCAPE d': '(not (like a (|| b c) d))',
    '-1 - -a': '(- -1 (- a))',
    '-1::int': '(- (cast 1 int))',
    'a.b[1].c::text': '(cast (field (subscript a.b 1)) text)',
    'a + b AT TIME ZONE c': '(+ a (atTimeZone b c))',
    'f(x -> x + 1, (a, b) -> a, (a, b))': '(f (lambda (+ x 1)) (lambda a) (row a b))',
    '((SELECT 1) + 2)': '(+ (subquery 1) 2)',
    '((SELECT 1) UNION (SELECT 2))': '(subquery (union 1 2))',
    'a IN ((SELECT 1), 2)': '(inList a (subquery 1) 2)',
    'a NOT IN (SELECT 1)': '(not (= a 1))',
    'substring(a FOR 2)': '(substring a 1 2)',
    'trim(LEADING a FROM b)': '(ltrim b a)',
    'position(a IN b)': '(position a b)',
    'sum(a) FILTER (WHERE b) OVER (PARTITION BY c ORDER BY d ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)':
      '(sum a b c d 1)',
    "timestamp with time zone '2024-01-01'": '(typedLiteral timestamp with time zone)',
    'interval + array + filter + over': '(+ (+ (+ interval array) filter) over)',
  }
  for (const [sql, expected] of Object.entries(expressions)) {
    it(`groups ${sql}`, () => expect(shape(expression(sql))).to.equal(expected))
  }

  const relations = {
    'a, b LEFT JOIN c ON x': '(inner a (left b c x))',
    'a JOIN b ON x RIGHT OUTER JOIN c ON y': '(right (inner a b x) c y)',
    'a FULL JOIN b JOIN c ON x ON y': '(full a (inner b c x) y)',
    '((SELECT 1) t CROSS JOIN b)': '(inner (aliased (derived 1)) b)',
    'a, UNNEST(x, y) WITH ORDINALITY u (p, q, n)': '(inner a (aliased (unnest x y)))',
    'a t TABLESAMPLE SYSTEM (5)': '(sampled (aliased a) 5)',
  }
  for (const [sql, expected] of Object.entries(relations)) {
    it(`groups FROM ${sql}`, () => expect(shape(select(`SELECT * FROM ${sql}`).from)).to.equal(expected))
  }

  it('binds INTERSECT first, and the other set operators from the left', () => {
    const sql = 'SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION ALL SELECT 4 INTERSECT SELECT 5 EXCEPT SELECT 6'
    expect(shape(statement(sql))).to.equal('(except (union (union 1 2 3) (intersect 4 5)) 6)')
  })

  it('tells a clause from an alias of the same name', () => {
    const query = plain(statement('SELECT 1 offset, 2 limit FROM t LIMIT 3 OFFSET 4'))
    expect(query.body.items.map(({ alias }) => alias)).to.eql(['offset', 'limit'])
    expect([query.body.from.kind, query.limit.text, query.offset.text]).to.eql(['table', '3', '4'])
  })

  it('reads the same type in each of its spellings', () => {
    const spellings = ['array(map(varchar(3), int))', 'ARRAY<MAP<varchar(3),int>>', 'map(varchar(3), int)[]']
    const [first, ...others] = spellings.map((text) => plain(parseType(text)))
    expect(others).to.eql([first, first])
    expect(first.args[0].args[0]).to.eql({ kind: 'namedType', name: 'varchar', args: [3] })
  })

  it("tells a row field's name from the first word of its type", () => {
    const { fields } = plain(parseType('row(double precision, date date, timestamp with time zone, x array(int))'))
    expect(fields.map(({ name, type }) => `${name}: ${type.name}`)).to.eql([
      'undefined: double precision',
      'date: date',
      'undefined: timestamp with time zone',
      'x: array',
    ])
  })

  const text = (value) => ({ kind: 'string', value })
  const statements = {
    "CREATE TABLE IF NOT EXISTS s.t (a int NOT NULL COMMENT 'c') COMMENT 'd' WITH (format = 'ORC')": {
      kind: 'createTable',
      name: ['s', 't'],
      ifNotExists: true,
      columns: [{ name: 'a', type: { kind: 'namedType', name: 'int', args: [] }, notNull: true, comment: 'c' }],
      comment: 'd',
      properties: [{ name: 'format', value: text('ORC') }],
    },
    'DROP SCHEMA IF EXISTS s CASCADE': { kind: 'dropSchema', name: ['s'], ifExists: true, cascade: true },
    'USE c.s': { kind: 'use', catalog: 'c', schema: 's' },
    "SHOW TABLES IN c.s LIKE 'a%' ESCAPE '!'": {
      kind: 'showTables',
      schema: ['c', 's'],
      like: { pattern: 'a%', escape: '!' },
    },
    'DESCRIBE input': { kind: 'showColumns', table: ['input'] },
    'DESCRIBE INPUT q': { kind: 'describeInput', name: 'q' },
    "EXECUTE IMMEDIATE 'x' USING 'y'": { kind: 'executeImmediate', sql: 'x', args: [text('y')] },
    "EXECUTE q ('y')": { kind: 'execute', name: 'q', args: [text('y')] },
    'DEALLOCATE ALL': { kind: 'deallocate' },
    'EXPLAIN (ANALYZE, FORMAT JSON) END': {
      kind: 'explain',
      analyze: true,
      options: { format: 'json' },
      statement: { kind: 'commit' },
    },
    'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY': {
      kind: 'startTransaction',
      spelling: 'BEGIN',
      modes: { isolation: 'repeatable read', readOnly: true },
    },
    'ROLLBACK TO SAVEPOINT p': { kind: 'savepoint', action: 'rollback', name: 'p' },
    'SET SESSION CHARACTERISTICS AS TRANSACTION READ WRITE': {
      kind: 'setTransaction',
      scope: 'session',
      modes: { readOnly: false },
    },
    'SET LOCAL Search_Path TO A, "B"': {
      kind: 'set',
      name: 'search_path',
      local: true,
      values: [text('a'), text('B')],
    },
    'SET SESSION hive.x = on': { kind: 'set', name: 'hive.x', local: false, values: [text('on')] },
    'SET TIME ZONE LOCAL': { kind: 'set', name: 'timezone', local: false, values: [] },
    'SHOW TRANSACTION ISOLATION LEVEL': { kind: 'showSetting', name: 'transaction_isolation' },
    'RESET ALL': { kind: 'reset' },
  }
  for (const [sql, expected] of Object.entries(statements)) {
    it(`reads ${sql}`, () => expect(plain(statement(sql))).to.eql(expected))
  }

  it('counts parameters for the statement that they belong to', () => {
    const [prepare, numbered] = parseStatements('PREPARE q FROM SELECT ?, ? /* end */; SELECT $3, $1')
    expect([prepare.parameterCount, numbered.parameterCount]).to.eql([0, 3])
    expect(prepare.statement.body).to.include({ text: 'SELECT ?, ?', parameterCount: 2 })
  })

  it('splits a script, counting positions from its start', () => {
    const script = parseStatements(";SELECT ';' -- one\n;;\n  COMMIT")
    expect(script.map(({ text }) => text)).to.eql(["SELECT ';'", 'COMMIT'])
    expect(script[1].statement.position).to.eql({ line: 3, column: 3, offset: 24 })
  })
})

describe('bad SQL', () => {
  const failures = {
    'SELECT 1,\n  FROM t': "SYNTAX_ERROR 2:3 mismatched input 'FROM'. Expecting: '*', <expression>",
    'SELECT * FROM a JOIN': "SYNTAX_ERROR 1:21 mismatched input '<EOF>'. Expecting: <identifier>",
    'SELECT CAST(1 int)': "SYNTAX_ERROR 1:15 mismatched input 'int'. Expecting: 'AS'",
    'SELECT 1 < 2 < 3': "SYNTAX_ERROR 1:14 mismatched input '<'. Expecting: 'AND', 'OR'",
    'SELECT 1; SELECT 2': "SYNTAX_ERROR 1:11 mismatched input 'SELECT'. Expecting: <EOF>",
    'SELEC 1': "SYNTAX_ERROR 1:1 mismatched input 'SELEC'. Expecting: <statement>",
    "SELECT 'open": 'SYNTAX_ERROR 1:8 Unterminated string',
    "SELECT E'open\\'": 'SYNTAX_ERROR 1:8 Unterminated string',
    "SELECT E'\\xff'": 'SYNTAX_ERROR 1:8 Invalid UTF-8 escape sequence',
    'SELECT 1 /* open': 'SYNTAX_ERROR 1:10 Unterminated comment',
    'SELECT `a`': 'SYNTAX_ERROR 1:8 Quote identifiers with ", not `',
    'SELECT ?, $1': 'SYNTAX_ERROR 1:11 A statement cannot mix ? and $n parameters',
    'SELECT $0': 'SYNTAX_ERROR 1:8 Parameters are numbered from 1 to 65535',
    'CREATE OR REPLACE VIEW v AS SELECT 1': 'NOT_SUPPORTED 1:1 CREATE OR REPLACE VIEW is not supported',
    'SELECT DISTINCT ON (a) b': 'NOT_SUPPORTED 1:8 DISTINCT ON is not supported',
  }
  for (const [sql, expected] of Object.entries(failures)) {
    it(`refuses ${sql.replace('\n', ' ')}`, () => expect(failure(sql)).to.equal(expected))
  }

  it("names Postgres's operators as unsupported only to its own clients", () => {
    expect(failure("SELECT a ~ 'b'", POSTGRES)).to.equal('NOT_SUPPORTED 1:10 The operator ~ is not supported')
    expect(failure("SELECT a ~ 'b'")).to.match(/^SYNTAX_ERROR 1:10 /)
  })
})

describe('large statements', () => {
  const many = (text, separator) => Array(10_000).fill(text).join(separator)

  it('may have long chains and lists', () => {
    expect(expression(many('a = 1', ' OR ')).operands).to.have.length(10_000)
    expect(expression(`a IN (${many('1', ',')})`).list).to.have.length(10_000)
    expect(select(many('SELECT 1', ' UNION ALL ')).operands).to.have.length(10_000)
    expect(select(`VALUES ${many('(1, 2)', ',')}`).rows).to.have.length(10_000)
  })

  const nestings = {
    parentheses: `SELECT ${many('(', '')}1${many(')', '')}`,
    subqueries: `${many('SELECT * FROM (', '')}SELECT 1${many(')', '')}`,
    negations: `SELECT ${many('NOT', ' ')} a`,
    sums: `SELECT ${many('1', '+')}`,
    joins: `SELECT * FROM ${many('t', ',')}`,
    types: `SELECT 1::int${many('[]', '')}`,
    statements: `${many('EXPLAIN', ' ')} SELECT 1`,
  }
  for (const [what, sql] of Object.entries(nestings)) {
    it(`may not nest ${what} without end`, () => {
      expect(failure(sql)).to.match(new RegExp(`^QUERY_TEXT_TOO_LARGE .* more than ${MAX_DEPTH} levels`))
    })
  }
})
