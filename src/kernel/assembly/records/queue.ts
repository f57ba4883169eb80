// Keeps cursors in the order of their records' keys, as a tournament: each run has a leaf, and each node holds the
// winner of the two below it. A leaf's way to the root is known beforehand, so its loads overlap and little is guessed.

import { setWord, wordAt } from '../base/cells';
import { allocate, release } from '../base/memory';
import { compareBytes } from '../base/search';
import { Cursor } from './cursors';

/** Stands in the leaf of a run that is not in the queue, and loses to all. */
const ABSENT = changetype<Cursor>(memory.data(offsetof<Cursor>(), 8));
ABSENT.distinctSet = usize.MAX_VALUE;

@unmanaged
export class Queue {
  /** The root is node 1, and the two below node n are 2n and 2n + 1. */
  nodes: usize = 0;
  leaves: usize = 1;

  constructor(runs: usize) {
    while (this.leaves < runs) this.leaves *= 2;
    this.nodes = allocate(this.leaves * 8);
    for (let node: usize = 1; node < this.leaves * 2; node++) setWord(this.nodes, node, changetype<usize>(ABSENT));
  }

  destroy(): void {
    for (let leaf = this.leaves; leaf < this.leaves * 2; leaf++) if (this.at(leaf) !== ABSENT) this.at(leaf).destroy();
    release(this.nodes);
    release(changetype<usize>(this));
  }

  // @inline
  isEmpty(): bool {
    return this.first() === ABSENT;
  }

  // @inline
  first(): Cursor {
    return this.at(1);
  }

  /** Adds a cursor, or restores the order after it has moved on. */
  // @inline
  place(cursor: Cursor): void {
    this.replay(cursor.run, cursor);
  }

  /** As `place`, for a cursor at a packed value. Those have no key to settle a tie, and ties are too common to guess. */
  // @inline
  placePacked(cursor: Cursor): void {
    this.replayAs(false, cursor.run, cursor);
  }

  // @inline
  remove(cursor: Cursor): void {
    this.replay(cursor.run, ABSENT);
  }

  // @inline
  private at(node: usize): Cursor {
    return changetype<Cursor>(wordAt(this.nodes, node));
  }

  private replay(run: usize, entrant: Cursor): void {
    this.replayAs(true, run, entrant);
  }

  // @inline
  private replayAs(hasKey: bool, run: usize, entrant: Cursor): void {
    const nodes = this.nodes;
    let winner = changetype<usize>(entrant);
    let set = entrant.distinctSet;
    let order = entrant.order;
    for (let node = this.leaves + run; node > 1; node >>>= 1) {
      setWord(nodes, node, winner);
      const rival = changetype<Cursor>(wordAt(nodes, node ^ 1));
      let loses = rival.order < order;
      if (rival.distinctSet !== set) loses = rival.distinctSet < set;
      else if (hasKey && rival.order === order) loses = comesBefore(rival, changetype<Cursor>(winner));
      winner = select(changetype<usize>(rival), winner, loses);
      order = select(rival.order, order, loses);
      set = min(rival.distinctSet, set);
    }
    setWord(nodes, 1, winner);
  }
}

// @inline
function comesBefore(one: Cursor, other: Cursor): bool {
  return compareBytes(one.key, one.keyBytes, other.key, other.keyBytes) < 0;
}
