// The rows of the test table. Suites work out their expected answers from these, in plain JavaScript.
import type { LakeFile, LakeTable } from './publish.js'

const REGIONS = ['east', 'north', 'west']
const YEARS = [2023, 2024]
const CUSTOMERS = ['Ada', "O'Neil", 'Zoë', '山田', 'say "hi"', '', null]
const DAY_MS = 86_400_000

export const decimal = (cents: number) => (cents / 100).toFixed(2)

/** Every value has the same text in psql and in Java: no double is whole, and no timestamp ends in a zero. */
function order(id: number) {
  const year = YEARS[id % YEARS.length]
  const ordered = Date.UTC(year, 0, 1 + (id % 360))
  const shipped = ordered + DAY_MS + id * 10_010 + 1
  const cents = ((id * 7919) % 100_000) - 500
  return {
    id,
    customer: CUSTOMERS[id % CUSTOMERS.length],
    quantity: 1 + (id % 11),
    cents,
    price: decimal(cents),
    weight: (id % 40) + 0.25,
    paid: id % 5 !== 0,
    ordered_on: new Date(ordered).toISOString().slice(0, 10),
    shipped_at: id % 13 === 0 ? null : new Date(shipped).toISOString().slice(0, -1).replace('T', ' '),
    region: REGIONS[id % REGIONS.length],
    year,
  }
}

export type Order = ReturnType<typeof order>

export const ORDERS = Array.from({ length: 3000 }, (_, index) => order(index + 1))

export const PARTITIONS = REGIONS.flatMap((region) =>
  YEARS.map((year) => ({ region, year, orders: ORDERS.filter((row) => row.region === region && row.year === year) })),
)

const COLUMNS = {
  id: 'bigint',
  customer: 'string',
  quantity: 'int',
  price: 'decimal(10,2)',
  weight: 'double',
  paid: 'boolean',
  ordered_on: 'date',
  shipped_at: 'timestamp',
}
const PARTITION_KEYS = { region: 'string', year: 'int' }

/** An order as `SELECT *` gives it. */
export const allColumns = (row: Order) =>
  Object.keys({ ...COLUMNS, ...PARTITION_KEYS }).map((name) => row[name as keyof Order])

export function tableOfOrders(name: string, files: readonly LakeFile[]): LakeTable {
  return { name, bucket: 'warehouse', columns: COLUMNS, partitionKeys: PARTITION_KEYS, files }
}

/** Each partition holds two data files, amid the litter that Hadoop jobs leave. */
export const ORDERS_TABLE = tableOfOrders(
  'orders',
  PARTITIONS.flatMap(({ region, year, orders }) => {
    const partition = [region, `${year}`]
    return [
      { partition, name: 'part-0.snappy.parquet', rows: orders.slice(0, 450) },
      { partition, name: '000001_0', rows: orders.slice(450) },
      { partition, name: '000002_0', text: '' },
      { partition, name: '_SUCCESS', text: 'done' },
      { partition, name: '.000001_0.crc', text: 'checksum' },
    ]
  }),
)
