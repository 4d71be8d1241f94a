import { booleanValue, js, type Code } from '../../codegen/index.js'
import { BOOLEAN, VARCHAR } from '../../types/index.js'
import { emitPadded } from '../casts/text.js'
import { boxArguments, hidden, rememberLast, type Emit } from '../declare.js'
import { LikePattern } from './like-pattern.js'
import { ANY_CHAR } from '../overloads.js'

const emit: Emit = (g, args, site) => {
  const { bytes, start, end } = emitPadded(g, args[0], site.args[0])
  const [, ...texts] = boxArguments(g, args, site) as [unknown, Code<string>, Code<string>]
  const compile = rememberLast((pattern: string, escape?: string) => new LikePattern(pattern, escape))
  return booleanValue(g.constant(js`${g.call(compile, ...texts)}.matches(${bytes}, ${start}, ${end})`))
}

/** `like(value, pattern)` and `like(value, pattern, escape)`. */
export const LIKE = hidden(
  'like',
  ...[VARCHAR, ANY_CHAR].flatMap((value) => [
    { args: [value, VARCHAR], returns: BOOLEAN, emit },
    { args: [value, VARCHAR, VARCHAR], returns: BOOLEAN, emit },
  ]),
)
