// Finds the words that are values although they do not look it, such as users' names: where shapes agree in all else, and
// enough different words take turns at one place. It sees each shape once, so neither order nor counts matter.

import { isFixed, keyOf, type Pattern, PatternSet, withAnyAt } from './pattern-set.ts';
import { VALUE } from './shape.ts';

/** How many different words make a place a value's: as a rule, and where they look like the program's own wording. */
const FEW_WORDS = 4;
const MANY_WORDS = 12;
/** The same for several places at once, where the fixed words do not far outnumber them. */
const VERY_MANY_WORDS = 32;
const MOST_PLACES = 8;
/** With this many fixed words around it, one sign is enough: a plain value at the place, or a word that leads to a name. */
const TELLING_CONTEXT = 3;

/** Words that tell one event from another. */
const WORDING = [
  // A verb, as in started or stopping.
  /\p{L}{3}(?:ed|ing)$/iu,
  // A key, or a name from the program's code.
  /=$|\p{Ll}\p{Lu}|\p{Lu}_/u,
  /^(?:trace|debug|info|warn|error|fatal|ok|success(?:ful(?:ly)?)?|fail(?:ure)?|true|false|start|stop|up|down|on|off)$/i,
  /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/,
];
const BEFORE_A_VERB = /(?:^| )(?:(?:failed|unable) to|cannot|not)$/i;
const BEFORE_A_NAME = /(?:^| )(?:for|by|of|from|as) user$/i;

const isWording = (word: string) => WORDING.some((form) => form.test(word));

function holdsValues(family: readonly Pattern[], places: readonly number[]): boolean {
  const model = family[0] as Pattern;
  const fixed = withAnyAt(model, places).filter(isFixed).length;
  const wordsAt = (place: number) => new Set(family.map((words) => words[place] as string));
  if (fixed === 0) return false;
  if (places.length > 1) {
    const needed = fixed >= places.length * 2 ? MANY_WORDS : VERY_MANY_WORDS;
    return places.every((place) => wordsAt(place).size >= needed);
  }
  const place = places[0] as number;
  const words = [...wordsAt(place)];
  const named = words.filter(isFixed);
  const before = keyOf(model.slice(0, place));
  const isHeading = place === 0 && fixed === 1;
  if (isHeading || named.filter(isWording).length * 2 > named.length || BEFORE_A_VERB.test(before))
    return words.length >= MANY_WORDS;
  const hasSign = named.length < words.length || BEFORE_A_NAME.test(before);
  return words.length >= FEW_WORDS || (hasSign && fixed >= TELLING_CONTEXT);
}

/** The patterns under which some of these shapes, all of one length, belong together. */
function* patternsAmong(shapes: readonly Pattern[]): Generator<string> {
  const allPlaces = [...(shapes[0] as Pattern).keys()];
  const counts = allPlaces.map(() => new Map<string, number>());
  const countAt = (words: Pattern, place: number) => counts[place]?.get(words[place] as string) ?? 0;
  for (const words of shapes)
    for (const [place, word] of words.entries()) counts[place]?.set(word, countAt(words, place) + 1);
  const ranked = shapes.map((words) => ({
    words,
    rarestFirst: allPlaces.toSorted((one, other) => countAt(words, one) - countAt(words, other)),
  }));

  function* leavingOpen(placesOf: (rarestFirst: readonly number[]) => readonly number[]): Generator<string> {
    const families = new Map<string, { places: readonly number[]; members: Pattern[] }>();
    for (const { words, rarestFirst } of ranked) {
      const places = placesOf(rarestFirst);
      const rarestKept = rarestFirst.find((place) => !places.includes(place));
      if (rarestKept === undefined || countAt(words, rarestKept) === 1) continue;
      families.getOrInsert(keyOf(withAnyAt(words, places)), { places, members: [] }).members.push(words);
    }
    for (const [key, { places, members }] of families)
      if (members.length > 1 && holdsValues(members, places)) yield key;
  }

  for (const place of allPlaces) if (counts[place]?.size !== 1) yield* leavingOpen(() => [place]);
  // Where several values have many words each, few shapes differ in just one. But such words are their shapes' rarest.
  for (let count = 2; count <= MOST_PLACES && shapes.length >= MANY_WORDS; count++)
    yield* leavingOpen((rarestFirst) => rarestFirst.slice(0, count));
}

/** Where one shape has `localhost:<*>` and another only `<*>`, the word is a part of the value. */
function* patternsOfLongerValues(shapes: ReadonlyMap<string, Pattern>): Generator<string> {
  for (const words of shapes.values()) {
    if (words.filter(isFixed).length <= TELLING_CONTEXT) continue;
    for (const [place, word] of words.entries()) {
      if (
        words[place + 1] === VALUE &&
        isFixed(word) &&
        !isWording(word) &&
        shapes.has(keyOf(words.toSpliced(place, 1)))
      )
        yield keyOf(withAnyAt(words, [place]));
    }
  }
}

/** Patterns merge in their turn, until nothing more does. */
export function findPatterns(shapes: readonly Pattern[]): PatternSet {
  const keys = new Set<string>();
  for (;;) {
    const found = new PatternSet(keys);
    const known = keys.size;
    const merged = new Map(shapes.map((words) => found.generalize(words)).map((words) => [keyOf(words), words]));
    for (const ofLength of Map.groupBy(merged.values(), ({ length }) => length).values())
      for (const key of patternsAmong(ofLength)) keys.add(key);
    for (const key of patternsOfLongerValues(merged)) keys.add(key);
    if (keys.size === known) return found;
  }
}
