import type { ParsedStatement, TypeNode } from './ast.js'
import type { ParseOptions } from './lexer.js'
import { Cursor } from './parser/cursor.js'
import { wholeStatement } from './parser/statements.js'
import { type } from './parser/types.js'

export type * from './ast.js'
export type { ParseOptions } from './lexer.js'
export { childNodes, MAX_DEPTH, tooDeep, type Node } from './tree.js'

/** Exactly one statement, which may end in a semicolon. */
export function parseStatement(sql: string, options: ParseOptions = {}): ParsedStatement {
  const cursor = new Cursor(sql, options)
  const parsed = wholeStatement(cursor)
  cursor.accept(';')
  cursor.expectEnd()
  return parsed
}

/** The statements of a script, leaving out empty ones. Positions count from the start of the script. */
export function parseStatements(sql: string, options: ParseOptions = {}): ParsedStatement[] {
  const cursor = new Cursor(sql, options)
  const statements: ParsedStatement[] = []
  while (!cursor.atEnd()) {
    if (cursor.accept(';')) continue
    statements.push(wholeStatement(cursor))
    if (!cursor.accept(';')) cursor.expectEnd()
  }
  return statements
}

export function parseType(text: string): TypeNode {
  const cursor = new Cursor(text, {})
  const parsed = type(cursor)
  cursor.expectEnd()
  return parsed
}
