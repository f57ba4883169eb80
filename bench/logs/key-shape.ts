import type { Random } from './random.ts';
import { distinct, WORDS } from './values.ts';

/** The shape of the keys that a log's questions group by. An engine may be fast on one shape and slow on another. */
export interface KeyShape {
  readonly count: number;
  /** The most words that lengthen a key. Each has at least a third as many. */
  readonly words: number;
  /** The exponent of Zipf's law: at 1 a few keys take most lines, and at 0 all are alike. */
  readonly skew: number;
}

/** An ending such as `-green-kettle`. */
export function keyEnding(random: Random, { words }: KeyShape): string {
  const length = words && words - random.below((words * 2) / 3);
  return Array.from({ length }, () => `-${random.any(WORDS)}`).join('');
}

/** The keys, each of which starts with a `stem`. */
export function shapedKeys(random: Random, shape: KeyShape, stem: () => string): string[] {
  return distinct(shape.count, () => stem() + keyEnding(random, shape));
}
