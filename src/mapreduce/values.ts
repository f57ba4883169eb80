import { Misfit } from './writables/writables.ts';

export interface ValueSource {
  /** Whether the key at hand has another value. */
  hasValue(): boolean;
  takeValue(): unknown;
}

/** One key's values, as `reduce` and `combine` get them. A second pass would find none, so it is an error. */
export class Values implements IterableIterator<unknown> {
  #source: ValueSource | undefined;

  constructor(source: ValueSource) {
    this.#source = source;
  }

  [Symbol.iterator](): this {
    if (!this.#source) throw new Misfit('the values can be read only once. To keep them, copy them with [...values].');
    return this;
  }

  // With one literal for both outcomes, V8 need not allocate it.
  next(): IteratorResult<unknown> {
    const source = this.#source;
    const done = source === undefined || !source.hasValue();
    if (done) this.#source = undefined;
    return { done, value: done ? undefined : source.takeValue() } as IteratorResult<unknown>;
  }

  /** Tells whether it may have had more. */
  close(): boolean {
    const wasOpen = this.#source !== undefined;
    this.#source = undefined;
    return wasOpen;
  }
}
