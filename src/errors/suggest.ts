import { closestMatch } from 'leven'

/** The end of an error message about an unknown name: a known one that is a slip of the fingers away, if any is. */
export function didYouMean(written: string, known: readonly string[]): string {
  const maxDistance = written.length < 3 ? 0 : written.length < 5 ? 1 : 2
  const near = closestMatch(written.toLowerCase(), known, { maxDistance })
  return near ? `. Did you mean '${near}'?` : ''
}
