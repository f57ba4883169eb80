// A task's side of whatever runs it, and what the task sends back.

export type Encoding = 'tsv' | 'csv' | 'jsonl' | 'json' | 'raw' | 'columns';

/** Rows in their final form. They leave as bytes, written by the thread that computed them. */
export interface RowBlock {
  readonly kind: 'rows';
  readonly output: number;
  readonly part: number;
  readonly rows: number;
  readonly data: Uint8Array<ArrayBuffer>;
  /** For packed columns, the zone in which to show their times. */
  readonly zone?: string;
}

export type Block = RowBlock | { readonly kind: 'rejects'; readonly data: Uint8Array<ArrayBuffer> };

export interface TaskContext {
  readonly index: number;
  /** The place of its rows in the input's order. Unlike the index, it tells the segments of one stream apart. */
  readonly rank: number;
  send(block: Block): void;
  progress(bytes: number): void;
  /** To be awaited between chunks. False once the task's result is no longer wanted. */
  proceed(): boolean | Promise<boolean>;
  /** Says that no later task is needed. */
  suffice(): void;
}
