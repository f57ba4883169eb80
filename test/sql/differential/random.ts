/** A small seeded generator, so that a failing query can be made again from its seed. */
export class Random {
  private state: number;

  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  below(bound) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor(((Math.imul(this.state ^ (this.state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32) * bound);
  }

  between(least, most) {
    return least + this.below(most - least + 1);
  }

  chance(share) {
    return this.below(1000) < share * 1000;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  several(least, most, make) {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }
}
