import type { Bound, Domain, Range } from '../../src/spi/index.js'
import type { HiveColumn } from './metastore.js'

const MAX_LENGTH = 2048

/** Glue would take these for values and not for columns. The words that it merely rejects need no list. */
const VALUE_WORDS = /^(null|true|false|current_\w+)$/

/**
 * A filter for `GetPartitions` that passes at least the partitions within the domains, or undefined for none.
 *
 * Only text keys take part: Glue fails on a numeric key once any partition has Hive's marker for NULL in it.
 */
export function glueExpression(keys: readonly HiveColumn[], domains: ReadonlyMap<string, Domain>): string | undefined {
  let expression: string | undefined
  for (const { name, type } of keys) {
    const domain = domains.get(name)
    if (!domain || !/^(string|varchar)/i.test(type) || !/^[a-z]\w*$/.test(name) || VALUE_WORDS.test(name)) continue
    const choices = conditions(name, domain).map((term) => (expression ? `${expression} AND (${term})` : `(${term})`))
    expression = choices.find((choice) => choice.length <= MAX_LENGTH) ?? expression
  }
  return expression
}

/** Ways to say it, the most exact first. Glue's `IS NULL` matches nothing, so a domain with NULL has none. */
function conditions(key: string, { ranges, nullAllowed }: Domain): string[] {
  const bounds = ranges.flatMap(({ low, high }) => [low, high]).filter((bound) => bound !== undefined)
  if (nullAllowed || ranges.length === 0 || !bounds.every(isPlainText)) return []
  const exact = ranges.every(isPoint)
    ? `${key} IN (${ranges.map(({ low }) => `'${low?.value}'`).join(', ')})`
    : anyOf(ranges.map((range) => between(key, range)))
  const values = bounds.map(({ value }) => value as string).sort()
  const span = between(key, {
    low: ranges.every(({ low }) => low) ? { value: values[0], inclusive: true } : undefined,
    high: ranges.every(({ high }) => high) ? { value: values[values.length - 1], inclusive: true } : undefined,
  })
  return [exact, span].filter((term) => term !== '')
}

/** Empty for a range without bounds. */
function between(key: string, { low, high }: Range): string {
  const compare = (operator: string, bound?: Bound) =>
    bound ? [`${key} ${operator}${bound.inclusive ? '=' : ''} '${bound.value}'`] : []
  return [...compare('>', low), ...compare('<', high)].join(' AND ')
}

function anyOf(terms: readonly string[]): string {
  if (terms.includes('')) return ''
  return terms.length === 1 ? terms[0] : terms.map((term) => `(${term})`).join(' OR ')
}

const isPoint = ({ low, high }: Range) => low?.inclusive && high?.inclusive && low.value === high.value

/** Printable ASCII that needs no escaping, for which Glue documents no rules. */
const isPlainText = ({ value }: Bound) => typeof value === 'string' && /^[ -~]+$/.test(value) && !/['\\]/.test(value)
