import type { AnsweredQuery } from '../conformance/datasets/dataset.js'
import type { Engine, EngineName } from './engines.js'

export interface Timing {
  readonly engine: EngineName
  readonly query: string
  readonly milliseconds: number
}

export interface Schedule {
  readonly warmups: number
  readonly rounds: number
}

/**
 * Runs each query on every engine before going on to the next, so that a change in the machine's speed hits all
 * alike. The order is shuffled each time, since an engine may go on compiling or collecting garbage after it answers.
 */
export async function measure(
  engines: ReadonlyMap<EngineName, Engine>,
  queries: ReadonlyMap<string, AnsweredQuery>,
  { warmups, rounds }: Schedule,
): Promise<Timing[]> {
  const timings: Timing[] = []
  for (let round = 1; round <= warmups + rounds; round++) {
    console.error(round <= warmups ? `Warm-up ${round} of ${warmups}` : `Round ${round - warmups} of ${rounds}`)
    for (const [query, question] of queries) {
      for (const [name, engine] of shuffled([...engines])) {
        const milliseconds = await timeAndCheck(engine, question).catch((cause: unknown) => {
          throw new Error(`${name} did not give Trino's answer to ${query}`, { cause })
        })
        if (round > warmups) timings.push({ engine: name, query, milliseconds })
      }
    }
  }
  return timings
}

async function timeAndCheck(engine: Engine, question: AnsweredQuery): Promise<number> {
  const start = performance.now()
  const check = await engine.ask(question)
  const milliseconds = performance.now() - start
  check()
  return milliseconds
}

const shuffled = <T>(items: readonly T[]): T[] =>
  items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item)
