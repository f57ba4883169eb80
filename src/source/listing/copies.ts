// `a.log` beside `a.log.gz` or `a.log.bak` is often the same log twice. Names say which files to compare, and their
// contents decide.

import { basename, dirname, join } from 'node:path';
import type { InputFile, Listing } from '../../storage/input-file.ts';
import { openStream } from '../../storage/open-stream.ts';
import { storageOf } from '../../storage/schemes.ts';

export interface Copy {
  readonly file: InputFile;
  /** The file that is read in its place. */
  readonly of: InputFile;
}

interface Comparing {
  readonly mostWindowBytes: number;
  /** A log that is followed will outgrow its backup. */
  readonly keepsLiveLogs: boolean;
  readonly signal: AbortSignal | undefined;
}

/** Of compressions and backups. A rotation's number or date is none: equal rotations are different requests. */
const COPY_ENDINGS = /(?:\.(?:gz|zstd?|bz2|xz|bak|backup|orig|old|save|~\d+~)|~)+$/i;

/** Which file's text is the start of the other's; the second if they are equal. It stops at the first difference. */
async function shorterOf(files: readonly [InputFile, InputFile], options: Comparing): Promise<InputFile | undefined> {
  const { mostWindowBytes, signal } = options;
  await using one = openStream(files[0], { mostWindowBytes });
  await using other = openStream(files[1], { mostWindowBytes });
  let left: Uint8Array | undefined;
  let right: Uint8Array | undefined;
  for (let hasText = false; ; hasText = true) {
    signal?.throwIfAborted();
    if (!left?.length) left = (await one.next()).value;
    if (!right?.length) right = (await other.next()).value;
    // An empty file is no copy of anything.
    if (!left || !right) return hasText ? files[right ? 0 : 1] : undefined;
    const length = Math.min(left.length, right.length);
    if (Buffer.compare(left.subarray(0, length), right.subarray(0, length)) !== 0) return undefined;
    [left, right] = [left.subarray(length), right.subarray(length)];
  }
}

/** The whole path, without the endings of copies. */
async function stemOf(path: string): Promise<string> {
  return join(await (await storageOf(path)).resolve(path)).replace(COPY_ENDINGS, '');
}

/** The sets of files whose names differ only by such endings, each with its plainest name first. */
async function namesakesAmong(files: readonly InputFile[]): Promise<InputFile[][]> {
  if (!files.some(({ path }) => COPY_ENDINGS.test(path))) return [];
  const candidates = files.filter(({ kind, size }) => kind === 'file' && size > 0);
  // Resolving a path is slow, and hardly any files have the same name.
  const byName = Map.groupBy(candidates, ({ path }) => basename(path).replace(COPY_ENDINGS, ''));
  const byStem = new Map<string, InputFile[]>();
  for (const file of [...byName.values()].filter(({ length }) => length > 1).flat()) {
    byStem.getOrInsert(await stemOf(file.path), []).push(file);
  }
  return [...byStem.values().filter(({ length }) => length > 1)].map((namesakes) =>
    namesakes.sort((one, other) => endingOf(one).length - endingOf(other).length),
  );
}

function endingOf({ path }: InputFile): string {
  return COPY_ENDINGS.exec(path)?.[0] ?? '';
}

/** Leaves out each file whose whole text is in a namesake. */
export async function withoutCopies(
  listings: readonly Listing[],
  options: Comparing,
): Promise<{ inputs: Listing[]; copies: Copy[] }> {
  const readAs = new Map<InputFile, InputFile>();
  for (const namesakes of await namesakesAmong(listings.map(({ file }) => file))) {
    for (const [index, file] of namesakes.entries()) {
      for (const earlier of namesakes.slice(0, index)) {
        // A file that is named twice is read twice.
        if (readAs.has(earlier) || readAs.has(file) || endingOf(earlier) === endingOf(file)) continue;
        const shorter = await shorterOf([earlier, file], options);
        const isLive = options.keepsLiveLogs && shorter && endingOf(shorter) === '';
        if (shorter && !isLive) readAs.set(shorter, shorter === file ? earlier : file);
      }
    }
  }
  const readFor = (file: InputFile): InputFile => (readAs.has(file) ? readFor(readAs.get(file) as InputFile) : file);
  return {
    inputs: listings.filter(({ file }) => !readAs.has(file)),
    copies: [...readAs.keys()].map((file) => ({ file, of: readFor(file) })),
  };
}

/** Finds the members of an archive whose text is among the other inputs, where unpacking it would have put them. */
export class UnpackedCopies {
  private readonly files: readonly InputFile[];
  private byStem: Map<string, InputFile> | undefined;

  constructor(files: readonly InputFile[]) {
    this.files = files.filter(({ kind }) => kind === 'file');
  }

  async among(members: readonly InputFile[], archive: InputFile, options: Comparing): Promise<Copy[]> {
    if (!this.byStem) {
      this.byStem = new Map();
      for (const file of this.files) this.byStem.set(await stemOf(file.path), file);
    }
    const stem = await stemOf(archive.path);
    // Beside the archive, or in a folder named after it.
    const folders = [dirname(stem), stem.replace(/\.(?:tar|t[gbx]z2?|zip)$/i, '')];
    const copies: Copy[] = [];
    for (const file of members) {
      const name = file.path.slice(archive.path.length).replace(COPY_ENDINGS, '');
      for (const folder of folders) {
        const of = this.byStem.get(join(folder, name));
        if (!of || (await shorterOf([of, file], options)) !== file) continue;
        copies.push({ file, of });
        break;
      }
    }
    return copies;
  }
}
