import { Code, FALSE, TRUE } from './code.js'
import { compile } from './compile.js'
import { withTimeLimit } from './time-limit.js'

type CodesOf<Args extends readonly unknown[]> = { readonly [I in keyof Args]: Code<Args[I]> }

/** Statements in order. A block that is kept can be added to later, with `Emitter.within`. */
export class Block {
  readonly items: (string | Block)[] = []
  remembered: Map<unknown, unknown> | undefined

  constructor(readonly parent?: Block) {}

  print(lines: string[], indent: string): void {
    for (const item of this.items) {
      if (item instanceof Block) {
        item.print(lines, indent)
        continue
      }
      if (item.startsWith('}')) indent = indent.slice(2)
      lines.push(indent + item)
      if (item.endsWith('{')) indent += '  '
    }
  }
}

/** Writes one function over a range of rows. Values reach it as bindings, so its source depends only on shapes. */
export class Emitter {
  readonly #prologue: string[] = []
  readonly #bindings: unknown[] = []
  readonly #bound = new Map<unknown, Code>()
  readonly #preparations: (() => void)[] = []
  #block = new Block()
  #names = 0
  /** Set by whoever emits a call that may never return. */
  mayRunAway = false

  /** `timeZone` is the session's, for what depends on it. */
  private constructor(readonly timeZone: string) {}

  static generate<Result>(
    timeZone: string,
    body: (g: Emitter, from: Code<number>, to: Code<number>) => Code<Result>,
  ): (from: number, to: number) => Result {
    const g = new Emitter(timeZone)
    g.return(body(g, new Code('from'), new Code('to')))
    const lines = [...g.#prologue]
    g.#block.print(lines, '')
    const run = compile<Result>(lines.join('\n'))
    return (from, to) => {
      for (const prepare of g.#preparations) prepare()
      return g.mayRunAway ? withTimeLimit(() => run(g.#bindings, from, to)) : run(g.#bindings, from, to)
    }
  }

  /** Hands a value to the loop. */
  bind<T>(value: T): Code<T> {
    if (typeof value !== 'object' && typeof value !== 'function') return this.#binding(value)
    if (!this.#bound.has(value)) this.#bound.set(value, this.#binding(value))
    return this.#bound.get(value) as Code<T>
  }

  /** Hands the loop what `get` returns each time the loop starts. It must keep the class that it has now. */
  read<T>(get: () => T): Code<T> {
    const slot = this.#bindings.length
    this.beforeEachRun(() => (this.#bindings[slot] = get()))
    return this.#binding(get())
  }

  /** Runs ordinary code each time the loop starts, ahead of any `read` that is emitted later. */
  beforeEachRun(prepare: () => void): void {
    this.#preparations.push(prepare)
  }

  /** `read` for a number that always fits in 32 bits, which V8 then keeps in a register. */
  readInt(get: () => number): Code<number> {
    return this.hoist(new Code(`${this.read(get).text} | 0`))
  }

  /** Computes an expression of bindings once, before the loop. */
  hoist<T>(value: Code<T>): Code<T> {
    const name = this.#name('h')
    this.#prologue.push(`const ${name} = ${value.text};`)
    return new Code(name)
  }

  // A binding is named for its class or function, so that V8 specializes a separate function for each.
  #binding<T>(value: T): Code<T> {
    const kind = typeof value === 'function' ? value.name : (value?.constructor?.name ?? '')
    const name = this.#name(`_${kind.replace(/\W/g, '')}_`)
    this.#prologue.push(`const ${name} = k[${this.#bindings.push(value) - 1}];`)
    return new Code(name)
  }

  #name(prefix: string): string {
    return prefix + this.#names++
  }

  /** A call of ordinary TypeScript, as an expression: it runs wherever it is used. V8 inlines small functions. */
  call<Args extends unknown[], Result>(fn: (...args: Args) => Result, ...args: CodesOf<Args>): Code<Result> {
    return new Code(`${this.bind(fn).text}(${args.map((arg) => arg.text).join(', ')})`)
  }

  /** Evaluates an expression here, once. */
  constant<T>(value: Code<T>): Code<T> {
    if (value === TRUE || value === FALSE) return value
    const name = this.#name('c')
    this.#block.items.push(`const ${name} = ${value.text};`)
    return new Code(name)
  }

  variable<T>(initial: Code<T>): Code<T> {
    const name = this.#name('v')
    this.#block.items.push(`let ${name} = ${initial.text};`)
    return new Code(name)
  }

  set<T>(target: Code<T>, value: Code<T>): void {
    this.#block.items.push(`${target.text} = ${value.text};`)
  }

  /** Evaluates an expression for its effect. */
  run(effect: Code): void {
    this.#block.items.push(`${effect.text};`)
  }

  return(value: Code): void {
    this.#block.items.push(`return ${value.text};`)
  }

  throw<Args extends unknown[]>(makeError: (...args: Args) => Error, ...args: CodesOf<Args>): void {
    this.#block.items.push(`throw ${this.call(makeError, ...args).text};`)
  }

  when(condition: Code<boolean>, then: () => void, otherwise?: () => void): void {
    if (condition === TRUE) return then()
    this.#nest(`if (${condition.text}) {`, then)
    if (otherwise) this.#nest('else {', otherwise)
  }

  /** Runs `body` until it calls `exit`, which emits a jump out of the loop. */
  loop(body: (exit: () => void) => void): void {
    this.#labelled('for (;;) {', body)
  }

  /** Runs `body` once. It may call `exit`, which emits a jump past its end. */
  block(body: (exit: () => void) => void): void {
    this.#labelled('{', body)
  }

  forRange(from: Code<number>, to: Code<number>, body: (index: Code<number>) => void): void {
    const i = this.#name('i')
    this.#nest(`for (let ${i} = ${from.text} | 0, end${i} = ${to.text} | 0; ${i} < end${i}; ${i}++) {`, () =>
      body(new Code(i)),
    )
  }

  closure<Arg, Result>(
    arity: number,
    body: (args: readonly Code<Arg>[]) => Code<Result>,
  ): Code<(...args: Arg[]) => Result> {
    const name = this.#name('f')
    const args = Array.from({ length: arity }, () => this.#name('a'))
    this.#nest(`function ${name}(${args.join(', ')}) {`, () => this.return(body(args.map((arg) => new Code(arg)))))
    return new Code(name)
  }

  attempt(body: () => void, recover: (error: Code) => void): void {
    const error = this.#name('e')
    this.#nest('try {', body)
    this.#nest(`catch (${error}) {`, () => recover(new Code(error)))
  }

  #labelled(opening: string, body: (exit: () => void) => void): void {
    const label = this.#name('L')
    this.#nest(`${label}: ${opening}`, () => body(() => void this.#block.items.push(`break ${label};`)))
  }

  #nest(opening: string, body: () => void): void {
    const inner = new Block(this.#block)
    this.#block.items.push(opening, inner, '}')
    this.within(inner, body)
  }

  /** Keeps this place for statements that are not known yet. */
  mark(): Block {
    const place = new Block(this.#block)
    this.#block.items.push(place)
    return place
  }

  within<T>(place: Block, body: () => T): T {
    const outer = this.#block
    this.#block = place
    const result = body()
    this.#block = outer
    return result
  }

  /** Emits `make` unless it has been emitted for this key in a block that is still open. */
  remember<T>(key: unknown, make: () => T): T {
    for (let block: Block | undefined = this.#block; block; block = block.parent) {
      if (block.remembered?.has(key)) return block.remembered.get(key) as T
    }
    const made = make()
    ;(this.#block.remembered ??= new Map()).set(key, made)
    return made
  }
}
