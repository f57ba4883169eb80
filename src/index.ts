// The declarations that this file reaches must need neither Node's types nor the kernel's. The build leaves out what a
// comment tags as internal.

export { type Inspection, inspect } from './api/inspect.ts';
export { open, type Session } from './api/open.ts';
export type { InputOptions, QueryOptions, SessionQueryOptions } from './api/options.ts';
export { type Cell, type QueryResult, type QueryStream, query, type Row, stream } from './api/query.ts';
export { type JobOptions, type JobResult, runJob } from './api/run-job.ts';
export { type WriteReportOptions, writeReport } from './api/write-report.ts';
export {
  type OutputType,
  type WriteJobFolderOptions,
  type WriteResultOptions,
  writeJobFolder,
  writeResult,
} from './api/write-result.ts';
export { LogfoldError, RunError, UsageError } from './base/errors.ts';
export * from './mapreduce/index.ts';
export type { Column, Value, ValueType } from './plan/values.ts';
export type { Overview, PanelResult } from './report/overview.ts';
export type { Counters, Progress } from './source/counters.ts';
