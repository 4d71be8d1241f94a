import type { Column, Expr, Literal, Variable } from '../spi/index.js'
import { physicalOf, typeName } from '../types/index.js'
import { formatValue } from '../values/index.js'
import { isPassThrough } from './build.js'
import { MIRRORED } from './exprs.js'
import { outputsOf } from './plan.js'
import type {
  AggregateCall,
  Assignment,
  Frame,
  FrameBound,
  Join,
  Plan,
  Query,
  SortKey,
  Unnest,
  Window,
} from './plan.js'
import { onlyNarrows } from './properties.js'
import { childrenOf, nodesOf } from './tree.js'

/** The plan as an indented tree, a line a node. A join's second child is the one that is built into a table. */
export function explain({ plan, columns }: Query, annotate?: (node: Plan) => string | undefined): string {
  const printer = new Printer(plan)
  const shown = new Set<Plan>()
  const linesOf = (node: Plan, depth: number): string[] => {
    if (node.kind === 'project' && onlyNarrows(node)) return linesOf(node.input, depth)
    const rows = 'estimatedRows' in node && node.estimatedRows ? ` (~${Math.round(node.estimatedRows)} rows)` : ''
    const line = '  '.repeat(depth) + words(printer.node(node) + rows, annotate?.(node))
    if (node.kind === 'shared') {
      if (shown.has(node.input)) return [line]
      shown.add(node.input)
    }
    return [line, ...childrenOf(node).flatMap((child) => linesOf(child, depth + 1))]
  }
  return [`Output ${printer.list(columns)}`, ...linesOf(plan, 1)].join('\n')
}

const INFIX = new Set([...MIRRORED.keys(), '+', '-', '*', '/', '%', 'is distinct from'])

const words = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ')

class Printer {
  /** The ids that go by each name. The second and later are told apart by a number. */
  readonly #namesakes = new Map<string, number[]>()

  constructor(plan: Plan) {
    const leavesFirst = nodesOf(plan).sort(
      (a, b) => Number('input' in a || 'left' in a) - Number('input' in b || 'left' in b),
    )
    leavesFirst.flatMap(outputsOf).forEach((column) => this.#column(column))
  }

  node(plan: Plan): string {
    switch (plan.kind) {
      case 'scan': {
        const pruning = [...(plan.pushdown?.domains.keys() ?? [])].join(', ')
        return `Scan ${plan.name} [${this.list(plan.columns)}]${pruning && ` pruned by ${pruning}`}`
      }
      case 'values':
        return `Values [${this.list(plan.columns)}] of ${plan.rows.length} ${plan.rows.length === 1 ? 'row' : 'rows'}`
      case 'filter':
        return `Filter ${this.#expr(plan.predicate)}`
      case 'project':
        return `Project ${this.#assignments(plan.assignments.filter((assignment) => !isPassThrough(assignment)))}`
      case 'aggregate':
        return words(
          'Aggregate',
          plan.calls.map((call) => this.#call(call)).join(', '),
          plan.keys.length > 0 && `by ${this.#assignments(plan.keys)}`,
        )
      case 'join':
        return this.#join(plan)
      case 'apply':
        return `Apply ${plan.use.kind}`
      case 'sort':
        return words('Sort', plan.limit !== undefined && `top ${plan.limit}`, `by ${this.#order(plan.keys)}`)
      case 'window':
        return this.#window(plan)
      case 'unnest':
        return this.#unnest(plan)
      case 'shared':
        return `Shared [${this.list(outputsOf(plan.input))}] as [${this.list(plan.columns)}]`
      case 'recursion':
        return `Recursion [${this.list(plan.columns)}]`
      case 'earlierRows':
        return `${plan.rounds === 'all' ? 'All rounds' : 'Latest round'} [${this.list(plan.columns)}]`
      case 'limit':
        return words('Limit', String(plan.count ?? 'all'), plan.offset > 0 && `offset ${plan.offset}`)
      case 'union':
        return `Union [${this.list(plan.columns)}]`
    }
  }

  list(exprs: readonly Expr[]): string {
    return exprs.map((expr) => this.#expr(expr)).join(', ')
  }

  #join({ type, keys, condition, mark, nullAware }: Join): string {
    const equalities = keys.map(
      ({ left, right, nullsMatch }) =>
        `${this.#operand(left)} ${nullsMatch ? 'IS NOT DISTINCT FROM' : '='} ${this.#operand(right)}`,
    )
    return words(
      'Join',
      nullAware && 'null-aware',
      type.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`),
      mark && `as ${this.#column(mark)}`,
      keys.length > 0 && `on ${equalities.join(' AND ')}`,
      condition && `where ${this.#expr(condition)}`,
    )
  }

  #window({ partitionBy, orderBy, calls }: Window): string {
    const printed = calls.map((call) =>
      words(this.#call(call), call.ignoreNulls && 'IGNORE NULLS', this.#frame(call.frame)),
    )
    return words(
      'Window',
      printed.join(', '),
      partitionBy.length > 0 && `per ${this.list(partitionBy)}`,
      orderBy.length > 0 && `by ${this.#order(orderBy)}`,
    )
  }

  /** Nothing for the frame that a window has by default. */
  #frame({ unit, start, end }: Frame): string | undefined {
    if (unit === 'range' && start.kind === 'unbounded' && end.kind === 'current') return undefined
    const print = (bound: FrameBound) =>
      words('offset' in bound && this.#operand(bound.offset), bound.kind.toUpperCase())
    return `${unit.toUpperCase()} ${print(start)} TO ${print(end)}`
  }

  #unnest({ sources, ordinality, outer }: Unnest): string {
    const printed = sources.map(({ expr, columns }) => `${this.#expr(expr)} as [${this.list(columns)}]`)
    return words('Unnest', outer && 'outer', printed.join(', '), ordinality && `at ${this.#column(ordinality)}`)
  }

  #order(keys: readonly SortKey[] | NonNullable<AggregateCall['orderBy']>): string {
    const printed = keys.map((key) =>
      words(
        this.#expr('expr' in key ? key.expr : key.column),
        key.descending && 'DESC',
        key.nullsFirst && 'NULLS FIRST',
      ),
    )
    return printed.join(', ')
  }

  #assignments(assignments: readonly Assignment[]): string {
    const print = ({ column, expr }: Assignment) =>
      words(!isPassThrough({ column, expr }) && `${this.#column(column)} :=`, this.#expr(expr))
    return assignments.map(print).join(', ')
  }

  #call({ column, name, args, distinct, filter, orderBy }: AggregateCall): string {
    const order = !!orderBy?.length && `ORDER BY ${this.#order(orderBy)}`
    const inside = words(distinct && 'DISTINCT', this.list(args) || (name === 'count' && '*'), order)
    const call = `${this.#column(column)} := ${name}(${inside})`
    return words(call, filter && `FILTER (${this.#expr(filter)})`)
  }

