import { notSupported } from '../../../errors/index.js'
import { DOUBLE, INTERVAL_DAY_TO_SECOND, isNumeric, VARCHAR, type Type } from '../../../types/index.js'
import { Untyped } from '../../typing.js'
import type { Dialect } from '../dialect.js'
import { fieldInterval } from '../literals.js'
import { cast } from './casts.js'
import { extract } from './extract.js'
import { AGGREGATES, FUNCTIONS } from './functions.js'
import { readInterval } from './intervals.js'
import { columnName, name } from './names.js'
import { OPERATORS } from './operators.js'
import { read, readNumber } from './read.js'
import { MICROSECONDS, type } from './types.js'

const string = (text: string) => new Untyped(VARCHAR, text, (wanted) => read(text, wanted))

export const POSTGRES: Dialect = {
  name,
  columnName,
  valuesColumnName: (index) => ({ text: `column${index + 1}`, key: `column${index + 1}` }),
  functionSchema: 'pg_catalog',
  userKeywords: ['user', 'session_user', 'current_role'],

  nullsAreLargest: true,
  sortExpressionsSeeAliases: false,
  groupsByAlias: true,
  qualifiesUsingColumns: true,
  namesFunctionColumns: true,
  sortedWhenDistinct: ['array_agg', 'string_agg'],
  allowsFewerAliases: true,
  checksNeighbourWindows: false,
  ignoresStrayNullTreatment: false,

  type,
  timestampPrecision: MICROSECONDS,
  number: readNumber,
  string,
  binary() {
    throw notSupported('A bit string')
  },
  typedLiteral: (text, node) => cast(string(text), node, (constant) => constant),
  // Text that stops short fills the last fields here and the first in Presto, so it must not.
  interval: (node) => (node.from ? fieldInterval(node, true) : readInterval(node.value, node.negated)),

  untypedParameter: VARCHAR,
  typeBeside,
  read,

  cast,
  between: (comparisons) => comparisons,
  extract,
  variants: 'postgres',
  functions: new Map(Object.entries({ ...OPERATORS, ...FUNCTIONS })),
  aggregates: new Map(Object.entries(AGGREGATES)),
}

/** The other operand's type, unless the operator does not take two of that. */
function typeBeside(operator: string, other: Type): Type {
  if (operator === '||') return other.kind === 'array' || other.kind === 'varbinary' ? other : VARCHAR
  if (operator === '+' && /^(?:date|time)/.test(other.kind)) return INTERVAL_DAY_TO_SECOND
  return (operator === '*' || operator === '/') && !isNumeric(other) ? DOUBLE : other
}
