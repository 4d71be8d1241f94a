/** A JavaScript expression of type `T`, in the loop being generated. */
export class Code<T = unknown> {
  declare readonly type?: T

  /** Only `js` and the emitter make code, and neither takes text that a user wrote. */
  constructor(readonly text: string) {}
}

/**
 * Composes an expression. A hole takes code, or a number that the engine chose, such as an offset or a mask.
 * Anything that comes from a query goes through `Emitter.bind`.
 */
export function js<T = number>(source: TemplateStringsArray, ...holes: readonly (Code | number)[]): Code<T> {
  let text = source[0]
  holes.forEach((hole, i) => (text += (typeof hole === 'number' ? String(hole) : hole.text) + source[i + 1]))
  return new Code(/^[\w$.]+$/.test(text) ? text : `(${text})`)
}

export const TRUE = js<boolean>`true`
export const FALSE = js<boolean>`false`
export const ZERO = js`0`

/** An absent condition is skipped, since `Value.isNull` is absent where a value is never NULL. */
type Conditions = readonly (Code<boolean> | undefined)[]

function chain(conditions: Conditions, operator: '&&' | '||', neutral: Code<boolean>): Code<boolean> {
  const present = conditions.filter((condition): condition is Code<boolean> => !!condition && condition !== neutral)
  if (present.length <= 1) return present[0] ?? neutral
  return new Code(`(${present.map((condition) => condition.text).join(` ${operator} `)})`)
}

export const and = (...conditions: Conditions): Code<boolean> => chain(conditions, '&&', TRUE)
export const or = (...conditions: Conditions): Code<boolean> => chain(conditions, '||', FALSE)

export function not(condition: Code<boolean> | undefined): Code<boolean> {
  if (!condition || condition === FALSE) return TRUE
  return condition === TRUE ? FALSE : js`!${condition}`
}

export type Comparison = '===' | '!==' | '<' | '<=' | '>' | '>='

export const relate = (a: Code, comparison: Comparison, b: Code): Code<boolean> =>
  new Code(`(${a.text} ${comparison} ${b.text})`)

export const arrayLiteral = <T>(items: readonly Code<T>[]): Code<T[]> =>
  new Code(`[${items.map((item) => item.text).join(', ')}]`)
