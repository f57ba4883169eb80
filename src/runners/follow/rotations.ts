// The files that a log has been rotated to. Between two looks a log may be copied, renamed and compressed any number of
// times, and names and inodes are used again. So each new file is known by its text, which is set against the
// bookmarks of all that has been read.

import { type BigIntStats, readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { reasonOf } from '../../base/system-error.ts';
import { inRotationOrder, placeOf } from '../../source/listing/rotation-order.ts';
import { identityOf } from '../../storage/identity.ts';
import { Bookmark } from './bookmark.ts';
import { attempt, OpenLog } from './open-log.ts';
import { type Comparison, RotatedText } from './rotated-text.ts';

/** A file may change while its folder does not. */
const LISTING_MS = 2000;
/** An archive that is not whole, and has not changed for this long, never will be. */
const PATIENCE_MS = 10_000;
const MOST_LISTING_TRIES = 10;
const MOST_BOOKMARKS = 64;

export interface Surroundings {
  /** The files that are being read, under any name. */
  readonly open: Set<string>;
  readonly mostWindowBytes: number;
  onNotice(message: string): void;
}

/** Why the folder is looked at. A routine look may leave something for the next. */
type Occasion = 'routine' | 'leaving' | 'emptied';

interface Sibling {
  readonly path: string;
  readonly identity: string;
  /** Changes with the file's text, and not with its name. */
  readonly stamp: string;
  readonly modified: number;
}

export interface Rotation extends Sibling {
  readonly text: RotatedText;
  /** Whether it is named as rotations are. Any other file counts only as the copy of a log that was emptied. */
  readonly isInSeries: boolean;
}

function siblingOf(path: string, stats: BigIntStats): Sibling {
  const identity = identityOf(stats, path);
  return { path, identity, stamp: `${identity}:${stats.size}:${stats.mtimeNs}`, modified: Number(stats.mtimeMs) };
}

export class Rotations {
  readonly path: string;
  private readonly surroundings: Surroundings;
  /** Oldest first. */
  private readonly bookmarks: Bookmark[] = [];
  /** The bookmarks that an open file is still moving. */
  private readonly moving = new Map<Bookmark, OpenLog>();
  private readonly byIdentity = new Map<string, Bookmark>();
  /** The stamps of files that have nothing unread. */
  private settled = new Set<string>();
  /** Those of them that are copies of an open file, and are looked at again when that is emptied or left. */
  private readonly copies = new Set<string>();
  /** By stamp, the files that could not be read. They may still be being written, or get their owner later. */
  private readonly failures = new Map<string, { readonly reason: string; readonly since: number }>();
  private siblings: Sibling[];
  private listed = { time: 0, folderChanged: 0 };

  /** What is there now is history, which the run reads only where it is an input. */
  constructor(path: string, surroundings: Surroundings) {
    this.path = path;
    this.surroundings = surroundings;
    this.siblings = this.list();
    for (const { stamp } of this.siblings) this.settled.add(stamp);
    for (const sibling of this.siblings.filter(({ path }) => this.isInSeries(path)).slice(-MOST_BOOKMARKS / 2)) {
      using file = attempt(() => OpenLog.open(sibling.path));
      if (file && !file.isPacked) this.remember(file.bookmarkAtEnd());
    }
  }

  /** Notes that a file is being read. It goes on from where it was, if it has been read under another name. */
  begin(log: OpenLog): void {
    const earlier = this.byIdentity.get(log.identity);
    if (earlier) log.takeOver(earlier);
    this.byIdentity.delete(log.identity);
    this.surroundings.open.add(log.identity);
    this.moving.set(log.bookmark, log);
    this.remember(log.bookmark);
  }

  end(log: OpenLog): void {
    this.surroundings.open.delete(log.identity);
    this.moving.delete(log.bookmark);
  }

  get isDue(): boolean {
    return this.folderChanged() !== this.listed.folderChanged || Date.now() - this.listed.time > LISTING_MS;
  }

  /** The files that have come or changed, oldest first. They are open, and so safe from the next rotation. */
  openNew(files: DisposableStack, occasion: Occasion): Rotation[] {
    for (let tries = 1; ; tries++) {
      using opened = new DisposableStack();
      this.listed = { time: Date.now(), folderChanged: this.folderChanged() };
      this.siblings = this.list();
      const found = this.siblings
        .filter(({ path }) => occasion === 'emptied' || this.isInSeries(path))
        .filter(({ stamp }) => !this.settled.has(stamp) || (occasion !== 'routine' && this.copies.has(stamp)))
        .filter(({ identity }) => !this.surroundings.open.has(identity))
        .filter((sibling) => occasion !== 'routine' || !this.isBeingPacked(sibling))
        .flatMap((sibling) => this.open(sibling, opened));
      if (this.folderChanged() !== this.listed.folderChanged && tries < MOST_LISTING_TRIES) continue;
      files.use(opened.move());
      // A file that is being renamed may be missed by a listing.
      if (tries < MOST_LISTING_TRIES)
        this.settled = this.settled.intersection(new Set(this.siblings.map(({ stamp }) => stamp)));
      return found;
    }
  }

  /** Of these files, the copy of a log that was emptied. */
  async findCopy(found: readonly Rotation[], { bookmark }: OpenLog): Promise<RotatedText | undefined> {
    let shortCopy: RotatedText | undefined;
    for (const rotation of found.toSorted((left, right) => Number(right.isInSeries) - Number(left.isInSeries))) {
      const { length = 0, fitting = [] } = (await this.compare(rotation)) ?? {};
      // An older rotation that has just been compressed may start alike.
      const isOlder = fitting.some((other) => other !== bookmark && other.position === length);
      if (length === 0 || isOlder || !fitting.includes(bookmark)) continue;
      if (length >= bookmark.position) return rotation.text;
      shortCopy = rotation.text;
    }
    return shortCopy;
  }

  /** What a file has that was never read, and that no open file will give. */
  async unreadPart(rotation: Rotation): Promise<AsyncGenerator<Uint8Array> | undefined> {
    const comparison = rotation.isInSeries ? await this.compare(rotation) : undefined;
    if (!comparison) return undefined;
    const [known = new Bookmark()] = comparison.fitting;
    const reader = this.moving.get(known);
    const isRead = comparison.length <= known.position + Math.max(reader?.unreadBytes ?? 0, 0);
    if (!isRead && this.isCopyOfLog(comparison)) return undefined;
    this.settled.add(rotation.stamp);
    if (isRead && reader) this.copies.add(rotation.stamp);
    else this.copies.delete(rotation.stamp);
    if (isRead) return undefined;
    const bookmark = reader ? known.clone() : known;
    this.remember(bookmark);
    this.byIdentity.set(rotation.identity, bookmark);
    return rotation.text.after(bookmark);
  }

  /** Whether the number in a file's new name shows that others came after it which are not to be found. */
  hasGapAfter({ identity }: OpenLog): boolean {
    const own = this.siblings.find((sibling) => sibling.identity === identity);
    if (!own || placeOf(basename(own.path)).date !== '') return false;
    const numberOf = ({ path }: Sibling) => Number(/[-._](\d{1,3})(?:\.\w+)?$/.exec(path)?.[1]);
    const found = new Set(this.siblings.filter(({ path }) => this.isInSeries(path)).map(numberOf));
    for (let number = 1; number < numberOf(own); number++) if (!found.has(number)) return true;
    return false;
  }

  /** Says which files stayed unreadable. */
  reportFailures(isLast: boolean): void {
    for (const [stamp, { reason, since }] of this.failures) {
      if (!isLast && Date.now() - since < PATIENCE_MS) continue;
      this.failures.delete(stamp);
      const sibling = this.siblings.find((sibling) => sibling.stamp === stamp);
      if (!sibling || this.settled.has(stamp) || !this.isInSeries(sibling.path)) continue;
      if (this.isBeingPacked(sibling)) continue;
      this.settled.add(stamp);
      this.surroundings.onNotice(`cannot read ${sibling.path}: ${reason}. Lines of ${this.path} may be missing.`);
    }
  }

  private fail({ stamp }: Sibling, error: unknown): undefined {
    const reason = reasonOf(error instanceof Error ? (error.cause ?? error) : error);
    this.failures.getOrInsert(stamp, { reason, since: Date.now() });
  }

  private compare(rotation: Rotation): Promise<Comparison | undefined> {
    return rotation.text.compare(this.bookmarks).catch((error) => this.fail(rotation, error));
  }

  private open(sibling: Sibling, files: DisposableStack): Rotation | [] {
    const { path } = sibling;
    try {
      const file = files.use(OpenLog.open(path));
      if (!file || this.surroundings.open.has(file.identity)) return [];
      const text = new RotatedText(file, this.surroundings.mostWindowBytes);
      return { ...siblingOf(path, file.stats), text, isInSeries: this.isInSeries(path) };
    } catch (error) {
      this.fail(sibling, error);
      return [];
    }
  }

  /** The plain file has the same lines, and is removed once the archive is whole. */
  private isBeingPacked({ path, modified }: Sibling): boolean {
    const plainPath = path.slice(0, -extname(path).length);
    const isOfPlain = (plain: Sibling) =>
      plain.path === plainPath && plain.modified <= modified && placeOf(plainPath).age === placeOf(path).age;
    return Date.now() - modified < LISTING_MS && this.siblings.some(isOfPlain);
  }

  /** A log is emptied only after it is copied, and until then it gives its lines itself. */
  private isCopyOfLog({ head, length }: Comparison): boolean {
    using log = attempt(() => OpenLog.open(this.path));
    return log !== undefined && log.stats.size >= length && log.bytesAt(0, head.length).equals(head);
  }

  private remember(bookmark: Bookmark): void {
    if (!this.bookmarks.includes(bookmark)) this.bookmarks.push(bookmark);
    if (this.bookmarks.length <= MOST_BOOKMARKS) return;
    const oldest = this.bookmarks.shift();
    for (const [identity, kept] of this.byIdentity) if (kept === oldest) this.byIdentity.delete(identity);
  }

  private isInSeries(path: string): boolean {
    return placeOf(basename(path)).stem === basename(this.path);
  }

  private folderChanged(): number {
    return attempt(() => statSync(dirname(this.path)).mtimeMs) ?? 0;
  }

  private list(): Sibling[] {
    const [folder, name] = [dirname(this.path), basename(this.path)];
    const stem = basename(name, extname(name));
    const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    const siblings = entries.filter((entry) => entry.name !== name && entry.name.startsWith(stem));
    return inRotationOrder(siblings, (entry) => entry.isDirectory()).flatMap((entry) => {
      const path = join(folder, entry.name);
      const stats = attempt(() => statSync(path, { bigint: true }));
      return stats?.isFile() ? siblingOf(path, stats) : [];
    });
  }
}
