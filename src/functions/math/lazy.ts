import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)

/** A CommonJS library that few queries need, which each thread loads when it first does. */
export function lazily<Library>(name: string): () => Library {
  let library: Library | undefined
  return () => (library ??= require(name) as Library)
}
