// A program writes its lines in a few shapes: the same keys in much the same order, with other values. So the walk of a
// line is remembered as its steps, each the text before a value and where that value goes, and a line that repeats the
// texts needs only its values read. What may follow a value depends only on its path, so shapes that part meet again:
//
//   {"time":" ── ,"level":" ─┬──────────────── ,"status": ─┬─ }
//                            └─ ,"error":" ─── ,"status": ─┘

import { byteAt, QUOTE } from '../../base/ascii';
import { lengthOf, NULL, startOf } from '../../base/cells';
import { ByteList } from '../../base/memory';
import { bitsPast, hasText, sameBytes } from '../../base/search';
import { scanner } from '../scanner';

// What follows a step's text. A string's opening quote belongs to the text.
export const STRING = 0;
export const SCALAR = 1;
export const LINE_END = 2;
/** A step's text fits a vector, so a longer one takes several steps. */
export const MORE_TEXT = 3;
const MOST_TEXT: usize = 16;

/** Logs whose keys are data would make the graph grow without end. */
const MOST_SHAPE_BYTES: usize = 256 * 1024;
const MOST_BRANCHES = 32;

/** The text follows the step in memory. */
@unmanaged
export class Step {
  to: Place;
  /** Another step to try from the same place. */
  other: Step | null;
  /** How many lines have taken it. */
  uses: usize;
  length: usize;
  /** The bits of a vector that lie past the text. */
  past: u32;
  kind: i32;
  field: i32;
  /** Whether a string of it has been longer than a vector. */
  isLong: bool;
}

/** Where a line is between two steps. After a value, that is the value's path. Its name follows it in memory. */
@unmanaged
export class Place {
  /** The likeliest step. */
  first: Step | null;
  /** The paths that are one name longer, and the next that has the same parent. */
  firstChild: Place | null;
  sibling: Place | null;
  /** A key's length, or for an array's element the inverse of its position. */
  label: i32;
}

// @inline
export function textOf(step: Step): v128 {
  return v128.load(changetype<usize>(step), offsetof<Step>());
}

/** A value or a container of the line at hand. */
@unmanaged
class Member {
  /** A value's text. A container has NULL. */
  text: i64;
  name: usize;
  label: i32;
  /** The offset of its container in the list, or -1. */
  parent: i32;
  field: i32;
}

const members = new ByteList();
let container = -1;
let isLearnable = false;

export function beginShape(): void {
  members.length = 0;
  container = -1;
  isLearnable = scanner.shapes.used() < MOST_SHAPE_BYTES;
}

// @inline
function memberAt(offset: usize): Member {
  return changetype<Member>(members.start + offset);
}

/** `label` is as a place has it. */
export function noteMember(name: usize, label: i32, text: i64, field: i32): void {
  if (members.length > MOST_SHAPE_BYTES) isLearnable = false;
  if (!isLearnable) return;
  const member = changetype<Member>(members.append(offsetof<Member>()));
  member.text = text;
  member.name = name;
  member.label = label;
  member.parent = container;
  member.field = field;
}

export function enterContainer(name: usize, label: i32): void {
  noteMember(name, label, NULL, 0);
  container = <i32>(members.length - offsetof<Member>());
}

export function leaveContainer(): void {
  if (isLearnable) container = memberAt(container).parent;
}

/** For a line whose walk does more than steps can, such as keeping a whole object. */
export function forgetShape(): void {
  isLearnable = false;
}

/** Where other lines with this one's start must be looked at, its steps may not meet those of other shapes. */
export function learnShape(start: usize, end: usize, mayMeet: bool): void {
  if (!isLearnable) return;
  if (scanner.firstPlace === 0) scanner.firstPlace = changetype<usize>(newPlace(0, 0));
  let place: Place | null = changetype<Place>(scanner.firstPlace);
  let at = start;
  for (let offset: usize = 0; place && offset < members.length; offset += offsetof<Member>()) {
    const member = memberAt(offset);
    if (member.text === NULL) continue;
    const isString = byteAt(startOf(member.text)) === QUOTE;
    const textEnd = startOf(member.text) + <usize>isString;
    place = learnText(place, at, textEnd, isString ? STRING : SCALAR, member.field, mayMeet ? <i32>offset : -1);
    at = startOf(member.text) + lengthOf(member.text);
  }
  if (place) learnText(place, at, end, LINE_END, 0, -1);
}

/** Finds or adds the steps for a text, and gives the place after them; null where there is no room. */
function learnText(from: Place, text: usize, textEnd: usize, kind: i32, field: i32, member: i32): Place | null {
  let place: Place | null = from;
  let at = text;
  for (; place && textEnd - at > MOST_TEXT; at += MOST_TEXT) place = learnStep(place, at, MOST_TEXT, MORE_TEXT, 0, -1);
  return place ? learnStep(place, at, textEnd - at, kind, field, member) : null;
}

/** A new step leads to the path of a member, or with -1 to a place of its own. */
function learnStep(from: Place, text: usize, length: usize, kind: i32, field: i32, member: i32): Place | null {
  let last: Step | null = null;
  let branches = 0;
  let known: Step | null = from.first;
  while (known) {
    if (known.kind === kind && known.length === length && hasText(text, textOf(known), known.past)) return known.to;
    last = known;
    known = known.other;
    branches++;
  }
  if (branches === MOST_BRANCHES || scanner.shapes.used() > MOST_SHAPE_BYTES) return null;
  const step = changetype<Step>(scanner.shapes.take(offsetof<Step>() + MOST_TEXT));
  step.to = member < 0 ? newPlace(0, 0) : pathOf(member);
  step.other = null;
  step.uses = 0;
  step.length = length;
  step.past = bitsPast(length);
  step.kind = kind;
  step.field = field;
  step.isLong = false;
  v128.store(changetype<usize>(step), v128.load(text), offsetof<Step>());
  if (last) last.other = step;
  else from.first = step;
  return step.to;
}

function pathOf(offset: i32): Place {
  if (offset < 0) return changetype<Place>(scanner.firstPlace);
  const member = memberAt(offset);
  const parent = pathOf(member.parent);
  let child: Place | null = parent.firstChild;
  while (child) {
    const name = changetype<usize>(child) + offsetof<Place>();
    if (child.label === member.label && sameBytes(name, member.name, max(member.label, 0))) return child;
    child = child.sibling;
  }
  const added = newPlace(member.name, member.label);
  added.sibling = parent.firstChild;
  parent.firstChild = added;
  return added;
}

function newPlace(name: usize, label: i32): Place {
  const length = <usize>max(label, 0);
  const at = scanner.shapes.take(offsetof<Place>() + length);
  memory.fill(at, 0, offsetof<Place>());
  memory.copy(at + offsetof<Place>(), name, length);
  changetype<Place>(at).label = label;
  return changetype<Place>(at);
}
