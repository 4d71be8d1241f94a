import { didYouMean, SqlError } from '../errors/index.js'
import { literal, type Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { childNodes } from '../sql/index.js'
import { arrayOf, BOOLEAN, isInteger, typeName, UNKNOWN, varchar, type Type } from '../types/index.js'
import { applyFunction, applyOperator, functionCall } from './calls.js'
import { Clause } from './clause.js'
import { at, locate, type Analysis } from './context.js'
import { parameter } from './parameters.js'
import { Scope } from './scope.js'
import { sessionValue } from './session-values.js'
import { exists, quantified, scalarSubquery } from './subqueries.js'
import { adopt, and, call, caseOf, coalesce, expectType, fieldsOf, isPresent, not, row, unify } from './typing.js'

/** The result may still be `Untyped`: whoever takes it settles that by coercing it. */
export function analyze(clause: Clause, node: ast.Expression): Expr {
  try {
    return lower(clause, node)
  } catch (error) {
    throw locate(error, node.position)
  }
}

/** For an expression that has no context to take a type from. */
export const value = (clause: Clause, node: ast.Expression): Expr => adopt(analyze(clause, node))

export function condition(clause: Clause, node: ast.Expression, what = clause.name): Expr {
  return at(node, () => expectType(analyze(clause, node), BOOLEAN, what))
}

/** An expression that needs no plan. */
export function constant(analysis: Analysis, node: ast.Expression, wanted?: Type): Expr {
  const clause = new Clause(analysis, 'A constant', new Scope([]))
  const expr = containsQuery(node) ? undefined : at(node, () => adopt(analyze(clause, node), wanted))
  if (expr && clause.steps.length === 0) return expr
  throw new SqlError('EXPRESSION_NOT_CONSTANT', 'Expected a constant expression', node.position)
}

export const containsQuery = (node: ast.Node): boolean => node.kind === 'query' || childNodes(node).some(containsQuery)

function lower(clause: Clause, node: ast.Expression): Expr {
  const { analysis } = clause
  const { dialect } = analysis
  const operand = (child: ast.Expression) => analyze(clause, child)
  switch (node.kind) {
    case 'null':
      return literal(UNKNOWN, null)
    case 'boolean':
      return literal(BOOLEAN, node.value)
    case 'number':
      return dialect.number(node.text)
    case 'string':
      return dialect.string(node.value)
    case 'binary':
      return dialect.binary(node.hex)
    case 'typedLiteral':
      return dialect.typedLiteral(node.value, node.type)
    case 'interval':
      return dialect.interval(node)
    case 'parameter':
      return parameter(analysis, node.index)
    case 'sessionValue':
      return sessionValue(analysis, node.name, node.precision)
    case 'name':
      return reference(clause, node)
    case 'field':
      return field(operand(node.base), node.field)
    case 'subscript':
      return subscript(clause, operand(node.base), operand(node.index))
    case 'unary':
      return signed(node.operator, operand(node.operand))
    case 'arithmetic':
    case 'comparison':
      return applyOperator(clause, node.operator, operand(node.left), operand(node.right))
    case 'logical': {
      const what = `An operand of ${node.operator.toUpperCase()}`
      return { kind: node.operator, type: BOOLEAN, args: node.operands.map((term) => condition(clause, term, what)) }
    }
    case 'not':
      return not(condition(clause, node.operand, 'The operand of NOT'))
    case 'is':
      return is(clause, node)
    case 'between': {
      const [tested, low, high] = [node.operand, node.low, node.high].map(operand).map(clause.reuse)
      const comparisons = [applyOperator(clause, '>=', tested, low), applyOperator(clause, '<=', tested, high)]
      return dialect.between(and(comparisons), [low, high])
    }
    case 'inList':
      return applyFunction(clause, 'in list', [node.operand, ...node.list].map(operand))
    case 'like':
      return like(clause, node)
    case 'case':
      return caseExpression(clause, node)
    case 'cast':
      return node.safe ? tryCast(clause, node) : dialect.cast(operand(node.operand), node.type, clause.reuse)
    case 'extract':
      return dialect.extract(node.field, operand(node.operand), clause.reuse)
    case 'array': {
      const args = unify(node.elements.map(operand), 'ARRAY elements')
      return { kind: 'array', type: arrayOf(args[0]?.type ?? UNKNOWN), args }
    }
    case 'row':
      return row(node.elements.map(operand))
    case 'call':
      return functionCall(clause, node)
    case 'subquery':
      return scalarSubquery(clause, node.query)
    case 'exists':
      return exists(clause, node.query)
    case 'quantified':
      return quantified(clause, node)
    case 'atTimeZone':
      return applyFunction(clause, 'at time zone', [operand(node.operand), operand(node.zone)])
    case 'lambda':
      throw new SqlError('TYPE_MISMATCH', 'A lambda can only be an argument of a function')
  }
}

/** The longest prefix that names a column is one; the remaining parts are fields of its row. */
function reference({ analysis, scope, allowed }: Clause, node: ast.NameReference): Expr {
  const keys = node.parts.map((part) => analysis.dialect.name(part).key)
  const variable = allowed.variables?.findLast(({ name }) => name === keys[0])
  if (variable && (keys.length === 1 || variable.type.kind === 'row')) {
    return node.parts.slice(1).reduce<Expr>(field, variable)
  }
  for (let length = keys.length; length > 0; length--) {
    const column = scope.resolve(keys.slice(0, length), node)?.column
    if (column && (length === keys.length || column.type.kind === 'row')) {
      return node.parts.slice(length).reduce<Expr>(field, column)
    }
  }
  const written = keys.join('.')
  if (!node.parts[0].quoted && analysis.dialect.userKeywords.includes(written)) {
    return sessionValue(analysis, 'current_user')
  }
  const hint = didYouMean(written, scope.spellings(keys.length - 1))
  throw new SqlError('COLUMN_NOT_FOUND', `Column '${written}' cannot be resolved${hint}`)
}

function field(base: Expr, { value: name, position }: ast.Identifier): Expr {
  const { type } = base
  if (type.kind !== 'row') {
    throw new SqlError(
      'TYPE_MISMATCH',
      `Cannot read the field '${name}' of ${typeName(type)}, which is no row`,
      position,
    )
  }
  const names = type.fields.map((candidate) => candidate.name?.toLowerCase() ?? '')
  const index = names.indexOf(name.toLowerCase())
  if (index < 0) {
    throw new SqlError(
      'COLUMN_NOT_FOUND',
      `No field '${name}' in ${typeName(type)}${didYouMean(name, names)}`,
      position,
    )
  }
  if (names.includes(names[index], index + 1)) {
    throw new SqlError('AMBIGUOUS_NAME', `Field '${name}' is ambiguous`, position)
  }
  return { kind: 'field', type: type.fields[index].type, index, args: [base] }
}

function subscript(clause: Clause, base: Expr, index: Expr): Expr {
  const fields = fieldsOf(base)
  if (!fields) return applyFunction(clause, '[]', [base, index])
  if (index.kind !== 'literal' || !isInteger(index.type)) {
    throw new SqlError('EXPRESSION_NOT_CONSTANT', 'The subscript of a row must be an integer literal')
  }
  const selected: Expr | undefined = fields[Number(index.value) - 1]
  if (selected) return selected
  throw new SqlError('INVALID_FUNCTION_ARGUMENT', `The subscript of this row must be from 1 to ${fields.length}`)
}

function signed(sign: '+' | '-', operand: Expr): Expr {
  // A plus sign changes nothing, but only goes where a minus could.
  const negated = call('negate', operand)
  return sign === '-' ? negated : adopt(operand, negated.type)
}

function is(clause: Clause, node: ast.Is): Expr {
  if (node.value === null)
    return applyFunction(clause, node.negated ? 'is not null' : 'is null', [value(clause, node.operand)])
  const tested = condition(clause, node.operand, 'The operand of IS')
  return coalesce(node.value ? tested : not(tested), literal(BOOLEAN, false))
}

function like(clause: Clause, { operand, pattern, escape, ignoreCase }: ast.Like): Expr {
  const args = [operand, pattern, ...(escape ? [escape] : [])].map((node) => adopt(analyze(clause, node), varchar()))
  return applyFunction(clause, 'like', ignoreCase ? args.map(lowerCase) : args)
}

/** Keeps a literal pattern literal, so that the dialect can still see whether it has escapes. */
function lowerCase(text: Expr): Expr {
  const isAscii = text.kind === 'literal' && typeof text.value === 'string' && /^[ -~]*$/.test(text.value)
  return isAscii ? literal(text.type, String(text.value).toLowerCase()) : call('lower', text)
}

function caseExpression(clause: Clause, { operand, branches, otherwise }: ast.Case): Expr {
  const tested = operand && clause.reuse(analyze(clause, operand))
  const test = (when: ast.Expression) =>
    tested
      ? at(when, () => applyOperator(clause, '=', tested, analyze(clause, when)))
      : condition(clause, when, 'A CASE condition')
  return caseOf(
    branches.map(({ when, then }) => [test(when), analyze(clause, then)]),
    otherwise && analyze(clause, otherwise),
  )
}

function tryCast(clause: Clause, node: ast.Cast): Expr {
  const operand = clause.reuse(value(clause, node.operand))
  const converted = clause.analysis.dialect.cast(operand, node.type, clause.reuse)
  const attempt: Expr = { kind: 'try', type: converted.type, args: [converted] }
  if (!('args' in operand)) return attempt
  // Only the cast may fail quietly, so the operand is first evaluated outside the `try`.
  return caseOf([[isPresent(operand), attempt]])
}
