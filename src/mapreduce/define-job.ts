import type { JobParameter } from '../plan/plan.ts';
import type { LogRecords } from './log-records.ts';
import type { Writable, WritableComparable } from './writables/writables.ts';

export type Params = Readonly<Record<string, JobParameter | undefined>>;
type Widened<Value> = Value extends boolean ? boolean : Value extends number ? number : Value;

/** A job's side of the run. */
export interface JobContext<Key, Value, Given = unknown> {
  /** The pair is copied at once, so its objects may be used again. */
  readonly emit: (key: Key, value: Value) => void;
  /** Adds to a named counter, 1 by default. */
  readonly count: (name: string, amount?: number) => void;
  readonly params: { readonly [Name in keyof Given]: Widened<Given[Name]> };
}

/** `values` is a stream, in input order. It can be read once, and only during the call. */
export type Reducer<Key, Value, OutKey = Key, OutValue = Value, Given = unknown> = (
  key: Key,
  values: Iterable<Value>,
  job: JobContext<OutKey, OutValue, Given>,
) => void;

type Input<Format> = Format extends keyof LogRecords ? LogRecords[Format] : string;
type FieldOf<Key> = Key extends object ? keyof Key & string : never;

export interface Job<
  Key = unknown,
  Value = unknown,
  OutKey = Key,
  OutValue = Value,
  Format extends keyof LogRecords | undefined = keyof LogRecords | undefined,
  Given extends Params = Params,
> {
  /** The types of what `map` emits. */
  readonly key: WritableComparable<Key>;
  readonly value: Writable<Value>;
  /** The types of what `reduce` emits, where they differ. */
  readonly output?: { readonly key: Writable<OutKey>; readonly value: Writable<OutValue> };
  /** With a format, `map` gets its records. Without one it gets every line. */
  readonly format?: Format;
  /** Fields that a log's first lines may lack. Those listed are read with the rest, and are in a record's copies. */
  readonly fields?: readonly string[];
  /** The parameters and their defaults, whose types they take. */
  readonly params?: Given;
  /** For a secondary sort: the first fields of a record key. One call of `reduce` gets all keys that agree on them. */
  readonly groupBy?: NoInfer<FieldOf<Key> | readonly FieldOf<Key>[]>;
  readonly map: NoInfer<(input: Input<Format>, job: JobContext<Key, Value, Given>) => void>;
  /** Shortens a stretch of one key's values before the shuffle. It may run any number of times, or not at all. */
  readonly combine?: NoInfer<Reducer<Key, Value, Key, Value, Given>>;
  /** Without it, what `map` emits is the output, in input order. */
  readonly reduce?: NoInfer<Reducer<Key, Value, OutKey, OutValue, Given>>;
  /** The part file for a key, from 0. The default is Hadoop's HashPartitioner. */
  readonly partition?: NoInfer<(key: Key, reducers: number) => number>;
}

/**
 * Gives a job its types. A job file has the result as its default export.
 *
 * @example
 * export default defineJob({
 *   key: text,
 *   value: long,
 *   map(line, job) {
 *     for (const word of line.split(' ')) job.emit(word, 1);
 *   },
 *   reduce(word, counts, job) {
 *     let total = 0;
 *     for (const count of counts) total += count;
 *     job.emit(word, total);
 *   },
 * });
 */
export function defineJob<
  Key,
  Value,
  OutKey = Key,
  OutValue = Value,
  Format extends keyof LogRecords | undefined = undefined,
  Given extends Params = Readonly<Record<string, string | undefined>>,
>(job: Job<Key, Value, OutKey, OutValue, Format, Given>): Job<Key, Value, OutKey, OutValue, Format, Given> {
  return job;
}
