/** A seeded source of random draws (mulberry32), so that one seed always gives the same logs. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed | 0;
  }

  fraction(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(share: number): boolean {
    return this.fraction() < share;
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  /** A whole number from `low` up to `high`, equally likely in every order of magnitude. */
  magnitude(low: number, high: number): number {
    return Math.floor(low * Math.exp(this.fraction() * Math.log(high / low)));
  }

  /** An item by Zipf's law, with the exponent `skew`: the first is the most common. */
  popular<Item>(items: readonly Item[], skew = 1): Item {
    const [end, power] = [items.length + 1, 1 - skew];
    const rank = power === 0 ? this.magnitude(1, end) : (1 + this.fraction() * (end ** power - 1)) ** (1 / power);
    return items[Math.floor(rank) - 1] as Item;
  }

  any<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** A few items are very common, yet nearly all turn up in a large log. */
  longTailed<Item>(items: readonly Item[]): Item {
    return this.chance(0.5) ? this.popular(items) : this.any(items);
  }
}
