// A worker takes as long to start as the command takes to load, read its options and plan. So where the arguments
// name a large file, the two happen side by side. A wrong guess costs an idle thread.

import { statSync } from 'node:fs';
import type { Worker } from 'node:worker_threads';
import { isLongScan, startThread } from '../runners/threads/start-thread.ts';

const MOST_LOOKED_AT = 16;
/** These may leave no use or no room for the thread. */
const OWN_RESOURCES = /^(?:run|inspect|--(?:threads|memory|on|follow)(?:=.*)?)$/;

function isLarge(path: string): boolean {
  try {
    return isLongScan(statSync(path, { throwIfNoEntry: false })?.size ?? 0, 1);
  } catch {
    return false;
  }
}

export function startFirstWorker(args: readonly string[]): Worker | undefined {
  if (args.some((arg) => OWN_RESOURCES.test(arg)) || !args.slice(0, MOST_LOOKED_AT).some(isLarge)) return undefined;
  return process.getBuiltinModule('node:os').availableParallelism() > 1 ? startThread() : undefined;
}
