// Tar and zip files are known by their first bytes.

export type ArchiveKind = 'tar' | 'zip';

const TAR_MAGIC_START = 257;
const TAR_MAGIC_END = 263;
/** A member's header, the end of an empty zip, or the mark that begins one which might have been split. */
const ZIP_MAGICS = ['\x03\x04', '\x05\x06', '\x07\x08'].map((ending) => `PK${ending}`);
const CAPITAL_P = 0x50;
const LETTER_U = 0x75;

const textOf = (bytes: Uint8Array, start: number, end: number) => String.fromCharCode(...bytes.subarray(start, end));

export function archiveKindOf(head: Uint8Array): ArchiveKind | undefined {
  if (head[0] === CAPITAL_P && ZIP_MAGICS.includes(textOf(head, 0, 4))) return 'zip';
  // POSIX ends the word with a NUL and GNU with a space. Text may have it there too, but has no NUL before it.
  const hasMagic =
    head[TAR_MAGIC_START] === LETTER_U && /^ustar[\0 ]$/.test(textOf(head, TAR_MAGIC_START, TAR_MAGIC_END));
  return hasMagic && head.subarray(0, TAR_MAGIC_START).includes(0) ? 'tar' : undefined;
}

/** Whether more bytes could change what `archiveKindOf` says. A pipe that has given a line is not waited for. */
export function mayBecomeArchive(head: Uint8Array): boolean {
  return head.length < TAR_MAGIC_END && !/^[^\0]*[\r\n]/.test(textOf(head, 0, TAR_MAGIC_END));
}
