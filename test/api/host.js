// What a test's program needs in order to see what its queries leave behind.

import { openSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { query } from '../../dist/index.js';

export const workers = { started: 0, running: 0 };

process.on('worker', (worker) => {
  workers.started++;
  workers.running++;
  worker.on('exit', () => workers.running--);
});

const descriptors = () => readdirSync('/dev/fd').length;

/** Gives a function that counts what is still open, once it has had a moment to close. */
export async function watchLeftovers() {
  // Node keeps a spare descriptor from its first socket on.
  const { Socket } = await import('node:net');
  new Socket({ fd: openSync('spare', 'r+'), writable: false }).destroy();
  await query('SELECT 1 FROM log', { input: import.meta.filename, format: 'lines' });
  const before = descriptors();
  return async () => {
    // Node tells of a new worker only in the next turn.
    await sleep(0);
    for (let tries = 0; tries < 3000 && (workers.running > 0 || descriptors() > before); tries++) await sleep(20);
    return { workers: workers.running, descriptors: descriptors() - before };
  };
}

/** Collects garbage, and lets the finalizers run. */
export async function collect() {
  for (let pass = 0; pass < 3; pass++) await sleep(10, globalThis.gc());
}

/** Waits until a number has stopped changing. */
export async function settled(read) {
  for (let before; before !== read(); await sleep(400)) before = read();
  return read();
}
