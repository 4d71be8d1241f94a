import {
  asLambda,
  booleanValue,
  box,
  choose,
  FALSE,
  isFalse,
  isTrue,
  js,
  not,
  onlyWhen,
  TRUE,
  unboxNullable,
  unlessNull,
  ZERO,
  type Code,
  type Value,
} from '../../codegen/index.js'
import { BOOLEAN } from '../../types/index.js'
import { scalar, type Emit, type ScalarOverload } from '../declare.js'
import { anyVariable, arrayPattern, COMPARABLE, lambdaPattern, T, U, V, type Pattern } from '../overloads.js'
import { ARRAY, collect, elementOf, elementsOf, KEYS, MAP, VALUES } from './lists.js'

/** The functions that run a lambda over each element. Its body is emitted inside their loops. */

const STATE = anyVariable('S')
const R = anyVariable('R')

export const predicateOf = (...parameters: Pattern[]): Pattern => lambdaPattern(parameters, BOOLEAN)

const emitTransform: Emit = (g, args, site) => {
  const list = elementsOf(g, args, site)
  return collect(g, site.returns, list.length, (i, push) => push(box(g, asLambda(args[1]).apply([list.at(i)]))))
}

const emitFilter: Emit = (g, args, site) => {
  const list = elementsOf(g, args, site)
  return collect(g, site.returns, list.length, (i, push) =>
    g.when(isTrue(asLambda(args[1]).apply([list.at(i)])), () => push(list.boxedAt(i))),
  )
}

const emitZipWith: Emit = (g, args, site) => {
  const lists = [0, 1].map((position) => elementsOf(g, args, site, position))
  const pairAt = (i: Code<number>) =>
    lists.map((list, side) => onlyWhen(g, elementOf(site.args[side]), js`${i} < ${list.length}`, () => list.at(i)))
  const length = js`Math.max(${lists[0].length}, ${lists[1].length})`
  return collect(g, site.returns, length, (i, push) => push(box(g, asLambda(args[2]).apply(pairAt(i)))))
}

const emitReduce: Emit = (g, [array, initial, step, finish], site) =>
  unlessNull(g, site.returns, [array], (present) => {
    const list = elementsOf(g, present, site)
    // Boxed, since a step may change the state's lane, or overwrite the buffer that its text lies in.
    const state = g.variable(box(g, initial))
    const current = () => unboxNullable(g, site.args[1], state)
    g.forRange(ZERO, list.length, (i) => g.set(state, box(g, asLambda(step).apply([current(), list.at(i)]))))
    return asLambda(finish).apply([current()])
  })

/** The first element whose verdict `decides` gives the `answer`. With none it is the opposite, or NULL if one was. */
interface Quantifier {
  readonly decides: (verdict: Value) => Code<boolean>
  readonly answer: Code<boolean>
}

const ANY: Quantifier = { decides: isTrue, answer: TRUE }
const ALL: Quantifier = { decides: isFalse, answer: FALSE }
const NONE: Quantifier = { decides: isTrue, answer: FALSE }

function emitMatch({ decides, answer }: Quantifier, part = 0): Emit {
  return (g, args, site) => {
    const list = elementsOf(g, args, site)
    const sawNull = g.variable(FALSE)
    return choose(g, BOOLEAN, (give) =>
      g.block((exit) => {
        g.forRange(ZERO, list.length, (i) => {
          const verdict = asLambda(args[1]).apply([list.at(i, part)])
          if (verdict.isNull) g.when(verdict.isNull, () => g.set(sawNull, TRUE))
          g.when(decides(verdict), () => {
            give(booleanValue(answer))
            exit()
          })
        })
        give({ ...booleanValue(not(answer)), isNull: sawNull })
      }),
    )
  }
}

const elementsMatch = (quantifier: Quantifier): ScalarOverload => ({
  args: [ARRAY, predicateOf(T)],
  returns: BOOLEAN,
  emit: emitMatch(quantifier),
})

const entriesMatch = (quantifier: Quantifier, part: number): ScalarOverload => ({
  args: [MAP, predicateOf(part === KEYS ? COMPARABLE : V)],
  returns: BOOLEAN,
  emit: emitMatch(quantifier, part),
})

export const LAMBDAS = [
  scalar('transform', 'The results of a function for each element.', {
    args: [ARRAY, lambdaPattern([T], U)],
    returns: arrayPattern(U),
    emit: emitTransform,
  }),
  scalar('filter', 'The elements for which a predicate is true.', {
    args: [ARRAY, predicateOf(T)],
    returns: ARRAY,
    emit: emitFilter,
  }),
  scalar('zip_with', 'The results of a function for each pair of elements; the shorter array is padded with NULLs.', {
    args: [ARRAY, arrayPattern(U), lambdaPattern([T, U], R)],
    returns: arrayPattern(R),
    emit: emitZipWith,
  }),
  scalar('reduce', 'Folds the elements into a state with one function, and makes the result of it with another.', {
    args: [ARRAY, STATE, lambdaPattern([STATE, T], STATE), lambdaPattern([STATE], R)],
    returns: R,
    acceptsNulls: true,
    emit: emitReduce,
  }),
  scalar('any_match', 'Whether a predicate is true for any element.', elementsMatch(ANY)),
  scalar('all_match', 'Whether a predicate is true for every element.', elementsMatch(ALL)),
  scalar('none_match', 'Whether a predicate is false for every element.', elementsMatch(NONE)),
  scalar('any_keys_match', 'Whether a predicate is true for any key.', entriesMatch(ANY, KEYS)),
  scalar('all_keys_match', 'Whether a predicate is true for every key.', entriesMatch(ALL, KEYS)),
  scalar('no_keys_match', 'Whether a predicate is false for every key.', entriesMatch(NONE, KEYS)),
  scalar('any_values_match', 'Whether a predicate is true for any value.', entriesMatch(ANY, VALUES)),
  scalar('no_values_match', 'Whether a predicate is false for every value.', entriesMatch(NONE, VALUES)),
]
