export type Compression = 'gzip' | 'zstd' | 'bzip2' | 'xz';

/** Each byte of a signature is a value, or a range of values. */
type Signature = readonly (number | readonly [number, number])[];

const BZIP2: Signature = [0x42, 0x5a, 0x68, [0x31, 0x39]];

const SIGNATURES: readonly (readonly [Compression, Signature])[] = [
  ['gzip', [0x1f, 0x8b]],
  ['zstd', [0x28, 0xb5, 0x2f, 0xfd]],
  // A skippable frame, which pzstd writes first.
  ['zstd', [[0x50, 0x5f], 0x2a, 0x4d, 0x18]],
  // Text can start with "BZh9" too, so the mark of the first block, or of the end, must follow.
  ['bzip2', [...BZIP2, 0x31, 0x41, 0x59, 0x26, 0x53, 0x59]],
  ['bzip2', [...BZIP2, 0x17, 0x72, 0x45, 0x38, 0x50, 0x90]],
  ['xz', [0xfd, 0x37, 0x7a, 0x58, 0x5a, 0x00]],
];

function agrees(head: Uint8Array, signature: Signature): boolean {
  return signature.every((wanted, index) => {
    const byte = head[index];
    return (
      byte === undefined || (typeof wanted === 'number' ? byte === wanted : byte >= wanted[0] && byte <= wanted[1])
    );
  });
}

/** How a file is packed, by its first ten bytes. */
export function compressionOf(head: Uint8Array): Compression | undefined {
  return SIGNATURES.find(([, signature]) => head.length >= signature.length && agrees(head, signature))?.[0];
}

/** Whether more bytes could change what `compressionOf` says. */
export function isUndecided(head: Uint8Array): boolean {
  return SIGNATURES.some(([, signature]) => head.length < signature.length && agrees(head, signature));
}

/** Few logs pack better than this. */
export const USUAL_RATIO = 16;
