// Whole queries, whose rows as a bag depend on nothing that SQL leaves open.
import { Dice } from './dice.js'
import { expression, forComparison } from './expressions.js'
import { COLUMNS, TYPE_NAMES, type Column, type TypeName } from './tables.js'

interface Relation {
  /** What follows FROM. */
  readonly from: string
  readonly columns: readonly Column[]
}

/** Sums of doubles depend on their order, and arrays that hold NULL have none, so neither is a key or is summed. */
const KEY_TYPES = TYPE_NAMES.filter((type) => type !== 'double' && type !== 'array')

const list = (columns: readonly Column[]) => columns.map(({ sql }) => sql).join(', ')

class QueryGenerator {
  #aliases = 0

  constructor(private readonly dice: Dice) {}

  relation(depth: number): Relation {
    if (depth === 0) return this.#table()
    const makers = [
      this.#select,
      this.#select,
      this.#join,
      this.#join,
      this.#group,
      this.#group,
      this.#window,
      this.#setOperation,
      this.#top,
      this.#unnest,
    ]
    return this.dice.pick(makers).call(this, depth - 1)
  }

  #table(): Relation {
    const alias = `t${this.#aliases++}`
    const table = this.dice.pick(['big', 'big', 'big', 'small', 'small', 'small', 'small', 'single', 'none'])
    return { from: `${table} ${alias}`, columns: COLUMNS.map(({ sql, type }) => ({ sql: `${alias}.${sql}`, type })) }
  }

  #subquery(sql: string, items: readonly Column[]): Relation {
    const alias = `t${this.#aliases++}`
    const from = `(${sql}) ${alias}(${items.map((_, i) => `c${i}`).join(', ')})`
    return { from, columns: items.map(({ type }, i) => ({ sql: `${alias}.c${i}`, type })) }
  }

  /** Mostly of a type that the columns have, or it would be a constant. */
  #value(columns: readonly Column[], types: readonly TypeName[] = TYPE_NAMES): Column {
    const available = columns.filter(({ type }) => types.includes(type)).map(({ type }) => type)
    const type = this.dice.pick(available.length > 0 ? available : types)
    return { type, sql: expression(this.dice, type, columns, this.dice.pick([0, 0, 1, 2])) }
  }

  #link(left: readonly Column[], right: readonly Column[], operators = ['=']): string {
    const shared = KEY_TYPES.filter((type) =>
      [left, right].every((side) => side.some((column) => column.type === type)),
    )
    const key = this.#value(left, shared.length > 0 ? shared : KEY_TYPES)
    return `${key.sql} ${this.dice.pick(operators)} ${this.#value(right, [key.type]).sql}`
  }

  #condition(columns: readonly Column[]): string {
    const { dice } = this
    if (!dice.oneIn(3)) return expression(dice, 'boolean', columns, 1 + dice.below(2))
    const inner = this.relation(dice.below(2))
    const key = this.#value(columns, KEY_TYPES)
    const twin = this.#value(inner.columns, [key.type]).sql
    const correlated = `FROM ${inner.from} WHERE ${this.#link(inner.columns, columns)}`
    return dice.pick([
      `${dice.pick(['', 'NOT '])}EXISTS (SELECT 1 ${correlated})`,
      `${key.sql} ${dice.pick(['IN', 'NOT IN', '> ALL', '<= ANY'])} (SELECT ${twin} FROM ${inner.from})`,
      `(SELECT count(*) ${correlated}) ${dice.pick(['= 0', '> 1'])}`,
      `${key.sql} >= (SELECT min(${twin}) ${correlated})`,
    ])
  }

  #where(columns: readonly Column[]): string {
    return this.dice.oneIn(2)
      ? ''
      : ` WHERE ${this.dice.some(1, 2, () => this.#condition(columns)).join(this.dice.pick([' AND ', ' OR ']))}`
  }

  #select(depth: number): Relation {
    const { from, columns } = this.relation(depth)
    const items = this.dice.some(2, 5, () => this.#value(columns))
    const distinct = this.dice.oneIn(4) && items.every(({ type }) => type !== 'double') ? 'DISTINCT ' : ''
    return this.#subquery(`SELECT ${distinct}${list(items)} FROM ${from}${this.#where(columns)}`, items)
  }

  #join(depth: number): Relation {
    const { dice } = this
    const [left, right] = [this.relation(depth), this.relation(Math.min(depth, dice.below(2)))]
    const columns = [...left.columns, ...right.columns]
    const on = dice.some(1, 2, () =>
      this.#link(left.columns, right.columns, ['=', '=', '=', '=', '<', 'IS NOT DISTINCT FROM']),
    )
    if (dice.oneIn(4)) on.push(expression(dice, 'boolean', columns, 1))
    const from = `${left.from} ${dice.pick(['INNER', 'LEFT', 'RIGHT', 'FULL'])} JOIN ${right.from} ON ${on.join(' AND ')}`
    const items = [left, right].flatMap((side) => dice.some(1, 3, () => this.#value(side.columns)))
    return this.#subquery(`SELECT ${list(items)} FROM ${from}${this.#where(columns)}`, items)
  }

  #aggregate(columns: readonly Column[], isWindow: boolean): Column {
    const { dice } = this
    const { sql, type } = this.#value(columns, KEY_TYPES)
    // Trino 434 can take count(DISTINCT 'constant') for count(*).
    const distinct = !isWindow && dice.oneIn(4) && /t\d+\./.test(sql) ? 'DISTINCT ' : ''
    const filter = !isWindow && dice.oneIn(5) ? ` FILTER (WHERE ${expression(dice, 'boolean', columns, 1)})` : ''
    const calls: Column[] = [
      { sql: `count(*)`, type: 'bigint' },
      { sql: `count(${distinct}${sql})`, type: 'bigint' },
      { sql: `${dice.pick(['min', 'max'])}(${sql})`, type },
    ]
    if (type === 'integer') calls.push({ sql: `sum(${distinct}${sql})`, type: 'bigint' })
    if (type === 'decimal' || type === 'wide') calls.push({ sql: `avg(${distinct}${sql})`, type })
    if (type === 'boolean') calls.push({ sql: `bool_or(${sql})`, type }, { sql: `count_if(${sql})`, type: 'bigint' })
    const call = dice.pick(calls)
    return { ...call, sql: call.sql + filter }
  }

  #group(depth: number): Relation {
    const { dice } = this
    const { from, columns } = this.relation(depth)
    const keys = [...new Set(dice.some(0, 2, () => dice.pick(columns)))].filter(({ type }) => type !== 'double')
    const items = [...keys, ...dice.some(1, 3, () => this.#aggregate(columns, false))]
    const grouping =
      keys.length === 0
        ? ''
        : ` GROUP BY ${dice.oneIn(4) ? `${dice.pick(['ROLLUP', 'CUBE'])} (${list(keys)})` : list(keys)}`
    const having = dice.oneIn(5) ? ' HAVING count(*) > 1' : ''
    return this.#subquery(`SELECT ${list(items)} FROM ${from}${this.#where(columns)}${grouping}${having}`, items)
  }

  #order(keys: readonly Column[]): string {
    return `ORDER BY ${keys.map(({ sql }) => sql + this.dice.pick(['', '', ' DESC', ' NULLS FIRST', ' DESC NULLS FIRST'])).join(', ')}`
  }

  /** Rows that tie in an order by all their columns are the same, so it does not matter which comes first. */
  #sortable(depth: number): Relation {
    const { from, columns } = this.relation(depth)
    const items = this.dice.some(2, 3, () => this.#value(columns, KEY_TYPES))
    return this.#subquery(`SELECT ${list(items)} FROM ${from}`, items)
  }

  #window(depth: number): Relation {
    const { dice } = this
    const { from, columns } = this.#sortable(depth)
    const partition = dice.oneIn(3) ? '' : `PARTITION BY ${dice.pick(columns).sql}`
    const value = dice.pick(columns)
    const [start, end] = dice.pick([
      ['UNBOUNDED PRECEDING', 'CURRENT ROW'],
      ['2 PRECEDING', '1 FOLLOWING'],
      ['1 FOLLOWING', 'UNBOUNDED FOLLOWING'],
      ['3 PRECEDING', '1 PRECEDING'],
    ])
    const byPeers = `(${partition} ${this.#order([dice.pick(columns)])}${dice.pick(['', ` GROUPS BETWEEN ${start} AND ${end}`])})`
    const byRows = `(${partition} ${this.#order(columns)} ROWS BETWEEN ${start} AND ${end})`
    const unframed = `(${partition} ${this.#order(columns)})`
    const nulls = dice.pick(['', ' IGNORE NULLS'])
    const aggregate = this.#aggregate(columns, true)
    const call = dice.pick<Column>([
      { ...aggregate, sql: `${aggregate.sql} OVER ${dice.pick([byPeers, byRows, `(${partition})`])}` },
      { ...aggregate, sql: `${aggregate.sql} OVER ${byRows}` },
      { type: 'bigint', sql: `${dice.pick(['rank()', 'dense_rank()', 'row_number()', 'ntile(3)'])} OVER ${unframed}` },
      {
        ...value,
        sql: `${dice.pick(['lag', 'lead'])}(${value.sql}${dice.pick(['', ', 2'])})${nulls} OVER ${unframed}`,
      },
      { ...value, sql: `${dice.pick(['first_value', 'last_value'])}(${value.sql})${nulls} OVER ${byRows}` },
    ])
    return this.#subquery(`SELECT ${list([...columns, call])} FROM ${from}`, [...columns, call])
  }

  #top(depth: number): Relation {
    const { from, columns } = this.#sortable(depth)
    const offset = this.dice.pick(['', ' OFFSET 2'])
    return this.#subquery(
      `SELECT * FROM ${from} ${this.#order(columns)}${offset} LIMIT ${1 + this.dice.below(9)}`,
      columns,
    )
  }

  #setOperation(depth: number): Relation {
    const [left, right] = [this.relation(depth), this.relation(0)]
    const items = this.dice.some(1, 2, () => this.#value(left.columns, KEY_TYPES))
    const twins = items.map(({ type }) => this.#value(right.columns, [type]))
    const operator = `${this.dice.pick(['UNION', 'INTERSECT', 'EXCEPT'])}${this.dice.pick(['', ' ALL'])}`
    return this.#subquery(
      `SELECT ${list(items)} FROM ${left.from} ${operator} SELECT ${list(twins)} FROM ${right.from}`,
      items,
    )
  }

  #unnest(depth: number): Relation {
    const { from, columns } = this.relation(depth)
    const alias = `t${this.#aliases++}`
    const unnest = `UNNEST(${expression(this.dice, 'array', columns, 1)}) WITH ORDINALITY ${alias}(e, n)`
    const items: Column[] = [
      this.#value(columns),
      { sql: `${alias}.e`, type: 'integer' },
      { sql: `${alias}.n`, type: 'bigint' },
    ]
    return this.#subquery(
      `SELECT ${list(items)} FROM ${from} ${this.dice.pick([`CROSS JOIN ${unnest}`, `LEFT JOIN ${unnest} ON true`])}`,
      items,
    )
  }
}

export function randomQuery(seed: number): string {
  const dice = new Dice(seed)
  const { from, columns } = new QueryGenerator(dice).relation(1 + dice.below(3))
  return `SELECT ${columns.map(forComparison).join(', ')} FROM ${from}`
}

/** One query of the expressions with these seeds. */
export function randomExpressions(seeds: readonly number[]): string {
  const items = seeds.map((seed) => {
    const dice = new Dice(seed)
    const type = dice.pick(TYPE_NAMES)
    return forComparison({ type, sql: expression(dice, type, COLUMNS, 1 + dice.below(3)) })
  })
  return `SELECT id, ${items.join(', ')} FROM big`
}
