// The file of address ranges, which is searched as it lies, with nothing to decode. A range runs from its start to the
// next one's. A start is cut into a prefix and a suffix, and the starts with one prefix make a page.
//
//   pages, ranges   u32 each
//   prefixes        u32 × pages          ascending
//   firsts          u32 × (pages + 1)    the first range of each page
//   suffixes        u16 or u32 × ranges  ascending within a page, from 0
//   places          u16 × ranges
//
// IPv4 is cut 16 + 16, and has a page for every prefix. The first half of an IPv6 address is cut 32 + 32; the last
// range of a page holds until the next page. All is little-endian.

export interface RangeTable {
  readonly prefixes: Uint32Array;
  readonly firsts: Uint32Array;
  readonly suffixes: Uint16Array | Uint32Array;
  readonly places: Uint16Array;
  /** Set where a page's suffixes and places must be asked for before they are there. */
  load?(page: number): void;
}

export function encodeTable({ prefixes, firsts, suffixes, places }: RangeTable): Buffer {
  const parts = [Uint32Array.of(prefixes.length, places.length), prefixes, firsts, suffixes, places];
  return Buffer.concat(parts.map((part) => new Uint8Array(part.buffer)));
}

export function decodeTable({ buffer, byteOffset }: Uint8Array, version: 4 | 6): RangeTable {
  const [pages = 0, ranges = 0] = new Uint32Array(buffer, byteOffset, 2);
  const end = (part: ArrayBufferView) => part.byteOffset + part.byteLength;
  const prefixes = new Uint32Array(buffer, byteOffset + 8, pages);
  const firsts = new Uint32Array(buffer, end(prefixes), pages + 1);
  const suffixes =
    version === 4 ? new Uint16Array(buffer, end(firsts), ranges) : new Uint32Array(buffer, end(firsts), ranges);
  return { prefixes, firsts, suffixes, places: new Uint16Array(buffer, end(suffixes), ranges) };
}

/** The last index from `low` up to `end` whose value is at most `key`, given that the one at `low` is. */
function lastAtMost(values: Uint16Array | Uint32Array, key: number, low: number, end: number): number {
  let found = low;
  for (let count = end - low; count > 1; ) {
    const half = count >>> 1;
    if ((values[found + half] as number) <= key) found += half;
    count -= half;
  }
  return found;
}

function placeInPage({ firsts, suffixes, places, load }: RangeTable, page: number, suffix: number): number {
  load?.(page);
  return places[lastAtMost(suffixes, suffix, firsts[page] as number, firsts[page + 1] as number)] as number;
}

export function findIpv4(table: RangeTable, address: number): number {
  return placeInPage(table, address >>> 16, address & 0xffff);
}

export function findIpv6(table: RangeTable, address: bigint): number {
  const prefix = Number(address >> 96n);
  const page = lastAtMost(table.prefixes, prefix, 0, table.prefixes.length);
  return placeInPage(
    table,
    page,
    table.prefixes[page] === prefix ? Number((address >> 64n) & 0xffff_ffffn) : 0xffff_ffff,
  );
}
