// Turns a store into a run: its records in key order, each group followed by its members in order. A run is the one
// form in which partial results leave a thread, whether for another thread or for the disk.

import { bigEndian, cellAt, lengthOf, NULL, setCell, span, startOf, wordAt } from '../base/cells';
import { ByteList, copyBytes, LONGEST_TOUCH, PIECE, roundUpToWord, touchAll } from '../base/memory';
import { sortStore } from './sort';
import { cellsOf, HEADER_BYTES, keyBytesOf, MEMBER_FLAG, Store } from './store';

/** A member's one cell counts how often its value came. */
export const MEMBER_KEY_OFFSET: usize = HEADER_BYTES + 8;
const LOOKAHEAD: usize = 256;

const block = new ByteList();
let groups = changetype<Store>(0);
let members = changetype<Store>(0);
let nextGroup: usize = 0;
let nextMember: usize = 0;
let memberCount: usize = 0;

/** Sorts the stores. `memberStore` is 0 where there is none. */
export function beginRun(groupStore: Store, memberStore: Store): void {
  groups = groupStore;
  members = memberStore;
  nextGroup = nextMember = 0;
  memberCount = changetype<usize>(members) === 0 ? 0 : members.count();
  sortStore(groups);
  if (memberCount === 0) return;
  // Members name their group by its address; with its rank instead, they sort into the same order as the groups.
  for (let rank: usize = 0; rank < groups.count(); rank++) store<usize>(wordAt(groups.records.start, rank), rank);
  for (let first: usize = 0; first < memberCount; first += PIECE) rankOwners(first, min(first + PIECE, memberCount));
  sortStore(members);
}

function rankOwners(first: usize, end: usize): void {
  for (let index = first; index < end; index++) {
    const key = wordAt(members.records.start, index) + MEMBER_KEY_OFFSET;
    const owner = bigEndian(load<i64>(key));
    store<i64>(key, bigEndian(((<i64>load<usize>(<usize>(owner >>> 16))) << 16) | (owner & 0xffff)));
  }
}

/** Writes whole records until there are this many bytes, and gives their number: 0 at the end of the run. */
export function writeRunBlock(bytes: usize): usize {
  block.length = 0;
  while (block.length < bytes) {
    if (nextMember < memberCount && rankOfOwner(wordAt(members.records.start, nextMember)) < nextGroup) {
      writeMember(recordInTurn(members, nextMember++));
    } else if (nextGroup < groups.count()) {
      writeGroup(recordInTurn(groups, nextGroup++));
    } else {
      break;
    }
  }
  return block.length;
}

export function runBlock(): usize {
  return block.start;
}

/** The length of the key that starts the block, or -1 where a member does: a merge cannot start there. */
export function firstKeyBytes(): i32 {
  return load<usize>(block.start, 4) & MEMBER_FLAG ? -1 : <i32>keyBytesOf(block.start);
}

export function firstKey(): usize {
  return block.start + groups.layout.keyOffset;
}

// @inline
function rankOfOwner(member: usize): usize {
  return <usize>(bigEndian(load<i64>(member + MEMBER_KEY_OFFSET)) >>> 16);
}

/** Sorted records lie anywhere, so they are brought into the cache many at a time. */
// @inline
function recordInTurn(records: Store, rank: usize): usize {
  if (rank % LOOKAHEAD === 0) touchRecords(records, rank);
  return wordAt(records.records.start, rank);
}

/** A record's texts mostly lie right after it, so the mean size tells how far to reach. */
function touchRecords(records: Store, rank: usize): void {
  const count = min(LOOKAHEAD, records.count() - rank);
  const reach = min(records.arena.used() / records.count() + 16, LONGEST_TOUCH);
  for (let offset: usize = 0; offset < reach; offset += 128)
    touchAll(records.records.start + rank * 4, count, offset, min(offset + 64, reach));
}

/** A member's key becomes | set: u16, big-endian, in a word | value |, so that runs agree on it. */
// @inline
function writeMember(member: usize): void {
  const size = MEMBER_KEY_OFFSET + keyBytesOf(member);
  const at = block.append(size);
  copyBytes(at, member, size);
  store<usize>(at, size);
  store<usize>(at, keyBytesOf(member) | MEMBER_FLAG, 4);
  store<u64>(at + MEMBER_KEY_OFFSET, load<u64>(member + MEMBER_KEY_OFFSET) & 0xffff000000000000);
}

// @inline
function writeGroup(record: usize): void {
  const layout = groups.layout;
  const start = block.length;
  const size = layout.keyOffset + keyBytesOf(record);
  copyBytes(block.append(size), record, size);
  if (layout.hasText) writeTexts(record, start);
  store<usize>(block.start + start, block.length - start);
}

function writeTexts(record: usize, start: usize): void {
  const layout = groups.layout;
  for (let index: usize = 0; index < layout.cellCount; index++) {
    const cell = cellAt(cellsOf(record), index);
    if (!layout.holdsSpan(record, index) || cell === NULL) continue;
    const offset = block.length - start;
    copyBytes(block.append(roundUpToWord(lengthOf(cell))), startOf(cell), lengthOf(cell));
    setCell(cellsOf(block.start + start), index, span(offset, offset + lengthOf(cell)));
  }
}
