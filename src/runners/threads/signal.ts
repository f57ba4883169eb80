/** A counter in shared memory, on which threads wait for one another without stopping their event loops. */
export class Signal {
  private readonly words: Int32Array;
  private readonly index: number;

  constructor(words: Int32Array, index: number) {
    this.words = words;
    this.index = index;
  }

  raise(): void {
    Atomics.add(this.words, this.index, 1);
    Atomics.notify(this.words, this.index);
  }

  /** Looks again each time that it is raised. */
  async until(holds: () => boolean): Promise<void> {
    for (;;) {
      const seen = Atomics.load(this.words, this.index);
      if (holds()) return;
      await Atomics.waitAsync(this.words, this.index, seen).value;
    }
  }
}
