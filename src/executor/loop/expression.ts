import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { SqlError, type ErrorName } from '../../errors/index.js'
import { castImplementation, scalarImplementation, type Implementation } from '../../functions/index.js'
import {
  argsOf,
  columnsIn,
  conjunctsOf,
  someExpr,
  type Column,
  type Expr,
  type Variable,
  type Form,
} from '../../spi/index.js'
import { BOOLEAN, holdsText, isZoned, physicalOf, typeName, type Type } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import { oncePerEntry } from './per-entry.js'
import { extend, slotIn, slotOf, type Row } from './row.js'

const typesOf = (exprs: readonly Expr[]): Type[] => exprs.map((expr) => expr.type)

const callsAny = (expr: Expr, quality: 'volatile' | 'slow') =>
  someExpr(
    expr,
    (part) => part.kind === 'call' && scalarImplementation(part.name, typesOf(part.args))[quality] === true,
  )

export const isVolatile = (expr: Expr): boolean => callsAny(expr, 'volatile')
const isLambda = ({ kind }: Expr) => kind === 'lambda'

/** Whether it could keep the main thread busy for long. */
export const isSlow = (expr: Expr): boolean => callsAny(expr, 'slow') || someExpr(expr, isLambda)

/** Emits `then` for the rows where the predicate is true. */
export function emitWhere(g: Emitter, predicate: Expr, row: Row, then: () => void): void {
  g.block((reject) => {
    // Comparisons of numbers cost less than a branch that is guessed wrong, so a run of them shares one.
    let tests: Code<boolean>[] = []
    const conjuncts = conjunctsOf(predicate)
    conjuncts.forEach((conjunct, i) => {
      tests.push(c.isTrue(emitExpr(g, conjunct, row)))
      if (comparesNumbers(conjunct) && i + 1 < conjuncts.length && comparesNumbers(conjuncts[i + 1])) return
      g.when(c.not(tests.reduce((all, test) => js`${all} & ${test}`)), reject)
      tests = []
    })
    then()
  })
}

function comparesNumbers(expr: Expr): boolean {
  const isNumber = ({ kind, type }: Expr) =>
    (kind === 'column' || kind === 'literal') && ['exact', 'float'].includes(physicalOf(type))
  return expr.kind === 'call' && ['=', '<>', '<', '<=', '>', '>='].includes(expr.name) && expr.args.every(isNumber)
}

export function emitExpr(g: Emitter, expr: Expr, row: Row): Value {
  const column = soleStringColumn(expr)
  const input = column && slotIn(row, column).load()
  if (!column || input?.form !== 'bytes' || !input.entry || isVolatile(expr)) return emitNode(g, expr, row)
  const { entry } = input
  const given = (value: Value) =>
    emitNode(
      g,
      expr,
      extend(row, [column], () => slotOf(value)),
    )
  const perEntry = () =>
    oncePerEntry(g, entry, expr.type, () => given({ ...input, isNull: undefined, entry: undefined }))
  const { isNull } = input
  if (!isNull) return perEntry()
  return c.choose(g, expr.type, (give) =>
    g.when(
      isNull,
      () => give(given(c.nullValue(g, column.type))),
      () => give(perEntry()),
    ),
  )
}

/** The one string column on which a scalar computation depends, if it has no other input. */
function soleStringColumn(expr: Expr): Column | undefined {
  if (argsOf(expr).length === 0 || physicalOf(expr.type) === 'nested') return undefined
  // Between string types a cast is mostly free, and leaving it be keeps the dictionary for grouping.
  if (expr.kind === 'cast' && expr.args[0].kind === 'column' && physicalOf(expr.type) === 'bytes') return undefined
  if (someExpr(expr, ({ kind }) => kind === 'variable')) return undefined
  const columns = columnsIn([expr])
  return columns.length === 1 && physicalOf(columns[0].type) === 'bytes' ? columns[0] : undefined
}

function emitNode(g: Emitter, expr: Expr, row: Row): Value {
  const emit = (part: Expr) => emitExpr(g, part, row)
  switch (expr.kind) {
    case 'column':
    case 'variable':
      return slotIn(row, expr).load()
    case 'literal':
      return c.literalValue(g, expr.type, expr.value)
    case 'call': {
      const fn = scalarImplementation(expr.name, typesOf(expr.args))
      // As in Presto, the arguments after a NULL are not evaluated, so they cannot fail.
      const rest = (args: Value[]): Value => {
        while (args.length < expr.args.length) {
          const arg = emit(expr.args[args.length])
          if (arg.isNull && !fn.acceptsNulls && expr.args.slice(args.length + 1).some((later) => 'args' in later)) {
            return c.unlessNull(g, expr.type, [arg], (present) => rest([...args, ...present]))
          }
          args.push(arg)
        }
        return emitCall(g, fn, expr.type, args, expr.args)
      }
      return rest([])
    }
    case 'cast': {
      const [from] = expr.args
      const cast = castImplementation(from.type, expr.type)
      if (!cast) throw new SqlError('TYPE_MISMATCH', `Cannot cast ${typeName(from.type)} to ${typeName(expr.type)}`)
      return emitCall(g, cast, expr.type, [emit(from)], expr.args)
    }
    case 'and':
    case 'or':
      return emitLogical(
        g,
        expr.kind === 'or',
        expr.args.map((arg) => () => emit(arg)),
      )
    case 'in':
      return emitIn(g, expr, emit)
    case 'case':
      return emitCase(g, expr, emit)
    case 'coalesce':
      return emitCoalesce(g, expr, emit)
    case 'try':
      return c.choose(g, expr.type, (give) =>
        g.attempt(
          () => give(emit(expr.args[0])),
          (error) => {
            g.run(g.call(rethrowUnlessBadData, error))
            give(c.nullValue(g, expr.type))
          },
        ),
      )
    case 'array':
    case 'row':
      return c.unbox(g, expr.type, c.arrayLiteral(expr.args.map((arg) => c.box(g, emit(arg)))))
    case 'lambda': {
      const [body, ...variables] = expr.args as [Expr, ...Variable[]]
      g.mayRunAway ||= someExpr(body, isLambda)
      const apply = (args: readonly Value[]) =>
        emitExpr(
          g,
          body,
          extend(row, variables, (_, i) => slotOf(args[i])),
        )
      return { form: 'lambda', type: expr.type, apply }
    }
    case 'field':
      return c.unlessNull(g, expr.type, [emit(expr.args[0])], ([value]) => c.fieldOf(g, value, expr.index, expr.type))
  }
}

