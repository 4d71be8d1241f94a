import { varchar, type Type } from '../../types/index.js'
import { lengthOf } from '../casts/text.js'
import { derived, family, type Derived } from '../overloads.js'

const MAX_VARCHAR_LENGTH = 2 ** 31 - 2

/** A varchar whose length follows from those of the arguments, and which is unbounded if one that counts is. */
export function varcharOf(text: string, length: (...lengths: number[]) => number): Derived {
  return derived(text, (args) => {
    const most = length(...args.map(lengthOf))
    return varchar(most <= MAX_VARCHAR_LENGTH ? most : undefined)
  })
}

/** What a function of a char gives in Trino, where it may shorten the value. */
export const VARCHAR_OF_CHAR = varcharOf('varchar(x)', (length) => length)

/** A char, and nothing that merely converts to one: a dialect's variant must leave a varchar to the common function. */
export const ONLY_CHAR = family('char(x)', (arg: Type) => (arg.kind === 'char' ? arg : undefined))
