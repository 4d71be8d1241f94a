// Typed expressions. What can fail is under TRY, since SQL leaves open which of two errors comes first.
import type { Dice } from './dice.js'
import { literal, TYPE_NAMES, TYPES, type Column, type TypeName } from './tables.js'

/**
 * `$type` is an expression of that type, `$same` one of the type being made, and every `$any` in a form is of one type.
 * `$flat` is the same, but never an array. `{a|b}` is a choice, and a form that starts with `!` goes under TRY.
 */
const FORMS: Readonly<Record<TypeName | 'all', readonly string[]>> = {
  all: [
    'coalesce($same, $same)',
    'if($boolean, $same, $same)',
    'CASE WHEN $boolean THEN $same WHEN $boolean THEN $same END',
    'CASE $flat WHEN $flat THEN $same ELSE $same END',
    'ROW($same, $any)[1]',
    'element_at(ARRAY[$same, $same], {1|2|3|-1})',
  ],
  boolean: [
    '$flat {=|<>|<|<=|>|>=} $flat',
    '$flat {=|<>|<|<=|>|>=} $flat',
    '{$integer|$bigint} {=|<|>=} {$bigint|$decimal|$wide|$double}',
    '$decimal {=|<|>=} {$wide|$double}',
    '$date {=|<} $timestamp',
    '$any IS {|NOT} NULL',
    '$any IS {|NOT} DISTINCT FROM $any',
    '$flat {|NOT} BETWEEN $flat AND $flat',
    '$flat {|NOT} IN ($flat, $flat, $flat)',
    '$boolean {AND|OR} $boolean',
    'NOT $boolean',
    "$varchar {|NOT} LIKE {'a%'|'%b'|'%a%b%'|'_'|'_%_'|'%'}",
    "regexp_like($varchar, {'^a+b?$'|'\\d'|'(?i)a'|'\\p{L},'})",
    'starts_with($varchar, $varchar)',
    'contains($array, $integer)',
    'arrays_overlap($array, $array)',
    '{any|all|none}_match($array, e -> e > $integer)',
    '!CAST({$integer|$decimal|$varchar} AS boolean)',
  ],
  integer: [
    '!$integer {+|-|*|%} $integer',
    '!$integer / nullif($integer, -1)',
    '!{-|abs|sign}($integer)',
    '!CAST({$bigint|$decimal|$wide|$double|$varchar|$boolean} AS integer)',
    '{greatest|least|nullif}($integer, $integer)',
    'array_{min|max}($array)',
    '!$array[$integer]',
    '!reduce($array, 0, (s, e) -> s + e, s -> s)',
  ],
  bigint: [
    '!$bigint {+|-|*|%} {$bigint|$integer}',
    '!$bigint / nullif($bigint, -1)',
    '!CAST({$integer|$decimal|$wide|$varchar} AS bigint)',
    'bitwise_{and|or|xor}($bigint, $bigint)',
    '{greatest|least|nullif}($bigint, $bigint)',
    'length($varchar)',
    '{strpos|levenshtein_distance}($varchar, $varchar)',
    '{year|quarter|month|week|day|day_of_week|day_of_year|year_of_week}({$date|$timestamp})',
    '{hour|minute|second|millisecond}($timestamp)',
    "date_diff({'day'|'week'|'month'|'year'}, $date, $date)",
    "date_diff({'second'|'hour'|'day'|'month'}, $timestamp, $timestamp)",
    'cardinality($array)',
    'array_position($array, $integer)',
  ],
  decimal: [
    '!CAST($decimal {+|-|*|/|%} {$decimal|$integer} AS decimal(12,2))',
    '!CAST({$integer|$bigint|$wide|$varchar} AS decimal(12,2))',
    '!CAST({floor|ceil|round|truncate|abs|-}($decimal) AS decimal(12,2))',
    '{greatest|least|nullif}($decimal, $decimal)',
  ],
  wide: [
    '!CAST($wide {+|-|*|/} {$wide|$decimal|$bigint} AS decimal(30,4))',
    '!CAST($decimal * {$decimal|$bigint} AS decimal(30,4))',
    '!CAST(round($wide, {-2|0|1|3}) AS decimal(30,4))',
    '{abs|-}($wide)',
  ],
  double: [
    '{$double|CAST($integer AS double)} {+|-} $double',
    '$double * {2|0.5e0|3}',
    'CAST({$integer|$bigint|$decimal|$wide} AS double)',
    '{abs|floor|ceil|atan}($double)',
    'sqrt(abs($double))',
    '{greatest|least}($double, $double)',
    'to_unixtime($timestamp)',
  ],
  varchar: [
    '$varchar || $varchar',
    '{lower|upper|trim|reverse}($varchar)',
    'substr($varchar, $integer)',
    'substr($varchar, {1|2|-2}, {0|1|3})',
    'replace($varchar, $varchar, $varchar)',
    '!{lpad|rpad}($varchar, {0|3|9}, $varchar)',
    "split_part($varchar, {','|'a'}, {1|2|3})",
    "regexp_replace($varchar, {'a+'|'(\\w)'|','}, {''|'<$0>'})",
    "regexp_extract($varchar, {'\\d+'|'[a-c]+'})",
    'CAST({$integer|$bigint|$decimal|$wide|$boolean|$date|$timestamp} AS varchar)',
    "array_join($array, '-')",
    "date_format($timestamp, {'%Y-%m-%d %H:%i:%s'|'%a %e %b %y'|'%x-%v %j'})",
    "format_datetime($timestamp, {'yyyy/MM/dd HH:mm:ss.SSS'|'EEE, d MMMM'})",
    'json_format(CAST({$array|$varchar|$bigint|$decimal} AS json))',
    'to_hex(md5(to_utf8($varchar)))',
  ],
  date: [
    "$date {+|-} INTERVAL {'1'|'13'} {DAY|MONTH|YEAR}",
    "date_add({'day'|'week'|'month'|'quarter'}, $integer % 100, $date)",
    "date_trunc({'week'|'month'|'quarter'|'year'}, $date)",
    'last_day_of_month($date)',
    'CAST($timestamp AS date)',
    '{greatest|least|nullif}($date, $date)',
  ],
  timestamp: [
    "$timestamp {+|-} INTERVAL {'1'|'25'} {SECOND|HOUR|DAY|MONTH}",
    "date_add({'millisecond'|'minute'|'month'}, $integer % 1000, $timestamp)",
    "date_trunc({'second'|'hour'|'week'|'year'}, $timestamp)",
    'CAST($date AS timestamp(3))',
    "CAST(with_timezone($timestamp, 'UTC') AT TIME ZONE {'America/Los_Angeles'|'+05:45'} AS timestamp(3))",
  ],
  array: [
    'ARRAY[$integer, $integer]',
    '$array || $array',
    '{array_distinct|array_sort|reverse}($array)',
    // Against its own manual, Trino 434's array_except keeps duplicates when there is nothing to take out.
    'array_sort(array_distinct(array_{union|intersect|except}($array, $array)))',
    'array_remove($array, $integer)',
    'slice($array, {1|2|-1}, {1|2})',
    'filter($array, e -> e {<|<>} $integer)',
    'transform($array, e -> coalesce(e % 3, $integer))',
    'zip_with($array, $array, (l, r) -> greatest(l, r))',
  ],
}

