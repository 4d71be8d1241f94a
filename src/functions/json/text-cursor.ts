/** Reads a small language, such as a path, with any spaces between its tokens. */
export class TextCursor {
  #rest: string
  #failure: Error | undefined

  constructor(
    text: string,
    private readonly error: (rest: string) => Error,
  ) {
    this.#rest = text.trimStart()
  }

  /** Takes a symbol, or what a pattern that starts with `^` matches, and gives its text. */
  accept(token: string | RegExp): string | undefined {
    const found = typeof token === 'string' ? token : token.exec(this.#rest)?.[0]
    if (found === undefined || !this.#rest.startsWith(found)) return undefined
    this.#rest = this.#rest.slice(found.length).trimStart()
    return found
  }

  expect(token: string | RegExp): string {
    return this.accept(token) ?? this.fail()
  }

  at(pattern: RegExp): boolean {
    return pattern.test(this.#rest)
  }

  /** What `parse` reads, and then the symbol. */
  before<Parsed>(symbol: string, parse: () => Parsed): Parsed {
    const parsed = parse()
    this.expect(symbol)
    return parsed
  }

  separated<Parsed>(symbol: string, parse: () => Parsed): Parsed[] {
    const all = [parse()]
    while (this.accept(symbol)) all.push(parse())
    return all
  }

  /** Undefined, with nothing taken, if the text is not what `parse` expects. */
  attempt<Parsed>(parse: () => Parsed): Parsed | undefined {
    const rest = this.#rest
    try {
      return parse()
    } catch (error) {
      if (error !== this.#failure) throw error
      this.#rest = rest
      return undefined
    }
  }

  expectEnd(): void {
    if (this.#rest !== '') this.fail()
  }

  fail(): never {
    throw (this.#failure = this.error(this.#rest))
  }
}
