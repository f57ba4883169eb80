// The entries of a zip file, from its central directory.

import { isUtf8 } from 'node:buffer';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { reasonOf } from '../../base/system-error.ts';
import type { Compression } from '../compression.ts';
import { InputError, type InputFile } from '../input-file.ts';
import { damaged } from '../unpack/archive.ts';
import type { ArchiveEntry, ReadAt } from './entry.ts';
import { seekingIn } from './read-at.ts';

/** By their numbers in the zip specification. */
const METHODS = new Map<number, Compression | undefined>([
  [0, undefined],
  [8, 'gzip'],
  [12, 'bzip2'],
  [93, 'zstd'],
  [95, 'xz'],
]);
const UTF8_FLAG = 0x800;
/** Of a Unix mode, which is the upper half of the external attributes. */
const FILE_TYPE = 0o170000;
const SYMBOLIC_LINK = 0o120000;
const END_RECORD_BYTES = 22;
const ZIP64_END_MARK = 'PK\x06\x06';
const ENCRYPTED = 'it is encrypted, so unpack it with its password first';

class Reader extends yauzl.RandomAccessReader {
  private readonly readAt: ReadAt;

  constructor(file: InputFile) {
    super();
    this.readAt = seekingIn(file);
  }

  override read(
    into: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, count?: number) => void,
  ): void {
    this.readAt(position, length).then((bytes) => done(null, bytes.copy(into, offset)), done);
  }
}

/** Many tools write UTF-8 without saying so. */
function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
}

function obstacleOf(entry: Entry): string | undefined {
  if (entry.isEncrypted()) return ENCRYPTED;
  const method = entry.compressionMethod;
  return METHODS.has(method) ? undefined : `it uses the uncommon zip method ${method}, so unpack it with 7z first`;
}

/** The library trusts the count of entries and their place, so a wrong count or two joined zips would lose members. */
async function checkEnd(file: InputFile, { readEntryCursor, comment }: ZipFile): Promise<void> {
  const end = Number(readEntryCursor);
  if (end + END_RECORD_BYTES + comment.length === file.size) return;
  const mark = await seekingIn(file)(end, ZIP64_END_MARK.length);
  if (mark.toString('latin1') !== ZIP64_END_MARK) throw new Error('other bytes follow its directory');
}

function failureOf(error: unknown): unknown {
  if (error instanceof InputError) return error;
  const reason = reasonOf(error);
  if (reason.includes('encryption')) return new Error(ENCRYPTED);
  return damaged('zip', reason.startsWith('End of central directory') ? 'its end is missing' : reason);
}

export async function* zipEntries(file: InputFile): AsyncGenerator<ArchiveEntry> {
  try {
    // The directory and the members' own headers lie far apart, so each has a reader.
    const options = { decodeStrings: false, validateEntrySizes: false, lazyEntries: true, autoClose: false };
    const open = () => yauzl.fromRandomAccessReaderPromise(new Reader(file), file.size, options);
    const [directory, headers] = [await open(), await open()];
    let storedBytes = 0;
    for await (const entry of directory.eachEntry()) {
      const name = nameOf(entry);
      if (name.endsWith('/')) continue;
      storedBytes += entry.compressedSize;
      if (storedBytes > file.size) throw new Error('its members overlap');
      if (entry.compressedSize === 0 && entry.uncompressedSize > 0) throw new Error('a member has no data');
      const { fileDataStart } = await headers.readLocalFileHeaderPromise(entry, { minimal: true });
      yield {
        name,
        isLink: ((entry.externalFileAttributes >>> 16) & FILE_TYPE) === SYMBOLIC_LINK,
        start: fileDataStart,
        size: entry.compressedSize,
        modified: Number(entry.getLastModDate()) || 0,
        zipped: { method: METHODS.get(entry.compressionMethod), crc: entry.crc32, size: entry.uncompressedSize },
        obstacle: obstacleOf(entry),
      };
    }
    await checkEnd(file, directory);
  } catch (error) {
    throw failureOf(error);
  }
}
