// The steps of a walk through any storage. A failure names the place that could not be read.

import { unreadable } from '../../storage/input-file.ts';
import type { Entry, Status, Storage } from '../../storage/storage.ts';
import { inRotationOrder } from './rotation-order.ts';

/** A path, with as much as is known of it yet. The empty path is the current folder. */
export type Found = Pick<Entry, 'path' | 'kind' | 'status'>;

export async function statusOf(storage: Storage, { path, status }: Found): Promise<Status | undefined> {
  try {
    return status ?? (await storage.stat(path || '.'));
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** In reading order. */
export async function entriesOf(storage: Storage, folder: string): Promise<Entry[]> {
  try {
    return inRotationOrder(await storage.list(folder), ({ kind }) => kind === 'folder');
  } catch (error) {
    throw unreadable(folder || '.', error);
  }
}
