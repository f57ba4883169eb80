// Turns a block's symbols into text.
//
// Each symbol's place depends on the one before, so one decoder leaves much of a core idle. A second one, the scout, runs
// in the same loop, from a bit further on that is chosen blindly, and lists tokens. Huffman codes soon fall into step by
// themselves: once the first decoder comes to the start of a listed token, all from there on are right, and are copied.
//
//   first decoder   |──────────────────►|
//   scout                        |······┴───────────►|

import { LONGEST_MATCH } from './huffman';
import { bitsAt, inputEnd, moveTo, position } from './input';
import { GO_ON, TEXT_IS_FULL } from './outcomes';
import {
  bitsOfDistance,
  bitsOfStep,
  distanceAt,
  distanceOf,
  fitIdleDistance,
  SPENT_BITS,
  STEPS,
  stepAt,
} from './tables';
import { historyStart, setTextEnd, textEnd, textStop } from './text';
import {
  copyMatch,
  copyToken,
  DISTANCE,
  finishToken,
  LENGTH,
  LITERAL_COUNT,
  LITERALS,
  TOKEN_BYTES,
  WORD_BYTES,
} from './tokens';

/** How far ahead the scout starts. A longer lead wastes more at the end of each block. */
const LEAD_BITS: usize = 16384;
/** By then it has nearly always fallen into step. */
const SETTLING_BITS: usize = 512;
/** More than any token takes. */
const MOST_TOKEN_BITS: usize = 64;
const MOST_TOKEN_TEXT: usize = 2 + LONGEST_MATCH;

/** Places in the list count bytes. */
const LIST_BYTES: usize = 2048 * TOKEN_BYTES;
/** A scout that has stopped goes on into the second half, where nothing is read. */
const LIST = memory.data(<i32>LIST_BYTES * 2, 64);
/** For each listed token, its position less SPENT_BITS. */
const STARTS = memory.data(<i32>LIST_BYTES * 2, 64);
/** The first decoder's token, where it is unusual. */
const OWN_TOKEN = memory.data(<i32>TOKEN_BYTES, 8);

let listed: usize = 0;
let scoutPosition: usize = 0;

/**
 * Takes steps with both decoders until either has an unusual one, and tells whether the first has. Whether a match comes
 * is too random to branch on, so every step looks up a distance and copies. The next bits are loaded meanwhile.
 */
function takeUsualSteps(limit: usize, mostSteps: usize): bool {
  fitIdleDistance(<u32>(textEnd - historyStart));
  const listLimit = listed + mostSteps * TOKEN_BYTES;
  const earliest = <isize>historyStart;
  let end = textEnd;
  let at = position - SPENT_BITS;
  let bits = <u32>bitsAt(at);
  let scoutAt = scoutPosition - SPENT_BITS;
  let scoutBits = <u32>bitsAt(scoutAt);
  let token = listed;
  let isUnusual = false;
  do {
    const step = stepAt(bits);
    const entry = distanceAt(bits >> bitsOfStep(step), step);
    at += bitsOfStep(step);
    const later = bitsAt(at);
    const distance = distanceOf(entry, <u32>later);
    bits = <u32>(later >> bitsOfDistance(entry));
    at += bitsOfDistance(entry);
    const to = end + load<u8>(step, STEPS + LITERAL_COUNT);
    if (distance < WORD_BYTES || <isize>(to - distance) < earliest) {
      store<u64>(OWN_TOKEN, load<u64>(step, STEPS));
      store<u16>(OWN_TOKEN, distance, DISTANCE);
      isUnusual = true;
      break;
    }
    store<u16>(end, load<u16>(step, STEPS + LITERALS));
    const length = <u32>load<u16>(step, STEPS + LENGTH);
    copyMatch(to, to - distance, length);
    end = to + length;

    store<usize>(token, scoutAt, STARTS);
    const scoutStep = stepAt(scoutBits);
    const scoutEntry = distanceAt(scoutBits >> bitsOfStep(scoutStep), scoutStep);
    scoutAt += bitsOfStep(scoutStep);
    const scoutLater = bitsAt(scoutAt);
    const scoutDistance = distanceOf(scoutEntry, <u32>scoutLater);
    scoutBits = <u32>(scoutLater >> bitsOfDistance(scoutEntry));
    scoutAt += bitsOfDistance(scoutEntry);
    store<u64>(token, load<u64>(scoutStep, STEPS), LIST);
    store<u16>(token, scoutDistance, LIST + DISTANCE);
    token += TOKEN_BYTES;
    if (scoutDistance === 0) break;
  } while (at < limit && token < listLimit);
  setTextEnd(end);
  moveTo(at + SPENT_BITS);
  scoutPosition = scoutAt + SPENT_BITS;
  listed = token;
  return isUnusual;
}

// @inline
function startOf(token: usize): usize {
  return load<usize>(token, STARTS) + SPENT_BITS;
}

