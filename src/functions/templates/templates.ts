// From the masked texts of a log to its templates, and from a masked text to its own among them.

import type { Templates } from '../../plan/settings.ts';
import { findPatterns } from './find-patterns.ts';
import { ANY, isFixed, keyOf, type Pattern, PatternSet } from './pattern-set.ts';
import { type Shape, shapeOf, VALUE } from './shape.ts';

interface Member {
  readonly shape: Shape;
  readonly pattern: Pattern;
}

const PIECE = /<\*>|[\p{L}\p{M}_]+(?:[./+$-][\p{L}\p{M}_]+)*|./gsu;
const VALUES_IN_A_ROW = /<\*>(?: ?<\*>)+/g;

/** A value beside a word that has turned out to be one makes no second value. */
function wordingOf({ pattern }: Member): string {
  return keyOf(pattern.map((word) => (isFixed(word) ? word : VALUE))).replace(VALUES_IN_A_ROW, VALUE);
}

/** What stands before each fixed word, and after the last. */
function gapsOf({ shape: { text, spans }, pattern }: Member): string[] {
  const gaps: string[] = [];
  let [gap, end] = ['', 0];
  for (const [place, span] of spans.entries()) {
    gap += text.slice(end, span[0]);
    end = span[1];
    if (isFixed(pattern[place] as string)) {
      gaps.push(gap);
      gap = '';
    } else {
      gap += VALUE;
    }
  }
  return [...gaps, gap + text.slice(end)];
}

function commonStart([first = [], ...others]: readonly (readonly string[])[]): readonly string[] {
  const differing = first.findIndex((piece, index) => others.some((pieces) => pieces[index] !== piece));
  return differing < 0 ? first : first.slice(0, differing);
}

/** Keeps what all have at their start and their end, such as brackets. */
function commonGap(gaps: readonly string[]): string {
  const distinct = [...new Set(gaps)];
  if (distinct.length === 1 || !distinct.some((gap) => /<\*>|[\p{L}_]/u.test(gap))) return distinct[0] as string;
  const pieces = distinct.map((gap) => gap.match(PIECE) ?? []);
  const end = commonStart(pieces.map((own) => own.toReversed())).toReversed();
  return [...commonStart(pieces), VALUE, ...end].join('').replace(VALUES_IN_A_ROW, VALUE);
}

function templateOf(members: readonly Member[]): string {
  const gaps = members.map(gapsOf);
  const words = [...(members[0] as Member).pattern.filter(isFixed), ''];
  return words.map((word, index) => commonGap(gaps.map((own) => own[index] as string)) + word).join('');
}

/** Of texts that differ only in punctuation, the first lends its own to the template. */
export function learnTemplates(masked: readonly string[]): Templates {
  const shapes = masked.map(shapeOf);
  const patterns = findPatterns(shapes.map(({ words }) => words));
  const all = shapes.map((shape) => ({ shape, pattern: patterns.generalize(shape.words) }));
  const templates = new Map<string, string>();
  for (const members of Map.groupBy(all, wordingOf).values()) {
    const template = templateOf(members);
    for (const { shape, pattern } of members)
      if (shape.text !== template || pattern.includes(ANY)) templates.set(keyOf(pattern), template);
  }
  return templates;
}

/** A text that fits no learned template is its own. */
export function templateFinder(templates: Templates): (masked: string) => string {
  const patterns = new PatternSet(templates.keys());
  return (masked) => {
    const { text, words } = shapeOf(masked);
    return templates.get(keyOf(patterns.generalize(words))) ?? text;
  };
}
