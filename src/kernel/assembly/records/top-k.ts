// The kernel's part in dropping groups that cannot be among the largest; exec/top-k.ts has the reasoning.
// Groups are partitioned by the hash that their keys lead with.

import { cellAt, NULL, setWord, wordAt } from '../base/cells';
import { PIECE, scratch } from '../base/memory';
import { TOP_K_PARTITIONS } from '../codes';
import { cellsOf } from './record';
import { Store } from './store';

// @inline
function partitionOf(groups: Store, record: usize): usize {
  return load<usize>(record + groups.layout.keyOffset) & <usize>(TOP_K_PARTITIONS - 1);
}

/** The largest value of a cell in each partition, as floats. NULL counts as 0, and a negative value as infinite. */
export function partitionMaxima(groups: Store, cell: usize): usize {
  const largest = scratch(TOP_K_PARTITIONS * 8);
  memory.fill(largest, 0, TOP_K_PARTITIONS * 8);
  for (let first: usize = 0; first < groups.count(); first += PIECE)
    raiseMaxima(groups, cell, largest, first, min(first + PIECE, groups.count()));
  return largest;
}

function raiseMaxima(groups: Store, cell: usize, largest: usize, first: usize, end: usize): void {
  for (let index = first; index < end; index++) {
    const record = wordAt(groups.records.start, index);
    const value = cellAt(cellsOf(record), cell);
    const size = value >= 0 ? <f64>value : value === NULL ? 0 : Infinity;
    const at = largest + partitionOf(groups, record) * 8;
    if (size > load<f64>(at)) store<f64>(at, size);
  }
}

/** Keeps the groups of the partitions whose byte is not 0. The store can then only become a run. */
export function keepPartitions(groups: Store, isKept: usize): void {
  let kept: usize = 0;
  for (let first: usize = 0; first < groups.count(); first += PIECE)
    kept = keepPiece(groups, isKept, kept, first, min(first + PIECE, groups.count()));
  groups.records.length = kept * 4;
}

function keepPiece(groups: Store, isKept: usize, keptBefore: usize, first: usize, end: usize): usize {
  let kept = keptBefore;
  for (let index = first; index < end; index++) {
    const record = wordAt(groups.records.start, index);
    setWord(groups.records.start, kept, record);
    kept += load<u8>(isKept + partitionOf(groups, record));
  }
  return kept;
}
