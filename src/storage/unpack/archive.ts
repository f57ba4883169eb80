import type { Compression } from '../compression.ts';

export interface Unpacking {
  /** About how much the caller will take. */
  readonly likelyBytes: number;
  /** Told how much of its latest text the decoder will keep, before it does. */
  onWindow(bytes: number): void;
}

/** Unpacks joined streams. Zeros may follow the last one; anything else is damage. A block lasts until the next. */
export type Unpack = (stored: AsyncGenerator<Uint8Array>, unpacking: Unpacking) => AsyncGenerator<Uint8Array>;

export const BLOCK_BYTES = 1 << 20;

export function cutShort(compression: Compression): Error {
  return new Error(`the ${compression} data is cut short`);
}

export function damaged(compression: Compression, detail?: string): Error {
  return new Error(`the ${compression} data is damaged${detail ? ` (${detail})` : ''}`);
}

export function followedByOtherBytes(compression: Compression): Error {
  return damaged(compression, 'other bytes follow its end');
}
