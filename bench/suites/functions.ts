// One query for each family of functions, over the first million of TPC-H's orders.
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { query } from '../../conformance/clients/http.js'
import type { AnsweredQuery } from '../../conformance/datasets/dataset.js'
import { startTrino } from '../../conformance/peers/coordinators.js'
import { cachedFolder } from '../../conformance/peers/folders.js'
import { tpchDataset } from '../../conformance/tpch/dataset.js'
import type { Suite } from '../workload.js'

const ROWS = `(SELECT o_orderkey AS id, o_custkey AS customer, o_totalprice AS price, CAST(o_totalprice AS double) AS x,
  o_orderdate AS day, CAST(o_orderdate AS timestamp) AS moment, o_comment AS note, o_clerk AS clerk,
  o_orderpriority AS priority FROM orders WHERE o_orderkey <= 4000000) r`

const JSON_TEXT = `'{"id":' || CAST(id AS varchar) || ',"tags":[1,2,3],"by":{"name":"' || clerk || '"}}'`
const URL_TEXT = `'https://example.com/orders/' || CAST(id AS varchar) || '?customer=' || CAST(customer AS varchar)`
const NUMBERS = 'ARRAY[id % 7, customer % 7, id % 5, customer % 5]'
const BY_CUSTOMER = 'PARTITION BY customer ORDER BY day, id'

/** A select list or a whole query, and then DuckDB's nearest if it spells it otherwise. */
const FAMILIES: Readonly<Record<string, readonly [string, string?]>> = {
  conditional: ["sum(CASE WHEN priority = '1-URGENT' THEN id ELSE coalesce(nullif(customer % 3, 0), 9) END)"],
  comparison: [
    "count(*) FILTER (WHERE greatest(id, customer) BETWEEN 1000 AND 3000000 AND note > 'm' AND id % 9 IN (1, 4))",
  ],
  math: ['sum(sqrt(x) + ln(x) + power(x, 0.3e0) + sin(x) + floor(x) + abs(x - 1000))'],
  bitwise: [
    'sum(bitwise_and(id, customer) + bitwise_xor(id, 255) + bitwise_left_shift(customer, 3) + bit_count(id, 64))',
    'sum((id & customer) + xor(id, 255) + (customer << 3) + bit_count(id))',
  ],
  decimal: [
    'sum(round(price * 1.075, 2)), sum(price % 7), max(abs(price - 150000.50))',
    'CAST(sum(round(price * 1.075, 2)) AS decimal(38,5)), sum(price % 7), max(abs(price - 150000.50))',
  ],
  string: [
    "sum(length(upper(note)) + strpos(note, 'final') + length(replace(note, 'the', 'a')) + length(trim(substr(note, 3, 20)) || split_part(note, ' ', 1)))",
  ],
  regexp: [
    "count_if(regexp_like(note, 'f[a-z]+l\\s+(dep|pack)')), sum(length(regexp_replace(note, '[aeiou]+', '_')))",
    "count_if(regexp_matches(note, 'f[a-z]+l\\s+(dep|pack)')), sum(length(regexp_replace(note, '[aeiou]+', '_', 'g')))",
  ],
  binary: [
    'max(to_hex(md5(to_utf8(note)))), max(to_base64(to_utf8(note)))',
    'max(upper(md5(note))), max(to_base64(encode(note)))',
  ],
  json: [
    `max(json_extract_scalar(${JSON_TEXT}, '$.by.name')), sum(json_array_length(json_extract(${JSON_TEXT}, '$.tags')))`,
    `max(json_extract_string(${JSON_TEXT}, '$.by.name')), sum(json_array_length(json_extract(${JSON_TEXT}, '$.tags')))`,
  ],
  datetime: [
    "sum(year(day) + week(day) + date_diff('day', DATE '1990-01-01', day) + day(date_trunc('quarter', moment + INTERVAL '1' MONTH)))",
  ],
  patterns: [
    "sum(month(date_parse(date_format(moment, '%d/%m/%Y %H:%i'), '%d/%m/%Y %H:%i'))), max(format_datetime(moment, 'yyyy MMM dd'))",
    "sum(month(strptime(strftime(moment, '%d/%m/%Y %H:%M'), '%d/%m/%Y %H:%M'))), max(strftime(moment, '%Y %b %d'))",
  ],
  zones: [
    "sum(hour(from_unixtime(id * 100) AT TIME ZONE 'America/New_York'))",
    "sum(hour(to_timestamp(id * 100) AT TIME ZONE 'America/New_York'))",
  ],
  array: [
    `sum(cardinality(array_distinct(${NUMBERS})) + array_sort(${NUMBERS})[2]), count_if(contains(split(note, ' '), 'final'))`,
    `sum(len(list_distinct(${NUMBERS})) + list_sort(${NUMBERS})[2]), count_if(list_contains(split(note, ' '), 'final'))`,
  ],
  map: [
    "sum(map(ARRAY['id', 'customer'], ARRAY[id, customer])['customer'] + map_values(map(ARRAY[1, 2], ARRAY[id, 7]))[1])",
  ],
  lambda: [
    `sum(reduce(transform(filter(${NUMBERS}, n -> n > 1), n -> n * id), BIGINT '0', (total, n) -> total + n, total -> total))`,
    `sum(list_sum(list_transform(list_filter(${NUMBERS}, lambda n: n > 1), lambda n: n * id)))`,
  ],
  url: [
    `max(url_extract_path(${URL_TEXT})), max(url_extract_parameter(${URL_TEXT}, 'customer'))`,
    `max(regexp_extract(${URL_TEXT}, '//[^/]+([^?]*)', 1)), max(regexp_extract(${URL_TEXT}, 'customer=([^&]*)', 1))`,
  ],
  ip: [
    "count_if(contains('10.16.0.0/12', CAST('10.' || CAST(id % 256 AS varchar) || '.0.1' AS ipaddress)))",
    "count_if(CAST(split_part('10.' || CAST(id % 256 AS varchar) || '.0.1', '.', 2) AS integer) BETWEEN 16 AND 31)",
  ],
  uuid: ['sum(length(CAST(uuid() AS varchar)))'],
  conversion: [
    'sum(CAST(CAST(id AS varchar) AS bigint)), sum(CAST(CAST(price AS varchar) AS double)), max(CAST(CAST(day AS varchar) AS date))',
  ],
  format: ["max(format('%s owes %.2f for %08d', clerk, x, id))", "max(printf('%s owes %.2f for %08d', clerk, x, id))"],
  aggregates: [
    `SELECT sum(cardinality(ids)), max(dearest) FROM (SELECT array_agg(id) AS ids, max_by(note, price * 10000000 + id) AS dearest FROM ${ROWS} GROUP BY customer) g`,
    `SELECT sum(len(ids)), max(dearest) FROM (SELECT array_agg(id) AS ids, max_by(note, price * 10000000 + id) AS dearest FROM ${ROWS} GROUP BY customer) g`,
  ],
  histogram: [
    `SELECT sum(cardinality(counts)) FROM (SELECT histogram(priority) AS counts FROM ${ROWS} GROUP BY clerk) g`,
  ],
  statistics: ['round(stddev(x), 3), round(corr(x, customer), 6), round(regr_slope(x, id), 6)'],
  approximate: [
    'approx_distinct(customer) BETWEEN 70000 AND 130000, approx_percentile(x, 0.5) BETWEEN 140000 AND 150000',
    'approx_count_distinct(customer) BETWEEN 70000 AND 130000, approx_quantile(x, 0.5) BETWEEN 140000 AND 150000',
  ],
  windows: [
    `SELECT sum(n), sum(running), sum(before) FROM (SELECT rank() OVER (${BY_CUSTOMER}) AS n, lag(id) OVER (${BY_CUSTOMER}) AS before,
      sum(price) OVER (${BY_CUSTOMER} ROWS 3 PRECEDING) AS running FROM ${ROWS}) w`,
  ],
}

