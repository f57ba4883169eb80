// A table of address ranges on disk. It has megabytes, of which most runs need little, so none is read before its use.

import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { RunError } from '../../base/errors.ts';
import { dataFile } from './names.ts';
import { decodeTable, type RangeTable } from './range-table.ts';

const BLOCK_RANGES = 16_384;
const HEAD_BYTES = 8;

export const tableBytes = (version: 4 | 6) => statSync(dataFile(`ipv${version}.bin`)).size;

export function readTable(version: 4 | 6, into: Uint8Array, position = 0): void {
  const descriptor = openSync(dataFile(`ipv${version}.bin`), 'r');
  using _open = { [Symbol.dispose]: () => closeSync(descriptor) };
  if (readSync(descriptor, into, 0, into.length, position) < into.length)
    throw new RunError('the built-in IP database is damaged. Install logfold again.');
}

export function openTable(version: 4 | 6): RangeTable {
  // Memory that is never written costs nothing, if it is shared: any other this large sets off a collection of the heap.
  const bytes = new Uint8Array(new SharedArrayBuffer(tableBytes(version)));
  const fill = ({ byteOffset, byteLength }: ArrayBufferView) =>
    readTable(version, bytes.subarray(byteOffset, byteOffset + byteLength), byteOffset);
  fill(bytes.subarray(0, HEAD_BYTES));
  const table = decodeTable(bytes, version);
  const { prefixes, firsts, suffixes, places } = table;
  fill(prefixes);
  fill(firsts);
  const loaded = new Set<number>();
  return {
    ...table,
    load(page) {
      const [first, end] = [firsts[page] as number, firsts[page + 1] as number];
      for (let start = first - (first % BLOCK_RANGES); start < end; start += BLOCK_RANGES) {
        if (loaded.has(start)) continue;
        for (const part of [suffixes, places]) fill(part.subarray(start, start + BLOCK_RANGES));
        loaded.add(start);
      }
    },
  };
}
