import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  lstatSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  unlinkSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { endsInSeparator } from '../storage/paths.ts';
import { removeOnExit } from './clean-up.ts';
import { terminalWidth } from './terminal.ts';
import { visibleLines } from './visible.ts';
import { writeFully, writing } from './write-fully.ts';

/** Disposing of it before `commit` leaves the place as it was. */
export interface WholeFile extends Disposable {
  /** Where the file is a terminal, its width. */
  readonly width: number | undefined;
  /** No control character reaches a terminal, unless the caller has spelled out all but its own colours. */
  write(bytes: Uint8Array, isVisible?: boolean): void;
  /** Puts the file in its place. */
  commit(): void;
}

export const STANDARD_OUTPUT = '/dev/stdout';

const COPY_BYTES = 1 << 20;
const STANDARD_STREAMS: Record<string, number> = { '-': 1, [STANDARD_OUTPUT]: 1, '/dev/stderr': 2 };

/** The descriptor that a path such as /dev/stderr stands for. Opening it anew would lose the position of `>>`. */
export function descriptorNamed(path: string): number | undefined {
  const digits = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1];
  if (digits) return Number(digits);
  return Object.hasOwn(STANDARD_STREAMS, path) ? STANDARD_STREAMS[path] : undefined;
}

/** A name in the same folder, so that a rename can finish the job. It is hidden, so that no run takes it as input. */
export function temporaryBeside(path: string): string {
  return join(dirname(path), `.logfold-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
}

/** Where writing to a path would put the file, also through a link to a file that is not there yet. */
export function destinationOf(path: string): string {
  const folder = realpathSync.native(dirname(path));
  const place = join(folder, basename(path));
  // Unlike lstat, stat fails on a loop of links.
  statSync(place, { throwIfNoEntry: false });
  const isLink = lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? destinationOf(resolve(folder, readlinkSync(place))) : place;
}

interface Ending {
  close?(): void;
  publish?(): void;
  remove?(): void;
}

function fileOn(path: string, descriptor: number, ending: Ending): WholeFile {
  const width = terminalWidth(descriptor);
  const decoder = width === undefined ? undefined : new TextDecoder();
  let open = true;
  function finish(publish?: () => void): void {
    if (!open) return;
    open = false;
    try {
      ending.close?.();
      publish?.();
    } finally {
      ending.remove?.();
    }
  }
  return {
    width,
    write(bytes, isVisible = false) {
      const safe = decoder && !isVisible ? Buffer.from(visibleLines(decoder.decode(bytes, { stream: true }))) : bytes;
      writing(path, () => writeFully(descriptor, safe));
    },
    commit: () => writing(path, () => finish(ending.publish)),
    [Symbol.dispose]: () => writing(path, () => finish()),
  };
}

interface Temporary extends Required<Ending> {
  readonly descriptor: number;
}

/** One that is not named loses its name at once, so that no end of the process can leave it behind. */
function openTemporary(destination: string, existing: Stats | undefined, isNamed: boolean): Temporary {
  const temporary = temporaryBeside(destination);
  const remove = isNamed ? removeOnExit(temporary) : () => {};
  try {
    const descriptor = openSync(temporary, 'wx+', existing?.mode);
    if (!isNamed) unlinkSync(temporary);
    // A rename would open a private file to others.
    if (existing) fchmodSync(descriptor, existing.mode & 0o777);
    return {
      descriptor,
      remove,
      close: () => closeSync(descriptor),
      publish: () => renameSync(temporary, destination),
    };
  } catch (error) {
    remove();
    throw error;
  }
}

/** A device or a pipe cannot appear whole, and is written directly. For any other file, `replacing` is called. */
function createFile(path: string, replacing: (open: (isNamed: boolean) => Temporary) => WholeFile): WholeFile {
  return writing(path, () => {
    const inherited = descriptorNamed(path);
    if (inherited !== undefined) return fileOn(inherited === 1 ? 'standard output' : path, inherited, {});
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || endsInSeparator(path)) throw new Error('it names a folder');
    if (existing && !existing.isFile()) {
      const device = openSync(path, 'w');
      return fileOn(path, device, { close: () => closeSync(device) });
    }
    // A rename would replace a write-protected file.
    if (existing) accessSync(path, constants.W_OK);
    const destination = destinationOf(path);
    return replacing((isNamed) => openTemporary(destination, existing, isNamed));
  });
}

/** A file that appears whole or not at all. Until its first byte, even `kill -9` leaves nothing of it. */
export function createWholeFile(path: string): WholeFile {
  return createFile(path, (open) => {
    // What cannot be written should fail before the work is done.
    open(false).close();
    let file: WholeFile | undefined;
    function begun(): WholeFile {
      if (file) return file;
      const temporary = writing(path, () => open(true));
      file = fileOn(path, temporary.descriptor, temporary);
      return file;
    }
    return {
      width: undefined,
      write: (bytes) => begun().write(bytes),
      commit: () => begun().commit(),
      [Symbol.dispose]: () => file?.[Symbol.dispose](),
    };
  });
}

/**
 * The same for a file beside the result, which has no name until it is committed. A name would need a handler for
 * signals, and that cannot run while the result waits for a slow reader.
 */
export function createSideFile(path: string): WholeFile {
  return createFile(path, (open) => {
    const held = open(false);
    function publish(): void {
      const copy = open(true);
      try {
        try {
          copyAll(held.descriptor, copy.descriptor);
        } finally {
          copy.close();
        }
        copy.publish();
      } finally {
        copy.remove();
      }
    }
    return fileOn(path, held.descriptor, { publish, remove: held.close });
  });
}

function copyAll(from: number, to: number): void {
  const piece = Buffer.allocUnsafe(COPY_BYTES);
  for (let position = 0, count = 1; count > 0; position += count) {
    count = readSync(from, piece, 0, COPY_BYTES, position);
    writeFully(to, piece.subarray(0, count));
  }
}
