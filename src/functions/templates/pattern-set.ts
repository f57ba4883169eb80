import { VALUE } from './shape.ts';

/** A shape's words, of which some may be `ANY`. */
export type Pattern = readonly string[];

/** Stands for any one word. */
export const ANY = '*';

export const isFixed = (word: string) => word !== ANY && word !== VALUE;

export const keyOf = (pattern: Pattern) => pattern.join(' ');

export function withAnyAt(words: Pattern, places: readonly number[]): Pattern {
  const pattern = [...words];
  for (const place of places) pattern[place] = ANY;
  return pattern;
}

export class PatternSet {
  private readonly keys: ReadonlySet<string>;
  /** By the number of words: the different places at which patterns have `ANY`, with the most places first. */
  private readonly openPlaces: ReadonlyMap<number, readonly (readonly number[])[]>;

  constructor(keys: Iterable<string>) {
    this.keys = new Set(keys);
    const outlines = new Set(
      this.keys.values().map((key) => key.replace(/[^ ]+/g, (word) => (word === ANY ? ANY : '_'))),
    );
    const byLength = new Map<number, number[][]>();
    for (const outline of [...outlines].sort()) {
      const words = outline.split(' ');
      const places = words.flatMap((word, place) => (word === ANY ? place : []));
      if (places.length > 0) byLength.getOrInsert(words.length, []).push(places);
    }
    for (const lists of byLength.values()) lists.sort((one, other) => other.length - one.length);
    this.openPlaces = byLength;
  }

  /** The most general pattern that the words fit, or else the words themselves. */
  generalize(words: Pattern): Pattern {
    for (const places of this.openPlaces.get(words.length) ?? []) {
      const pattern = withAnyAt(words, places);
      if (this.keys.has(keyOf(pattern))) return pattern;
    }
    return words;
  }
}
