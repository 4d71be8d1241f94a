import leven from 'leven'

/** The candidate that the fewest edits turn the word into. */
export function nearest(word: string, candidates: Iterable<string>): string {
  const scored = Array.from(candidates, (candidate) => ({ candidate, edits: leven(word, candidate) }))
  return scored.reduce((best, next) => (next.edits < best.edits ? next : best)).candidate
}
