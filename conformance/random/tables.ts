// Small tables in which equal values are common, and whose files each need another lane.
import { Dice } from './dice.js'

/** For each type: its everyday values, and then ever more extreme ones. */
export const TYPES = {
  boolean: { sql: 'boolean', values: ['true false', '', ''] },
  integer: { sql: 'integer', values: ['0 1 2 3 -1 7', '200 -40000', '2147483647 -2147483648'] },
  bigint: {
    sql: 'bigint',
    values: ['0 1 2 3 -2 10', '2147483648 -5000000000', '4503599627370496 9007199254740993 9223372036854775807'],
  },
  decimal: { sql: 'decimal(12,2)', values: ['0 1 1.5 -2.25 0.05', '21474836.48 -99999.99', '9999999999.99'] },
  wide: {
    sql: 'decimal(30,4)',
    values: ['0 1 1.5 -0.0005', '450359962737.0496 -900719925474.0993', '92233720368547758080000.0001'],
  },
  double: { sql: 'double', values: ['0 1 -1.5 2.5 0.125', '1e10 -3e-5', '1e300 -4503599627370497'] },
  varchar: {
    sql: 'varchar',
    values: ['a b ab A 12 ', 'a,b,,c é ß_% -7', '😀x 2024-02-29 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab'],
  },
  date: { sql: 'date', values: ['2024-01-31 2024-02-29 2023-12-31', '1970-01-01 1969-12-28', '1900-02-28 2999-12-31'] },
  timestamp: {
    sql: 'timestamp(3)',
    values: ['2024-01-31T00:00:00 2024-03-10T09:30:15.5', '1970-01-01T00:00:00.001', '1969-12-31T23:59:59.999'],
  },
  array: { sql: 'array(integer)', values: [' 1 1,2 2,1,2', '3,NULL 0,0,0,0', '2147483647,-1'] },
} as const

export type TypeName = keyof typeof TYPES
export const TYPE_NAMES = Object.keys(TYPES) as TypeName[]

export interface Column {
  readonly sql: string
  readonly type: TypeName
}

/** `level` is how extreme the value may be, from 0 to 2. */
export function literal(dice: Dice, type: TypeName, level: number): string {
  const { sql, values } = TYPES[type]
  const text = dice.pick((values[dice.below(level + 1)] || values[0]).split(' '))
  if (type === 'array') return `CAST(ARRAY[${text}] AS ${sql})`
  return `CAST('${type === 'timestamp' ? text.replace('T', ' ') : text}' AS ${sql})`
}

/** Rows in each of a table's files. */
export const TABLES: Readonly<Record<string, readonly number[]>> = {
  big: [16, 12, 12],
  small: [4, 0, 3],
  single: [1],
  none: [],
}

/** Every table has an `id` that is unique, and two columns of each type. */
export const COLUMNS: readonly Column[] = TYPE_NAMES.flatMap((type) =>
  [1, 2].map((n) => ({ sql: `${type}_${n}`, type })),
)

/** The statements that make the tables. The first file has no NULLs. */
export function tableStatements(): string[] {
  const dice = new Dice(1)
  const definitions = COLUMNS.map(({ sql, type }) => `${sql} ${TYPES[type].sql}`).join(', ')
  return Object.entries(TABLES).flatMap(([table, files]) => {
    let id = 0
    const row = (level: number) => {
      const values = COLUMNS.map(({ type }) =>
        level > 0 && dice.oneIn(5) ? `CAST(NULL AS ${TYPES[type].sql})` : literal(dice, type, level),
      )
      return `(${id++}, ${values.join(', ')})`
    }
    const inserts = files.flatMap((rows, level) =>
      rows === 0 ? [] : `INSERT INTO ${table} VALUES ${dice.some(rows, rows, () => row(level)).join(', ')}`,
    )
    return [`CREATE TABLE ${table} (id integer, ${definitions})`, ...inserts]
  })
}
