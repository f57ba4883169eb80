// ip2region's .xdb files. Its own library only searches asynchronously, and a function must answer at once.
//
//   header     256 bytes: u16 structure at 0, u32 first and last segment at 8 and 12, u16 IP version at 16
//   vectors    for each value of an address's first two bytes: u32 first segment, u32 last segment
//   regions    texts with `|` between their fields
//   segments   first address, last address, u16 region length, u32 region; IPv4 is little-endian, IPv6 big-endian

import { type Address, addressBytes } from '../address.ts';
import { type Language, numberPlaces, type PlaceDatabase } from './database.ts';
import { standardPlace } from './names.ts';
import { layoutOf, writtenPlace } from './xdb-layouts.ts';

const HEADER_BYTES = 256;
const VECTORS_END = HEADER_BYTES + 65_536 * 8;
const MOST_SAMPLED_SEGMENTS = 200;

export function isXdb(bytes: Buffer): boolean {
  return bytes.length > VECTORS_END && [2, 3].includes(bytes.readUInt16LE(0)) && bytes.readUInt32LE(8) >= VECTORS_END;
}

export function openXdb(bytes: Buffer, language: Language): PlaceDatabase {
  const width = bytes.readUInt16LE(0) === 3 && bytes.readUInt16LE(16) === 6 ? 16 : 4;
  const segmentBytes = 2 * width + 6;
  const [firstSegment, lastSegment] = [bytes.readUInt32LE(8), bytes.readUInt32LE(12)];
  if (lastSegment + segmentBytes > bytes.length) throw new RangeError('The file ends before its index does');

  function regionOf(segment: number): string {
    const start = bytes.readUInt32LE(segment + 2 * width + 2);
    return bytes.toString('utf8', start, start + bytes.readUInt16LE(segment + 2 * width));
  }

  function* sampledRegions(): Generator<string> {
    const step = Math.ceil(((lastSegment - firstSegment) / segmentBytes + 1) / MOST_SAMPLED_SEGMENTS) * segmentBytes;
    for (let segment = firstSegment; segment <= lastSegment; segment += step) yield regionOf(segment);
  }

  function findRegion(address: Address): string | null {
    const key = addressBytes(address);
    if (key.length !== width) return null;
    const compareTo = (at: number) =>
      typeof address === 'number' ? address - bytes.readUInt32LE(at) : key.compare(bytes, at, at + width);
    const vector = HEADER_BYTES + key.readUInt16BE(0) * 8;
    let low = bytes.readUInt32LE(vector);
    let high = Math.min(bytes.readUInt32LE(vector + 4), lastSegment);
    while (low !== 0 && low <= high) {
      const segment = low + Math.floor((high - low) / segmentBytes / 2) * segmentBytes;
      if (compareTo(segment) < 0) high = segment - segmentBytes;
      else if (compareTo(segment + width) > 0) low = segment + segmentBytes;
      else return regionOf(segment);
    }
    return null;
  }

  const layout = layoutOf([...sampledRegions()]);
  return numberPlaces(findRegion, (region) => standardPlace(writtenPlace(region, layout), language));
}
