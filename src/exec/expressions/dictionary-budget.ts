// What all the dictionaries of one thread may hold together.

import { type Kernel, NONE, type StoreHandle } from '../../kernel/kernel.ts';

/** What an empty table takes, and what the kernel's cache of its recent keys adds. */
const TABLE_BYTES = 32 << 10;
const RECENT_KEYS_BYTES = 256 << 10;
/** However small the budget: so many serve the derived columns of any ordinary query. */
const FEWEST_TABLES = 32;
const FEWEST_CACHES = 8;

export class DictionaryBudget {
  private readonly bytes: number;
  private used = 0;
  private tables = 0;
  /** All that they have ever taken in. */
  addedBytes = 0;

  constructor(bytes: number) {
    this.bytes = bytes;
  }

  /** A new table, or NONE if there is no room. Of thousands, the later ones get no cache, and the last no table. */
  createTable({ call }: Kernel): StoreHandle {
    const hasRoom = (bytes: number, fewest: number) => this.tables < Math.max(this.bytes / 2 / bytes, fewest);
    if (!hasRoom(TABLE_BYTES, FEWEST_TABLES)) return NONE;
    const table = call.createStore(call.createLayout(NONE, 0));
    if (!hasRoom(RECENT_KEYS_BYTES, FEWEST_CACHES)) call.disableKeyCache(table);
    this.tables++;
    return table;
  }

  note(change: number): void {
    this.used += change;
    this.addedBytes += Math.max(change, 0);
  }

  /** A large one gives way when all are too large; a small one is not worth emptying. */
  isExceededBy(bytes: number): boolean {
    return this.used > this.bytes && bytes * Math.max(16, this.tables * 2) > this.used;
  }
}