  #column({ id, name }: Column | Variable): string {
    const ids = this.#namesakes.get(name) ?? []
    if (!ids.includes(id)) this.#namesakes.set(name, (ids.push(id), ids))
    return ids[0] === id ? name : `${name}#${ids.indexOf(id) + 1}`
  }

  #expr(expr: Expr): string {
    switch (expr.kind) {
      case 'column':
      case 'variable':
        return this.#column(expr)
      case 'lambda':
        return `(${this.list(expr.args.slice(1))}) -> ${this.#expr(expr.args[0])}`
      case 'literal':
        return printLiteral(expr)
      case 'call':
        return this.#function(expr.name, expr.args)
      case 'and':
      case 'or':
        return expr.args
          .map((arg) => (arg.kind === 'and' || arg.kind === 'or' ? this.#operand(arg) : this.#expr(arg)))
          .join(` ${expr.kind.toUpperCase()} `)
      case 'case': {
        const keyword = (i: number) => (i === expr.args.length - 1 ? 'ELSE' : i % 2 === 0 ? 'WHEN' : 'THEN')
        return words('CASE', ...expr.args.map((arg, i) => `${keyword(i)} ${this.#expr(arg)}`), 'END')
      }
      case 'in':
        return `${this.#operand(expr.args[0])} IN (${this.list(expr.args.slice(1))})`
      case 'cast':
        return `CAST(${this.#expr(expr.args[0])} AS ${typeName(expr.type)})`
      case 'array':
        return `ARRAY[${this.list(expr.args)}]`
      case 'field':
        return `${this.#operand(expr.args[0])}[${expr.index + 1}]`
      case 'coalesce':
      case 'try':
      case 'row':
        return `${expr.kind}(${this.list(expr.args)})`
    }
  }

  #function(name: string, args: readonly Expr[]): string {
    if (name === 'not') return `NOT ${this.#operand(args[0])}`
    if (name === 'is null') return `${this.#operand(args[0])} IS NULL`
    if (name === '[]') return `${this.#operand(args[0])}[${this.#expr(args[1])}]`
    if (INFIX.has(name)) return args.map((arg) => this.#operand(arg)).join(` ${name.toUpperCase()} `)
    return `${name}(${this.list(args)})`
  }

  #operand(expr: Expr): string {
    const isOperator = expr.kind === 'call' && (INFIX.has(expr.name) || expr.name === 'not' || expr.name === 'is null')
    const needsBrackets = isOperator || expr.kind === 'and' || expr.kind === 'or' || expr.kind === 'in'
    return needsBrackets ? `(${this.#expr(expr)})` : this.#expr(expr)
  }
}

function printLiteral({ type, value }: Literal): string {
  if (value === null) return 'NULL'
  const text = formatValue(type, value)
  if (type.kind === 'varchar') return `'${text.replaceAll("'", "''")}'`
  const isBare = physicalOf(type) === 'nested' || type.kind === 'boolean' || /^-?\d[\d.]*(E-?\d+)?$/.test(text)
  return isBare ? text : `${type.kind} '${text}'`
}
