// What a job file gets when it imports `logfold`.
//
// A job is bundled once into a `JobCode`, which is part of the plan, and each thread loads it as a `LoadedJob`. What
// `map` emits is serialized into `Pairs`, goes through the `Combiner` if there is one, and into a sorted store like any
// other stage's rows. The `ReduceTask` pulls the merge of those runs, and emits into an `Output`.

export { defineJob, type Job, type JobContext, type Reducer } from './define-job.ts';
export type {
  AccessRecord,
  AppRecord,
  EtlRecord,
  OpenRecord,
  SyslogRecord,
  TelecomRecord,
  TrackinfoRecord,
} from './log-records.ts';
export { record } from './writables/record.ts';
export {
  array,
  bigLong,
  deserialize,
  double,
  int,
  long,
  none,
  serialize,
  type TypeOf,
  text,
  type Writable,
  type WritableComparable,
} from './writables/writables.ts';
