import { notSupported, type Position } from '../../errors/index.js'
import type { Arithmetic, ComparisonOperator, Expression } from '../ast.js'
import type { Cursor } from './cursor.js'
import { label, words } from './names.js'
import { primary } from './primaries.js'
import { atSubquery, subquery } from './queries.js'
import { type } from './types.js'
import { elementsOf } from './synthetic.js'

/** How tightly operators bind. This is Postgres's order, which agrees with Presto's on all that Presto accepts. */
enum Level {
  Or,
  And,
  Not,
  Is,
  Comparison,
  Predicate,
  Concat,
  Sum,
  Product,
  TimeZone,
  Sign,
  Suffix,
}

interface Infix {
  readonly level: Level
  /** Reads the operator and what follows it. */
  readonly parse: (c: Cursor, left: Expression, level: Level) => Expression
}

const INFIXES = new Map<string, Infix>(
  (
    [
      ['or', Level.Or, logical],
      ['and', Level.And, logical],
      ['is', Level.Is, is],
      ['= <> < <= > >=', Level.Comparison, comparison],
      ['not between in like ilike', Level.Predicate, predicate],
      ['||', Level.Concat, arithmetic],
      ['+ -', Level.Sum, arithmetic],
      ['* / %', Level.Product, arithmetic],
      ['at', Level.TimeZone, atTimeZone],
      ['[', Level.Suffix, subscript],
      ['.', Level.Suffix, field],
      ['::', Level.Suffix, cast],
    ] as const
  ).flatMap(([keys, level, parse]) => keys.split(' ').map((key) => [key, { level, parse }])),
)

const POSTGRES_OPERATORS = words('~ ~* !~ !~* ~~ ~~* !~~ !~~* ^ & | # @ -> ->> #> #>> @> <@ &&')

export const expression = (c: Cursor): Expression => operation(c, Level.Or)

/** An expression that stops before a comparison, IN or AND. */
export const valueExpression = (c: Cursor): Expression => operation(c, Level.Concat)

function operation(c: Cursor, weakest: Level): Expression {
  return c.nested(() => {
    let left = prefixed(c)
    for (let infix = infixAhead(c); infix && infix.level >= weakest; infix = infixAhead(c)) {
      left = infix.parse(c, left, infix.level)
    }
    return left
  })
}

function infixAhead(c: Cursor): Infix | undefined {
  refusePostgresOperator(c)
  if (c.at('.', '*') || (c.at('at') && !c.at('at', 'time', 'zone'))) return undefined
  return INFIXES.get(c.peek().key)
}

function refusePostgresOperator(c: Cursor): void {
  if (!c.options.postgres) return
  const { key, position } = c.peek()
  if (POSTGRES_OPERATORS.has(key)) throw notSupported(`The operator ${key}`, position)
  for (const phrase of ['similar to', 'collate', 'overlaps', 'isnull', 'notnull']) c.refuse(phrase)
  c.refuse('not similar to', 'SIMILAR TO')
  c.refuse('operator (', 'OPERATOR()')
  c.refuse('< <', 'The operator <<')
  c.refuse('> >', 'The operator >>')
}

function prefixed(c: Cursor): Expression {
  const { key, kind, position } = c.peek()
  if (kind === 'symbol') refusePostgresOperator(c)
  if (key !== 'not' && key !== '-' && key !== '+') return primary(c)
  c.advance()
  if (key === 'not') return { kind: 'not', operand: operation(c, Level.Not), position }
  // The sign belongs to the literal, or the smallest integer of each width could not be written.
  if (key === '-' && c.peek().kind === 'number' && c.peek(1).key !== '::') {
    return { kind: 'number', text: `-${c.advance().value}`, position }
  }
  return { kind: 'unary', operator: key, operand: operation(c, Level.Sign), position }
}

function logical(c: Cursor, left: Expression, level: Level): Expression {
  const { position } = c
  const operator = level === Level.Or ? 'or' : 'and'
  const operands = [left]
  while (c.accept(operator)) operands.push(operation(c, level + 1))
  return { kind: 'logical', operator, operands, position }
}