const statementOf = (text: string) => (text.startsWith('SELECT') ? text : `SELECT ${text} FROM ${ROWS}`)

async function answered(schema: string): Promise<Record<string, AnsweredQuery>> {
  const trino = await startTrino()
  const queries: Record<string, AnsweredQuery> = {}
  try {
    for (const [family, [text, inDuckDb = text]] of Object.entries(FAMILIES)) {
      const sql = statementOf(text)
      const answer = await query({ flavor: 'trino', port: trino.port, catalog: 'hive', schema }, sql)
      queries[family] = { sql, duckdbSql: statementOf(inDuckDb), answer }
    }
  } finally {
    await trino.stop()
  }
  return queries
}

export const suite: Suite = async (scale) => {
  const tpch = await tpchDataset(scale)
  const version = createHash('sha256')
    .update(JSON.stringify([ROWS, FAMILIES]))
    .digest('hex')
    .slice(0, 8)
  const folder = await cachedFolder(`functions-sf${scale}-${version}`, async (target) => {
    mkdirSync(target)
    writeFileSync(path.join(target, 'queries.json'), JSON.stringify(await answered(tpch.schema)))
  })
  return {
    title: 'Families of functions, over a million rows of Snappy Parquet',
    dataset: { ...tpch, queries: JSON.parse(readFileSync(path.join(folder, 'queries.json'), 'utf8')) },
    bars: scale === 1 ? { cold: { each: 1 } } : undefined,
    defaults: { engines: ['trino', 'duckdb', 'cold'], warmups: 2, rounds: 3 },
  }
}
