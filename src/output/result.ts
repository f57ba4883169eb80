import type { Column } from '../plan/values.ts';

type Deliver = (block: {
  output?: number;
  part: number;
  rows: number;
  data: Uint8Array;
  zone?: string;
}) => void | Promise<void>;

/** Rows that are yet to be computed. A run gives them in order, and then its outcome, such as its counters. */
export interface Result<Outcome> {
  readonly columns: readonly Column[];
  readonly order: 'input' | 'key' | 'total';
  /** How much memory the writer may use. */
  readonly writerBytes?: number;
  /**
   * The bytes of a block last only until `deliver` is done with it. With `runsAhead`, which is the default for text,
   * the threads go on for longer while it is busy.
   */
  run(
    encoding: 'tsv' | 'csv' | 'jsonl' | 'json' | 'raw' | 'columns',
    deliver: Deliver,
    options?: { runsAhead: boolean },
  ): Promise<Outcome>;
}

export interface Sink {
  /** The bytes may change once it returns. */
  write(bytes: Uint8Array): void;
  /** The width of the terminal, where it is one. */
  readonly width?: number | undefined;
  notice(message: string): void;
}

export type ResultWriter = <Outcome>(result: Result<Outcome>, sink: Sink) => Promise<Outcome>;