function emitCall(
  g: Emitter,
  fn: Implementation,
  returns: Type,
  args: readonly Value[],
  exprs: readonly Expr[],
): Value {
  const literals = args.map((_, i) => (exprs[i]?.kind === 'literal' ? exprs[i].value : undefined))
  const site = { args: args.map((arg, i) => exprs[i]?.type ?? arg.type), returns, literals, timeZone: g.timeZone }
  g.mayRunAway ||= fn.slow === true
  const emit = (values: readonly Value[]): Value => ({ ...fn.emit(g, values, site), type: returns })
  return fn.acceptsNulls ? emit(args) : c.unlessNull(g, returns, args, emit)
}

/** SQL's `=`, for any type. */
export function emitEquals(g: Emitter, a: Value, b: Value): Value {
  return emitCall(g, scalarImplementation('=', [a.type, b.type]), BOOLEAN, [a, b], [])
}

/** `decisive` is the value that ends the evaluation: true for OR, false for AND. */
function emitLogical(g: Emitter, decisive: boolean, operands: readonly (() => Value)[]): Value {
  const result = g.variable(decisive ? c.TRUE : c.FALSE)
  const nulls: Code<boolean>[] = []
  const isNull = g.variable(c.FALSE)
  g.block((exit) => {
    for (const operand of operands) {
      const value = operand()
      g.when(decisive ? c.isTrue(value) : c.isFalse(value), exit)
      if (value.isNull) nulls.push(value.isNull)
    }
    g.set(result, decisive ? c.FALSE : c.TRUE)
    g.set(isNull, c.or(...nulls))
  })
  return { ...c.booleanValue(result), isNull: nulls.length > 0 ? isNull : undefined }
}

/** Beyond this many literals, a set is faster than a chain of comparisons, and keeps the loop small. */
const LONGEST_CHAIN = 12

/** Whether JavaScript's equality of boxed values is SQL's, NaN aside. */
const isEqualWhenIdentical = (type: Type) =>
  holdsText(type) || physicalOf(type) === 'float' || (physicalOf(type) === 'exact' && !isZoned(type))

function emitIn(g: Emitter, { args: [needle, ...list] }: Form, emit: (expr: Expr) => Value): Value {
  const members = new Set<SqlValue>()
  const useSet = list.length > LONGEST_CHAIN && isEqualWhenIdentical(needle.type)
  const others = list.filter((item) => {
    if (!useSet || item.kind !== 'literal' || item.value === null || Number.isNaN(item.value)) return true
    members.add(item.value)
    return false
  })
  return c.unlessNull(g, BOOLEAN, [emit(needle)], ([value]) => {
    const tests = others.map((item) => () => emitEquals(g, value, emit(item)))
    if (useSet) tests.unshift(() => c.booleanValue(g.constant(js`${g.bind(members)}.has(${c.box(g, value)})`)))
    return emitLogical(g, true, tests)
  })
}

function emitCase(g: Emitter, { type, args }: Form, emit: (expr: Expr) => Value): Value {
  return c.choose(g, type, (give) =>
    g.block((exit) => {
      for (let i = 0; i + 1 < args.length; i += 2) {
        g.when(c.isTrue(emit(args[i])), () => {
          give(emit(args[i + 1]))
          exit()
        })
      }
      give(emit(args[args.length - 1]))
    }),
  )
}

function emitCoalesce(g: Emitter, { type, args }: Form, emit: (expr: Expr) => Value): Value {
  return c.choose(g, type, (give) =>
    g.block((exit) => {
      for (const arg of args) {
        const value = emit(arg)
        if (!value.isNull) return give(value)
        g.when(c.not(value.isNull), () => {
          give(c.notNull(value))
          exit()
        })
      }
      give(c.nullValue(g, type))
    }),
  )
}

const BAD_DATA: readonly ErrorName[] = [
  'DIVISION_BY_ZERO',
  'INVALID_CAST_ARGUMENT',
  'INVALID_FUNCTION_ARGUMENT',
  'NUMERIC_VALUE_OUT_OF_RANGE',
  'INVALID_JSON_LITERAL',
  'JSON_INPUT_CONVERSION_ERROR',
  'JSON_OUTPUT_CONVERSION_ERROR',
  'JSON_VALUE_RESULT_ERROR',
  'PATH_EVALUATION_ERROR',
]

function rethrowUnlessBadData(error: unknown): void {
  if (!(error instanceof SqlError && BAD_DATA.includes(error.code))) throw error
}
