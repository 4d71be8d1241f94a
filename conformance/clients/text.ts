/** A row as psql shows it, which is the form that every client's rows are compared in. */
export type TextRow = readonly (string | null)[]

export type Value = string | number | boolean | null

export const asText = (row: readonly Value[]): TextRow =>
  row.map((value) => (typeof value === 'boolean' ? (value ? 't' : 'f') : (value?.toString() ?? null)))
