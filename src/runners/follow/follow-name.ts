// Follows a log through its rotations. Each file that comes under its name is one stream of bytes.

import { setTimeout as sleep } from 'node:timers/promises';
import { unreadable } from '../../storage/input-file.ts';
import { attempt, OpenLog } from './open-log.ts';
import { type Rotation, Rotations, type Surroundings } from './rotations.ts';

export const POLL_MS = 100;
/** A program may go on writing to a renamed file until it is told to open the new one. */
const LINGER_MS = 60_000;

interface NameWatcher extends Surroundings {
  /** Ends every stream, after what its file holds by then. */
  readonly until: AbortSignal;
  /** The name that the log is written under now. */
  currentPath(): string | Promise<string>;
  /** Settles once the blocks have been read. */
  onFile(blocks: AsyncGenerator<Uint8Array>): Promise<void>;
  onCaughtUp(): void;
}

/** Gives what the file holds now, and then whether it still held what had been read. */
function* drain(log: OpenLog): Generator<Uint8Array, boolean> {
  let left = log.unreadBytes;
  do {
    const block = log.read();
    if (block === 'truncated') return false;
    if (block.length === 0) break;
    left -= block.length;
    yield block;
  } while (left > 0);
  return true;
}

export function followName(first: OpenLog, watcher: NameWatcher): void {
  const { open, until } = watcher;
  let rotations = new Rotations(first.path, watcher);
  let newest = 0;

  function begin(log: OpenLog): void {
    if (log.path !== rotations.path) rotations = new Rotations(log.path, watcher);
    rotations.begin(log);
    void watcher.onFile(blocksOf(log, ++newest, rotations));
  }

  async function openNext(): Promise<OpenLog | undefined> {
    const path = await watcher.currentPath();
    // A new file may get its owner and mode only after it is made, so only the last look fails.
    const next = until.aborted ? OpenLog.open(path) : attempt(() => OpenLog.open(path));
    if (next && next.unreadBytes > 0 && !open.has(next.identity)) return next;
    next?.[Symbol.dispose]();
    return undefined;
  }

  /** Reads the files that came and went between two looks, each as a stream of its own. */
  async function readMissed(found: readonly Rotation[]): Promise<void> {
    for (const rotation of found) {
      const unread = await rotations.unreadPart(rotation);
      if (unread) await watcher.onFile(unread);
    }
  }

  /** Gives the lines that were written between the last read and the emptying. */
  async function* restOf(log: OpenLog, found: readonly Rotation[]): AsyncGenerator<Uint8Array> {
    const copy = await rotations.findCopy(found, log);
    if (copy) yield* copy.after(log.bookmark);
    else
      watcher.onNotice(
        `${log.path} was emptied, and no copy of it was found in its folder. Its last lines may be missing.`,
      );
  }

  /** Says so if, after a file was renamed, others came and went that are not in the folder. */
  async function tellGap(log: OpenLog, sinceDeleted: readonly Rotation[]): Promise<boolean> {
    // A log's rotations are deleted oldest first, so with this one gone, those after it may be too.
    const isOutrun =
      sinceDeleted.some(({ modified }) => modified >= log.stats.mtimeMs) &&
      !(await rotations.findCopy(sinceDeleted, log));
    const hasGap = isOutrun || rotations.hasGapAfter(log);
    if (hasGap)
      watcher.onNotice(
        `${log.path} was rotated more than once, and not all of its files were found. Lines may be missing.`,
      );
    return hasGap;
  }

  async function* blocksOf(start: OpenLog, number: number, own: Rotations): AsyncGenerator<Uint8Array> {
    let log = start;
    let lastGrew = Date.now();
    let isGapTold = false;
    try {
      for (let isLast = false; !isLast; ) {
        using files = new DisposableStack();
        const isNewest = newest === number;
        isLast = until.aborted || newest > number + 1 || (newest > number && Date.now() - lastGrew > LINGER_MS);
        // Looked for first, so that all that was written before the rotation is read before the new file.
        let next = isNewest ? await openNext() : undefined;
        const wasDeleted = log.isDeleted;
        const occasion = next || isLast || (wasDeleted && own.isDue) ? 'leaving' : 'routine';
        let found = isNewest && (occasion === 'leaving' || own.isDue) ? own.openNew(files, occasion) : [];
        if (next || log.unreadBytes > 0) lastGrew = Date.now();
        const isEmptied = !(yield* drain(log));
        if (isEmptied && isNewest) {
          found = own.openNew(files, 'emptied');
          yield* restOf(log, found);
        }
        if (isEmptied) own.end(log);
        if (next && !isEmptied && log.isDeleted && next.takeOver(log.bookmark)) {
          // The file was replaced by a longer copy of itself, as rsync does.
          own.end(log);
          files.use(log);
          log = next;
          own.begin(log);
          isLast = false;
          continue;
        }
        if (isNewest && !isEmptied && !isGapTold && (next || found.length > 0))
          isGapTold = await tellGap(log, wasDeleted ? found : []);
        await readMissed(found);
        if (isEmptied && isNewest) next ??= OpenLog.open(log.path);
        if (isNewest) own.reportFailures(isLast && !next);
        if (next) begin(next);
        if (isEmptied) return;
        if (!next && !isLast) {
          watcher.onCaughtUp();
          await sleep(POLL_MS);
        }
      }
      own.end(log);
    } catch (error) {
      throw unreadable(log.path, error);
    } finally {
      log[Symbol.dispose]();
    }
  }

  begin(first);
}
