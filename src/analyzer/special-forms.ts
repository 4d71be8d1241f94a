import { SqlError } from '../errors/index.js'
import { literal, type Expr } from '../spi/index.js'
import { BOOLEAN, DATE, typeName, UNKNOWN, VARCHAR, type Type } from '../types/index.js'
import type { Reuse } from './dialects/index.js'
import { adopt, call, caseOf, cast, coalesce, isPresent, requireComparable, unify } from './typing.js'

/** Calls what a name means in the session's dialect. */
type Apply = (name: string, ...args: readonly Expr[]) => Expr

interface SpecialForm {
  readonly arity: readonly [min: number, max: number]
  lower(args: readonly Expr[], reuse: Reuse, apply: Apply): Expr
}

/** What is written as a call, but is no function of the library's. */
const SPECIAL_FORMS = new Map<string, SpecialForm>([
  ['at time zone', { arity: [2, 2], lower: ([operand, zone]) => atTimeZone(operand, zone) }],
  ['coalesce', { arity: [1, Infinity], lower: (args) => coalesce(...args) }],
  ['date', { arity: [1, 1], lower: ([operand]) => cast(operand, DATE) }],
  ['if', { arity: [2, 3], lower: ([when, then, otherwise]) => caseOf([[when, then]], otherwise) }],
  ['in list', { arity: [2, Infinity], lower: inList }],
  ['is not null', { arity: [1, 1], lower: ([operand]) => isPresent(operand) }],
  ['json input', { arity: [1, 1], lower: ([document]) => jsonInput(document) }],
  ['json output', { arity: [2, 2], lower: ([text, { type }]) => jsonOutput(text, type) }],
  [
    'nullif',
    {
      arity: [2, 2],
      lower: ([first, second], reuse, apply) => nullIf(reuse(adopt(first, second.type)), second, apply),
    },
  ],
  ['position', { arity: [2, 2], lower: ([needle, text], _, apply) => apply('strpos', text, needle) }],
  ['try', { arity: [1, 1], lower: ([attempt]) => ({ kind: 'try', type: attempt.type, args: [adopt(attempt)] }) }],
])

export function specialForm(name: string, args: readonly Expr[], reuse: Reuse, apply: Apply): Expr | undefined {
  const form = SPECIAL_FORMS.get(name)
  if (form && (args.length < form.arity[0] || args.length > form.arity[1])) {
    throw new SqlError('SYNTAX_ERROR', `Invalid number of arguments for '${name}' function`)
  }
  return form?.lower(args, reuse, apply)
}

function inList(operands: readonly Expr[]): Expr {
  const args = unify(operands, 'IN and its list')
  requireComparable(args[0], 'IN')
  return { kind: 'in', type: BOOLEAN, args }
}

function nullIf(first: Expr, second: Expr, apply: Apply): Expr {
  return caseOf([[apply('=', first, adopt(second, first.type)), literal(UNKNOWN, null)]], first)
}

/** SQL/JSON reads and writes its documents as text or as bytes, and never as the type json. */
const holdsDocuments = ({ kind }: Type) => ['varchar', 'char', 'varbinary', 'unknown'].includes(kind)

function jsonInput(document: Expr): Expr {
  const { type } = document
  if (!holdsDocuments(type)) throw new SqlError('TYPE_MISMATCH', `Cannot read input of type ${typeName(type)} as JSON`)
  return type.kind === 'varbinary' ? call('from_utf8', document) : cast(document, type.kind === 'char' ? VARCHAR : type)
}

function jsonOutput(text: Expr, type: Type): Expr {
  if (!holdsDocuments(type)) throw new SqlError('TYPE_MISMATCH', `Cannot output JSON value as ${typeName(type)}`)
  return cast(text, type)
}

function atTimeZone(operand: Expr, zone: Expr): Expr {
  if (operand.type.kind.startsWith('time')) return call('at_timezone', operand, zone)
  throw new SqlError('TYPE_MISMATCH', `AT TIME ZONE takes a time or a timestamp, not ${typeName(operand.type)}`)
}
