import { debuglog } from 'node:util'

type Loop<Result> = (bindings: readonly unknown[], from: number, to: number) => Result

/** `NODE_DEBUG=lakewire-code` prints each new loop. */
const dump = debuglog('lakewire-code')

const MAX_CACHED_CHARACTERS = 8_000_000

/** By source, least recently used first. A loop that is used again keeps the machine code that V8 made for it. */
const cache = new Map<string, Loop<unknown>>()
let cachedCharacters = 0

export function compile<Result>(source: string): Loop<Result> {
  let loop = cache.get(source)
  if (loop) cache.delete(source)
  else {
    dump('%s', source)
    // eslint-disable-next-line no-new-func -- the one place where source becomes a function
    loop = new Function('k', 'from', 'to', `'use strict'\n${source}`) as Loop<unknown>
    cachedCharacters += source.length
  }
  cache.set(source, loop)
  for (const oldest of cache.keys()) {
    if (cachedCharacters <= MAX_CACHED_CHARACTERS) break
    cache.delete(oldest)
    cachedCharacters -= oldest.length
  }
  return loop as Loop<Result>
}