const FLAT_TYPES = TYPE_NAMES.filter((type) => type !== 'array')

export function expression(dice: Dice, type: TypeName, columns: readonly Column[], depth: number): string {
  if (depth <= 0 || dice.oneIn(6)) {
    const candidates = columns.filter((column) => column.type === type)
    if (candidates.length > 0 && !dice.oneIn(5)) return dice.pick(candidates).sql
    return dice.oneIn(12) ? `CAST(NULL AS ${TYPES[type].sql})` : literal(dice, type, 2)
  }
  const form = dice.pick(FORMS[dice.oneIn(5) ? 'all' : type])
  const named: Record<string, TypeName> = { same: type, any: dice.pick(TYPE_NAMES), flat: dice.pick(FLAT_TYPES) }
  const sql = form
    .replace(/\{((?:[^{}]|\{L\})*\|(?:[^{}]|\{L\})*)\}/g, (_, choices: string) => dice.pick(choices.split('|')))
    .replace(/\$([a-z]+)/g, (_, name: string) => expression(dice, named[name] ?? name, columns, depth - 1))
  return sql.startsWith('!') ? `try(${sql.slice(1)})` : `(${sql})`
}

/** As text where JSON's numbers would lose digits. */
export const forComparison = ({ sql, type }: Column): string => (type === 'bigint' ? `CAST(${sql} AS varchar)` : sql)
