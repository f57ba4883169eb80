import { basename, dirname } from 'node:path';

const ARCHIVE_ENDING = /\.(?:gz|zst|zstd|bz2|xz)$/;
// a.log-20240131, a.log.2024-01-31-23, a-2024-01-31.log, a.log-1706745600
const DATED = /^(.+?)[-._]((?:19|20)\d\d[-._]?[01]\d(?:[-._T]?\d)*|1\d{9})(\.[a-z]+)?$/i;
const NUMBERED = /^(.+)\.(0|[1-9]\d{0,3})$/;
// Where a number has a leading zero, it and those after it count pieces, as `split -d` writes them, and not rotations.
const PIECE = /^(.+)\.0\d+(?:\.\w+)?$/;

interface Place {
  /** The name of the live file that this one was rotated from. */
  readonly stem: string;
  /** Larger is older. Dated files tie, and their dates decide. */
  readonly age: number;
  readonly date: string;
}

export function withoutArchiveEnding(name: string): string {
  return name.replace(ARCHIVE_ENDING, '');
}

export function placeOf(name: string): Place {
  const unpacked = withoutArchiveEnding(name);
  const dated = DATED.exec(unpacked);
  if (dated) {
    // Padding puts a day's tenth file after its ninth.
    const date = (dated[2] ?? '').replace(/(?<=\D)\d+/g, (digits) => digits.padStart(6, '0'));
    return { stem: `${dated[1]}${dated[3] ?? ''}`, age: Number.MAX_SAFE_INTEGER, date };
  }
  const numbered = NUMBERED.exec(unpacked);
  return { stem: numbered?.[1] ?? unpacked, age: numbered ? Number(numbered[2]) : -1, date: '' };
}

function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** A folder's entries in name order, except that the rotations of one log come oldest first. */
export function inRotationOrder<Entry extends { name: string }>(
  entries: Entry[],
  isFolder: (entry: Entry) => boolean,
): Entry[] {
  const cutUp = new Set(entries.flatMap(({ name }) => PIECE.exec(name)?.[1] ?? []));
  const placeAmongOthers = (entry: Entry): Place => {
    const place = placeOf(entry.name);
    const isPiece = place.date === '' && cutUp.has(place.stem);
    return isFolder(entry) || isPiece ? { stem: entry.name, age: -1, date: '' } : place;
  };
  return entries
    .map((entry) => ({ entry, ...placeAmongOthers(entry) }))
    .sort(
      (left, right) =>
        compareText(left.stem, right.stem) ||
        right.age - left.age ||
        compareText(left.date, right.date) ||
        compareText(left.entry.name, right.entry.name),
    )
    .map(({ entry }) => entry);
}

/** The same files, where the rotations of each log have changed places so that they come oldest first. */
export function withRotationsInOrder<File>(files: readonly File[], pathOf: (file: File) => string): File[] {
  const entries = files.map((file) => {
    const name = basename(pathOf(file));
    return { file, name, log: `${dirname(pathOf(file))}/${placeOf(name).stem}` };
  });
  const newestFirst = Map.groupBy(inRotationOrder(entries, () => false).reverse(), ({ log }) => log);
  return entries.map(({ log }) => newestFirst.get(log)?.pop()?.file as File);
}
