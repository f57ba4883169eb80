import { writeSync } from 'node:fs';
import { RunError } from '../base/errors.ts';
import { errorCode, reasonOf } from '../base/system-error.ts';

const SHORTEST_WAIT_MS = 0.05;
const LONGEST_WAIT_MS = 20;

/** It would show bytes in its own code page, and only Node's streams hand it text. */
function isWindowsConsole(descriptor: number): boolean {
  return process.platform === 'win32' && descriptor <= 2 && process.getBuiltinModule('node:tty').isatty(descriptor);
}

/** Writes every byte, also to a pipe that takes only some, or that another program has made non-blocking. */
export function writeFully(descriptor: number, bytes: Uint8Array): void {
  if (isWindowsConsole(descriptor)) {
    (descriptor === 1 ? process.stdout : process.stderr).write(bytes);
    return;
  }
  let wait = SHORTEST_WAIT_MS;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
      wait = SHORTEST_WAIT_MS;
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
      wait = Math.min(wait * 2, LONGEST_WAIT_MS);
    }
  }
}

/** Runs a step of writing to `name`, and words its failure for the user. */
export function writing<Result>(name: string, step: () => Result): Result {
  try {
    return step();
  } catch (cause) {
    const reason = errorCode(cause) === 'ENOENT' ? 'its folder does not exist' : reasonOf(cause);
    throw new RunError(`cannot write ${name}: ${reason}`, { cause });
  }
}
