import os from 'node:os'
import { type Engine, type EngineName, THREADS } from './engines.js'
import type { Timing } from './measure.js'
import type { Bar, Workload } from './workload.js'

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2
}

const geometricMean = (values: readonly number[]) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length)

function markdownTable(heading: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = heading.map((_, column) => Math.max(...[heading, ...rows].map((row) => row[column].length)))
  const rule = widths.map((width) => ':'.padStart(width, '-'))
  const line = (row: readonly string[]) => `| ${row.map((cell, column) => cell.padStart(widths[column])).join(' | ')} |`
  return [heading, rule, ...rows].map(line).join('\n')
}

function machine(): string {
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GB`
  return `${THREADS} threads of ${os.cpus()[0].model}, ${memory}, ${os.type()} ${os.arch()}`
}

function verdictsOn({ mean, each }: Bar, ratios: ReadonlyMap<string, number>): string[] {
  const verdicts: string[] = []
  if (mean) {
    const ratio = geometricMean([...ratios.values()])
    verdicts.push(`${ratio.toFixed(2)}x Trino, which ${ratio >= mean ? 'meets' : 'MISSES'} the bar of ${mean}x`)
  }
  if (each) {
    const short = [...ratios].filter(([, ratio]) => ratio < each).map(([query]) => query)
    const bar = `the bar of ${each}x Trino for each query`
    verdicts.push(short.length === 0 ? `meets ${bar}` : `MISSES ${bar} in ${short.join(', ')}`)
  }
  return verdicts
}

/** The results as Markdown. A ratio is how many times faster Lakewire is than the peer. */
export function report(
  workload: Workload,
  engines: ReadonlyMap<EngineName, Engine>,
  timings: readonly Timing[],
): string {
  const names = [...engines.keys()]
  const queries = [...new Set(timings.map(({ query }) => query))]
  const medianOf = (engine: EngineName, query: string) =>
    median(timings.filter((run) => run.engine === engine && run.query === query).map((run) => run.milliseconds))
  const meanOf = (engine: EngineName) => geometricMean(queries.map((query) => medianOf(engine, query)))

  const ours = (['cold', 'warm'] as const).filter((name) => engines.has(name))
  const peers = (['trino', 'duckdb'] as const).filter((name) => engines.has(name))
  const pairs = peers.flatMap((peer) => ours.map((own) => ({ own, peer })))
  const row = (label: string, timeOf: (engine: EngineName) => number) => [
    label,
    ...names.map((name) => timeOf(name).toFixed(0)),
    ...pairs.map(({ own, peer }) => `${(timeOf(peer) / timeOf(own)).toFixed(2)}x`),
  ]
  const table = markdownTable(
    ['query', ...names.map((name) => `${name} ms`), ...pairs.map(({ own, peer }) => `${own} vs ${peer}`)],
    [...queries.map((query) => row(query, (engine) => medianOf(engine, query))), row('geomean', meanOf)],
  )

  const isComplete = engines.has('trino') && queries.length === Object.keys(workload.dataset.queries).length
  const verdicts = ours.flatMap((own) => {
    const bar = workload.bars?.[own]
    if (!bar || !isComplete) return []
    const ratios = new Map(queries.map((query) => [query, medianOf('trino', query) / medianOf(own, query)]))
    return verdictsOn(bar, ratios).map((verdict) => `- ${own}: ${verdict}`)
  })

  const rounds = timings.length / queries.length / names.length
  const setup = [
    `- machine: ${machine()}`,
    ...[...engines].map(([name, { description }]) => `- ${name}: ${description}`),
  ]
  const method = `Medians of ${rounds} interleaved rounds. Every answer was checked against Trino's.`
  return [`## ${workload.title}`, setup.join('\n'), method, table, verdicts.join('\n')].join('\n\n').trimEnd()
}
