/** Seeded choices. */
export class Dice {
  #state: number

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x2c1b3c6d)
  }

  below(bound: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0
    const mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b)
    return Math.floor(((Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32) * bound)
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]
  }

  /** From `least` to `most` things. */
  some<T>(least: number, most: number, make: (i: number) => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, i) => make(i))
  }
}