function is(c: Cursor, operand: Expression): Expression {
  const { position } = c.advance()
  const negated = c.accept('not')
  const test = c.expectOneOf('null', 'unknown', 'true', 'false', 'distinct from')
  const result: Expression =
    test === 'distinct from'
      ? {
          kind: 'comparison',
          operator: 'is distinct from',
          left: operand,
          right: operation(c, Level.Comparison),
          position,
        }
      : { kind: 'is', operand, value: test === 'true' || test === 'false' ? test === 'true' : null, position }
  if (negated && test === 'null' && c.options.postgres) return { kind: 'is', operand, value: null, negated, position }
  return negateIf(negated, result)
}

function comparison(c: Cursor, left: Expression): Expression {
  const { key, position } = c.advance()
  const operator = key as ComparisonOperator
  if (c.at('any', '(') || c.at('some', '(') || c.at('all', '(')) {
    const quantifier = c.advance().key === 'all' ? 'all' : 'any'
    const test = { kind: 'quantified', operator, quantifier, operand: left, position } as const
    if (!c.options.postgres || atSubquery(c)) return { ...test, query: subquery(c) }
    return { ...test, query: elementsOf(c.parenthesized(expression)) }
  }
  const right = operation(c, Level.Predicate)
  if (infixAhead(c)?.level === Level.Comparison) c.fail("'AND', 'OR'")
  return { kind: 'comparison', operator, left, right, position }
}

function predicate(c: Cursor, operand: Expression): Expression {
  const { position } = c
  const negated = c.accept('not')
  const keyword = c.expectOneOf('between', 'in', 'like', 'ilike')
  if (keyword === 'between') return negateIf(negated, between(c, operand, position))
  if (keyword === 'in') return negateIf(negated, membership(c, operand, position))
  const pattern = valueExpression(c)
  const escape = c.accept('escape') ? valueExpression(c) : undefined
  return negateIf(negated, { kind: 'like', ignoreCase: keyword === 'ilike', operand, pattern, escape, position })
}

function between(c: Cursor, operand: Expression, position: Position): Expression {
  if (c.options.postgres) c.refuse('symmetric', 'BETWEEN SYMMETRIC')
  const low = valueExpression(c)
  c.expect('and')
  return { kind: 'between', operand, low, high: valueExpression(c), position }
}

function membership(c: Cursor, operand: Expression, position: Position): Expression {
  return atSubquery(c)
    ? { kind: 'quantified', operator: '=', quantifier: 'any', operand, query: subquery(c), position }
    : { kind: 'inList', operand, list: c.list(expression), position }
}

function arithmetic(c: Cursor, left: Expression, level: Level): Expression {
  const { key, position } = c.advance()
  return { kind: 'arithmetic', operator: key as Arithmetic['operator'], left, right: operation(c, level + 1), position }
}

function atTimeZone(c: Cursor, operand: Expression): Expression {
  const { position } = c
  c.expect('at', 'time', 'zone')
  return { kind: 'atTimeZone', operand, zone: operation(c, Level.Sign), position }
}

function subscript(c: Cursor, base: Expression): Expression {
  const { position } = c.advance()
  c.refuse(':', 'An array slice')
  const index = expression(c)
  c.refuse(':', 'An array slice')
  c.expect(']')
  return { kind: 'subscript', base, index, position }
}

function field(c: Cursor, base: Expression): Expression {
  const { position } = c.advance()
  // To Presto `(t).a` is just `t.a`. In Postgres the parentheses say that `t` is a column.
  if (base.kind === 'name' && !c.options.postgres) return { ...base, parts: [...base.parts, label(c)] }
  return { kind: 'field', base, field: label(c), position }
}

function cast(c: Cursor, operand: Expression): Expression {
  const { position } = c.advance()
  return { kind: 'cast', operand, type: type(c), safe: false, position }
}

function negateIf(negated: boolean, operand: Expression): Expression {
  return negated ? { kind: 'not', operand, position: operand.position } : operand
}
