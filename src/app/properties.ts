import { parseLines } from 'dot-properties'

/** Java's properties syntax, with values trimmed and `${ENV:NAME}` filled in as Presto does. Errors quote no value. */
export function parseProperties(text: string, environment: NodeJS.ProcessEnv): Map<string, string> {
  const pairs = parseLines(text.replace(/^\uFEFF/, '')).filter((line) => Array.isArray(line))
  const fillIn = (key: string, value: string) =>
    value.replace(/\$\{ENV:([^}]*)\}/g, (_, name: string) => {
      const filling = environment[name]
      if (filling === undefined) throw new Error(`${key} needs the environment variable ${name}, which is not set`)
      return filling
    })
  return new Map(pairs.map(([key, value]) => [key, fillIn(key, value).trim()]))
}
