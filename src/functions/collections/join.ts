import {
  asBytes,
  buildBytes,
  FALSE,
  js,
  not,
  notNull,
  TRUE,
  unlessNull,
  ZERO,
  type Value,
} from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { physicalOf, typeName, VARCHAR } from '../../types/index.js'
import { findCast, type CastFinder } from '../casts/index.js'
import { castToText, plainText } from '../casts/text.js'
import { hidden, scalar, type Emit, type ScalarOverload } from '../declare.js'
import { derived } from '../overloads.js'
import { ARRAY, checkedSize, elementOf, elementsOf } from './lists.js'

/** An array as text. */

interface Style {
  readonly casts?: CastFinder
  /** Whether the delimiter after the last element that is written stays, when only NULLs follow it. */
  readonly leavesDelimiter?: boolean
}

const PRESTO: Style = {
  casts: (from) => (physicalOf(from) === 'float' ? castToText(plainText) : undefined),
  leavesDelimiter: true,
}

const JOINED = derived('varchar', ([array]) => {
  if (findCast(elementOf(array), VARCHAR)) return VARCHAR
  throw new SqlError('OPERATOR_NOT_FOUND', `Cannot cast ${typeName(elementOf(array))} to varchar`)
})

function joins({ casts, leavesDelimiter }: Style): ScalarOverload[] {
  const emit: Emit = (g, args, site) => {
    const [, delimiter, replacement] = args
    const list = elementsOf(g, args, site)
    const type = elementOf(site.args[0])
    const toText = findCast(type, VARCHAR, casts)!
    return buildBytes(g, VARCHAR, (out) => {
      const append = (text: Value) => {
        const { bytes, start, end } = asBytes(text)
        g.run(js`${out}.append(${bytes}, ${start}, ${end})`)
      }
      const owesDelimiter = g.variable(FALSE)
      const settle = () => g.when(owesDelimiter, () => append(delimiter))
      const write = (text: Value) => {
        settle()
        append(text)
        g.run(g.call(checkedSize, js`${out}.length`))
        g.set(owesDelimiter, TRUE)
      }
      const skip = () => {
        if (!leavesDelimiter) return
        settle()
        g.set(owesDelimiter, FALSE)
      }
      g.forRange(ZERO, list.length, (i) => {
        const text = unlessNull(g, VARCHAR, [list.at(i)], ([element]) => toText(g, element, type, VARCHAR))
        g.when(not(text.isNull), () => write(notNull(text)), replacement ? () => write(replacement) : skip)
      })
    })
  }
  return [
    { args: [ARRAY, VARCHAR], returns: JOINED, emit },
    { args: [ARRAY, VARCHAR, VARCHAR], returns: JOINED, emit },
  ]
}

export const JOINS = [
  scalar(
    'array_join',
    'The elements as text, between delimiters. NULLs are left out unless given a text.',
    ...joins({}),
  ),
  hidden('presto array_join', ...joins(PRESTO)),
]
