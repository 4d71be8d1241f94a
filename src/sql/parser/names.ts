import type { Identifier } from '../ast.js'
import type { Token } from '../lexer.js'
import type { Cursor } from './cursor.js'

export const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/))

/** Only words that both Presto and Postgres reserve, or that the grammar cannot do without. */
const RESERVED = words(`
  and as between by case cast constraint create cross distinct else end escape except false for from full group having
  in inner intersect into is join left like natural not null on or order outer right select table then true union using
  values when where with`)

/** Words that may name things in Presto, and yet begin a clause. */
const CLAUSE_WORDS = words('fetch limit match_recognize offset tablesample window')
const AFTER_ALIAS = words(
  ', ) ; cross except from full group inner intersect join left on order right union using where',
)

export const isIdentifier = ({ kind, key }: Token): boolean =>
  kind === 'quoted' || (kind === 'word' && !RESERVED.has(key))

export function identifier(c: Cursor): Identifier {
  return isIdentifier(c.peek()) ? label(c) : c.fail('<identifier>')
}

/** A name in a place where even a reserved word cannot be mistaken. */
export function label(c: Cursor): Identifier {
  const { kind, value, position } = c.peek()
  if (kind !== 'word' && kind !== 'quoted') c.fail('<identifier>')
  c.advance()
  return { value, quoted: kind === 'quoted', position }
}

export function qualifiedName(c: Cursor): Identifier[] {
  const parts = [identifier(c)]
  while (c.at('.') && c.peek(1).key !== '*') {
    c.advance()
    parts.push(label(c))
  }
  return parts
}

export function optionalAlias(c: Cursor): Identifier | undefined {
  if (c.accept('as')) return c.options.postgres ? label(c) : identifier(c)
  const [token, next] = [c.peek(), c.peek(1)]
  const beginsClause = CLAUSE_WORDS.has(token.key) && next.kind !== 'end' && !AFTER_ALIAS.has(next.key)
  return isIdentifier(token) && !beginsClause ? label(c) : undefined
}

export function optionalColumnNames(c: Cursor): Identifier[] | undefined {
  return c.at('(') ? c.list(identifier) : undefined
}
