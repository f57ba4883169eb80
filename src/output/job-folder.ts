import { appendFileSync, existsSync, lstatSync, mkdirSync, renameSync, rmdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { RunError } from '../base/errors.ts';
import { removeOnExit } from './clean-up.ts';
import { temporaryBeside } from './whole-file.ts';
import { writing } from './write-fully.ts';

/** `r` for the parts that reducers write, and `m` for those of a job that only maps. */
export type PartKind = 'r' | 'm';

/** A folder as a Hadoop job leaves it. It is filled under another name, so it appears whole or not at all. */
export interface JobFolder {
  write(kind: PartKind, part: number, bytes: Uint8Array): void;
  /** Adds the parts that got no row, and `_SUCCESS`, and puts the folder in its place. */
  commit(kind: PartKind, parts: number): void | Promise<void>;
  /** Does nothing after `commit`. */
  discard(): void | Promise<void>;
}

/** Part numbers have five digits. */
export const MOST_PARTS = 100_000;

export function partName(kind: PartKind, part: number): string {
  return `part-${kind}-${String(part).padStart(5, '0')}`;
}

export function alreadyExists(path: string): RunError {
  return new RunError(`${path} already exists. Remove it, or give --out-dir a new name.`);
}

function refuseExisting(path: string): void {
  if (writing(path, () => lstatSync(resolve(path), { throwIfNoEntry: false }))) {
    throw alreadyExists(path);
  }
}

/** The first folder on the way to `place` that is not there yet. */
function firstMissing(place: string): string {
  return existsSync(dirname(place)) ? place : firstMissing(dirname(place));
}

export function createJobFolder(path: string): JobFolder {
  refuseExisting(path);
  const place = resolve(path);
  const temporary = temporaryBeside(firstMissing(place));
  // What cannot be written should fail before the work is done. Until the first row, even `kill -9` leaves nothing.
  writing(path, () => {
    mkdirSync(temporary);
    rmdirSync(temporary);
  });
  let remove: (() => void) | undefined;

  function append(name: string, bytes: Uint8Array | ''): void {
    if (!remove) {
      remove = removeOnExit(temporary);
      mkdirSync(temporary);
    }
    appendFileSync(join(temporary, name), bytes);
  }

  return {
    write: (kind, part, bytes) => writing(path, () => append(partName(kind, part), bytes)),
    commit(kind, parts) {
      writing(path, () => {
        for (let part = 0; part < parts; part++) append(partName(kind, part), '');
        append('_SUCCESS', '');
        mkdirSync(dirname(place), { recursive: true });
      });
      refuseExisting(path);
      writing(path, () => renameSync(temporary, place));
    },
    discard: () => remove?.(),
  };
}
