import type { ArchiveKind } from '../archive-kind.ts';
import type { Compression } from '../compression.ts';

/** A place in a gzip file from which it can be unpacked without what comes before. */
export interface AccessPoint {
  readonly storedOffset: number;
  readonly textOffset: number;
  readonly state: Uint8Array;
}

/** No state is longer. */
export const ACCESS_POINT_BYTES = 33 << 10;

export interface Unpacking {
  /** About how much the caller will take. */
  readonly likelyBytes: number;
  /** Told how much of its latest text the decoder will keep, before it does. */
  onWindow(bytes: number): void;
  /** Told of one before most blocks of a gzip file. Its state lasts until the next. */
  readonly onAccessPoint?: ((point: AccessPoint) => void) | undefined;
  /** The state of the access point at which the stored bytes start. */
  readonly resumeFrom?: Uint8Array | undefined;
}

/** Unpacks joined streams. Zeros may follow the last one; anything else is damage. A block lasts until the next. */
export type Unpack = (stored: AsyncGenerator<Uint8Array>, unpacking: Unpacking) => AsyncGenerator<Uint8Array>;

export const BLOCK_BYTES = 1 << 20;

export function cutShort(compression: Compression | ArchiveKind): Error {
  return new Error(`the ${compression} data is cut short`);
}

export function damaged(compression: Compression | ArchiveKind, detail?: string): Error {
  return new Error(`the ${compression} data is damaged${detail ? ` (${detail})` : ''}`);
}

export function followedByOtherBytes(compression: Compression): Error {
  return damaged(compression, 'other bytes follow its end');
}
