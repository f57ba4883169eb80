import { rmSync } from 'node:fs';
import { errorCode } from '../base/system-error.ts';

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const temporaries = new Set<string>();
const undoings = new Set<() => Promise<void>>();
let isDying = false;
let handlesSignals = false;
let stepContext: Record<string, unknown> | undefined;

function isClean(): boolean {
  return temporaries.size + undoings.size === 0;
}

function remove(path: string): void {
  try {
    // Another thread may still be writing into a folder, hence the retries.
    rmSync(path, { recursive: true, force: true, maxRetries: 2, retryDelay: 10 });
  } catch {
    // A leftover must not hide the run's own outcome.
  }
  if (temporaries.delete(path) && isClean()) listen('off');
}

function removeAll(): void {
  for (const path of temporaries) remove(path);
}

/** Dies of the signal itself, so that a calling shell stops its loop too. */
async function die(signal: NodeJS.Signals): Promise<void> {
  // A second signal does not wait.
  const waiting = isDying ? [] : [...undoings].reverse();
  isDying = true;
  for (const undo of waiting) await undo();
  removeAll();
  listen('off');
  // Windows has no signals to die of.
  if (process.platform === 'win32') process.exit(130);
  process.kill(process.pid, signal);
}

// Signals are caught only while there is something to remove: a handler waits for a busy thread, and the default does not.
function listen(method: 'on' | 'off'): void {
  process[method]('exit', removeAll);
  if (handlesSignals) for (const signal of SIGNALS) process[method](signal, die);
}

/** Removes a temporary file or folder when the process ends. The function that is returned removes it at once. */
export function removeOnExit(path: string): () => void {
  if (isClean()) listen('on');
  temporaries.add(path);
  return () => remove(path);
}

/** Runs code that may never return in such a way that Ctrl-C still stops it, though a handler is waiting. */
export function interruptibly(step: () => void): void {
  if (!handlesSignals || isClean()) {
    step();
    return;
  }
  const { createContext, runInContext } = process.getBuiltinModule('node:vm');
  stepContext ??= createContext();
  stepContext.step = step;
  try {
    runInContext('step()', stepContext, { breakOnSigint: true, displayErrors: false });
  } catch (error) {
    if (errorCode(error) === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') die('SIGINT');
    throw error;
  }
}

/** Undoes something on another machine before a signal ends the process. The function that is returned undoes it now. */
export function undoOnSignal(action: () => Promise<void>): () => Promise<void> {
  let undone: Promise<void> | undefined;
  const undo = () => {
    undone ??= action().catch(() => {});
    return undone;
  };
  if (isClean()) listen('on');
  undoings.add(undo);
  return async () => {
    await undo();
    // What the signal broke is no failure to tell of.
    if (isDying) await new Promise(() => {});
    if (undoings.delete(undo) && isClean()) listen('off');
  };
}

/** Lets the handler of a signal that has already come run. It takes two turns, since Node looks for signals between them. */
export async function heedSignals(): Promise<void> {
  for (let turn = 0; turn < 2; turn++) await new Promise((resolve) => setImmediate(resolve));
  if (isDying) await new Promise(() => {});
}

/** Makes Ctrl-C and the like remove temporaries too. For the command: a library leaves signals to its host. */
export function cleanUpOnSignals(isOn = true): void {
  handlesSignals = isOn;
}
