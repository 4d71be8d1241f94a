import {
  asLambda,
  booleanValue,
  FALSE,
  isTrue,
  js,
  narrowValue,
  not,
  notNull,
  onlyWhen,
  TRUE,
  ZERO,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { BIGINT, BOOLEAN } from '../../types/index.js'
import { emitEquality } from '../comparison.js'
import { scalar, type CallSite, type Emit, type ScalarOverload } from '../declare.js'
import { invalidArgument, toNumber } from '../numeric.js'
import { COMPARABLE, T, type Parameter } from '../overloads.js'
import { fromEitherEnd } from './access.js'
import { predicateOf } from './lambdas.js'
import { ARRAY, collect, COMPARABLE_ARRAY, elementOf, elementsOf, type Elements, type Items } from './lists.js'
import { identityOf } from './value-set.js'

/** Finding elements, by value or by predicate. */

type Test = (element: Value) => Code<boolean>

/** Where a search starts, and whether it goes up (1) or down (-1). */
interface Course {
  readonly start: Code<number>
  readonly step: Code<number>
}

const FORWARD: Course = { start: ZERO, step: js`1` }

/** The index of the first element on the course that passes, or -1. */
function find(g: Emitter, list: Elements, test: Test, { start, step } = FORWARD): Code<number> {
  const index = g.variable(start)
  g.loop((exit) => {
    g.when(js`${index} < 0 || ${index} >= ${list.length}`, () => {
      g.set(index, js`-1`)
      exit()
    })
    g.when(test(list.at(index)), exit)
    g.set(index, js`${index} + ${step}`)
  })
  return index
}

const positionOf = (g: Emitter, index: Code<number>) => narrowValue(BIGINT, g.constant(js`${index} + 1`), 31)

const undecided = () => new SqlError('NOT_SUPPORTED', 'Cannot search among elements that hold a NULL')

/** Whether an element equals the call's second argument. A NULL does not, and one that holds a NULL may be an error. */
function equalsArgument(g: Emitter, args: readonly Value[], site: CallSite): Test {
  return (element) =>
    isTrue(
      onlyWhen(g, BOOLEAN, not(element.isNull), () => {
        const equal = emitEquality(g, site.args[1], notNull(element), '===', args[1])
        if (equal.isNull) g.when(equal.isNull, () => g.throw(undecided))
        return notNull(equal)
      }),
    )
}

const emitContains: Emit = (g, args, site) => {
  const equals = equalsArgument(g, args, site)
  const sawNull = g.variable(FALSE)
  const index = find(g, elementsOf(g, args, site), (element) => {
    if (element.isNull) g.when(element.isNull, () => g.set(sawNull, TRUE))
    return equals(element)
  })
  return { ...booleanValue(js`${index} >= 0`), isNull: js`${index} < 0 && ${sawNull}` }
}

const emitPosition: Emit = (g, args, site) =>
  positionOf(g, find(g, elementsOf(g, args, site), equalsArgument(g, args, site)))

const emitNthPosition: Emit = (g, args, site) => {
  const list = elementsOf(g, args, site)
  const instance = toNumber(g, args[2])
  g.when(js`${instance} === 0`, () => g.throw(invalidArgument, g.bind('The instance to find must not be 0')))
  const equals = equalsArgument(g, args, site)
  const remaining = g.variable(js`Math.abs(${instance})`)
  const course = { start: js`${instance} < 0 ? ${list.length} - 1 : 0`, step: js`Math.sign(${instance})` }
  const isNth: Test = (element) => js`${equals(element)} && --${remaining} === 0`
  return positionOf(g, find(g, list, isNth, course))
}

const emitRemove: Emit = (g, args, site) => {
  const list = elementsOf(g, args, site)
  const equals = equalsArgument(g, args, site)
  return collect(g, site.returns, list.length, (i, push) =>
    g.when(not(equals(list.at(i))), () => push(list.boxedAt(i))),
  )
}

/** With and without a position to start at, from which a negative one searches backwards. */
function findFirst(
  returns: Parameter,
  result: (g: Emitter, list: Elements, index: Code<number>) => Value,
): ScalarOverload[] {
  const emit: Emit = (g, args, site) => {
    const list = elementsOf(g, args, site)
    const position = args.length === 3 && toNumber(g, args[1])
    const course = position
      ? { start: fromEitherEnd(g, position, list.length), step: js`Math.sign(${position})` }
      : FORWARD
    const index = find(g, list, (element) => isTrue(asLambda(args[args.length - 1]).apply([element])), course)
    return onlyWhen(g, site.returns, js`${index} >= 0`, () => result(g, list, index))
  }
  return [
    { args: [ARRAY, predicateOf(T)], returns, emit },
    { args: [ARRAY, BIGINT, predicateOf(T)], returns, emit },
  ]
}

function foundElement(g: Emitter, list: Elements, index: Code<number>): Value {
  const element = list.at(index)
  const message = 'find_first found a NULL, which cannot be told from finding nothing'
  if (element.isNull) g.when(element.isNull, () => g.throw(invalidArgument, g.bind(message)))
  return element
}

function prepareContainsSequence({ args: [type] }: CallSite) {
  const identify = identityOf(elementOf(type))
  return (array: Items, sequence: Items) => {
    const [all, wanted] = [array.map(identify), sequence.map(identify)]
    for (let start = 0; start + wanted.length <= all.length; start++) {
      if (wanted.every((identity, i) => identity === all[start + i])) return true
    }
    return false
  }
}

export const SEARCHES = [
  scalar('contains', 'Whether an array has an element.', {
    args: [COMPARABLE_ARRAY, COMPARABLE],
    returns: BOOLEAN,
    emit: emitContains,
  }),
  scalar('contains_sequence', 'Whether an array has all the elements of another, in a row.', {
    args: [COMPARABLE_ARRAY, COMPARABLE_ARRAY],
    returns: BOOLEAN,
    prepare: prepareContainsSequence,
  }),
  scalar(
    'array_position',
    'Where an element first occurs, or occurs for the nth time, from the end if negative; 0 if it does not.',
    { args: [COMPARABLE_ARRAY, COMPARABLE], returns: BIGINT, emit: emitPosition },
    { args: [COMPARABLE_ARRAY, COMPARABLE, BIGINT], returns: BIGINT, emit: emitNthPosition },
  ),
  scalar('array_remove', 'An array without the elements that equal a value.', {
    args: [COMPARABLE_ARRAY, COMPARABLE],
    returns: COMPARABLE_ARRAY,
    emit: emitRemove,
  }),
  scalar('find_first', 'The first element for which a predicate is true.', ...findFirst(T, foundElement)),
  scalar(
    'find_first_index',
    'The position of the first element for which a predicate is true.',
    ...findFirst(BIGINT, (g, _, index) => positionOf(g, index)),
  ),
]
