// The root of the bundle that the command and its worker threads both run. Each loads only its own part.

import type { Worker } from 'node:worker_threads';

export async function command(firstWorker: Worker | undefined): Promise<void> {
  if (firstWorker) (await import('../runners/threads/spare-thread.ts')).keepSpareThread(firstWorker);
  await import('../cli/main.ts');
}

export const worker = () => import('../runners/threads/worker.ts');