// @inline
function takeOwnToken(): i32 {
  const outcome = finishToken(OWN_TOKEN);
  return outcome === GO_ON ? copyToken(OWN_TOKEN) : outcome;
}

// @inline
function takeOneSymbol(): i32 {
  if (textEnd >= textStop) return TEXT_IS_FULL;
  store<u64>(OWN_TOKEN, 0);
  return takeOwnToken();
}

/** Tells whether the scout can go on. If not, the token is dropped. */
function finishListedToken(): bool {
  const own = position;
  const last = listed - TOKEN_BYTES;
  moveTo(scoutPosition);
  const isSound = finishToken(LIST + last) === GO_ON;
  scoutPosition = isSound ? position : startOf(last);
  if (!isSound) listed = last;
  moveTo(own);
  return isSound;
}

/** How many steps from this bit are sure to stay within the input and the text. */
// @inline
function safeSteps(bit: usize): usize {
  return min((inputEnd - bit) / MOST_TOKEN_BITS, (textStop - textEnd) / MOST_TOKEN_TEXT + 1);
}

/** The scout retraces the first decoder's steps, which spares a second loop. Its list stays as it is. */
function takeStepsAlone(limit: usize): i32 {
  const mostSteps = min(safeSteps(position), LIST_BYTES / TOKEN_BYTES);
  if (mostSteps === 0) return takeOneSymbol();
  const keptTokens = listed;
  const keptPosition = scoutPosition;
  scoutPosition = position;
  const isUnusual = takeUsualSteps(limit, mostSteps);
  listed = keptTokens;
  scoutPosition = keptPosition;
  return isUnusual ? takeOwnToken() : GO_ON;
}

/** Takes the first decoder to where the scout began, and a little further. */
function catchUp(): i32 {
  const limit = scoutPosition + SETTLING_BITS;
  let isScouting = true;
  let outcome = GO_ON;
  while (outcome === GO_ON && position < limit) {
    if (textEnd >= textStop) return TEXT_IS_FULL;
    const mostSteps = min(safeSteps(max(position, scoutPosition)), (LIST_BYTES - listed) / TOKEN_BYTES);
    if (!isScouting || mostSteps === 0) outcome = takeStepsAlone(limit);
    else if (takeUsualSteps(limit, mostSteps)) outcome = takeOwnToken();
    else isScouting = finishListedToken();
  }
  return outcome;
}

/** Gives the first token that is unusual, or has no room. */
function copyUsualTokens(first: usize): usize {
  const earliest = <isize>historyStart;
  const stop = textStop;
  let end = textEnd;
  let token = first;
  for (; end < stop; token += TOKEN_BYTES) {
    const to = end + load<u8>(token, LIST + LITERAL_COUNT);
    const distance = <u32>load<u16>(token, LIST + DISTANCE);
    if (distance < WORD_BYTES || <isize>(to - distance) < earliest) break;
    store<u16>(end, load<u16>(token, LIST + LITERALS));
    const length = <u32>load<u16>(token, LIST + LENGTH);
    copyMatch(to, to - distance, length);
    end = to + length;
  }
  setTextEnd(end);
  return token;
}

function copyList(first: usize): i32 {
  // An unfinished token ends the list.
  store<u64>(listed, 0, LIST);
  let token = copyUsualTokens(first);
  for (; token < listed && textEnd < textStop; token = copyUsualTokens(token + TOKEN_BYTES)) {
    const outcome = copyToken(LIST + token);
    if (outcome !== GO_ON) return outcome;
  }
  moveTo(token < listed ? startOf(token) : scoutPosition);
  return GO_ON;
}

/** Goes on symbol by symbol until a listed token starts at the position. With codes of one length, none may. */
function meetScout(): i32 {
  const limit = position + SETTLING_BITS;
  let outcome = GO_ON;
  for (let token: usize = 0; token < listed && position < limit && outcome === GO_ON; ) {
    if (startOf(token) === position) return copyList(token);
    if (startOf(token) < position) token += TOKEN_BYTES;
    else outcome = takeOneSymbol();
  }
  return outcome;
}

/** Needs no table. Gives GO_ON if the block goes on once the text has reached `limit`. */
export function takeSymbolsSingly(limit: usize): i32 {
  let outcome = GO_ON;
  while (outcome === GO_ON && textEnd < limit) outcome = takeOneSymbol();
  return outcome;
}

/** Goes on until the block, the input or the room for text ends. */
export function takeSymbols(likelyBytes: usize): i32 {
  // A log takes about a bit for each byte, so in a short block this is the middle.
  const lead = min(LEAD_BITS, likelyBytes / 2);
  let outcome = GO_ON;
  while (outcome === GO_ON) {
    listed = 0;
    scoutPosition = position + min(lead, (inputEnd - position) / 2);
    outcome = catchUp();
    if (outcome === GO_ON) outcome = meetScout();
  }
  return outcome;
}
