import { LogfoldError, RunError, UsageError } from '../base/errors.ts';
import { RowError } from '../exec/batch.ts';

/** An error as it crosses between threads. */
export interface Failure {
  readonly kind: 'usage' | 'run' | 'defect';
  readonly message: string;
  readonly line?: number | undefined;
}

export function failureOf(error: unknown): Failure {
  if (!(error instanceof LogfoldError))
    return { kind: 'defect', message: error instanceof Error ? (error.stack ?? error.message) : String(error) };
  return {
    kind: error instanceof UsageError ? 'usage' : 'run',
    message: error.message,
    line: error instanceof RowError ? error.line : undefined,
  };
}

export function errorOf({ kind, message }: Failure, place = ''): Error {
  if (kind === 'defect') return new Error(message);
  return kind === 'usage' ? new UsageError(message) : new RunError(place + message);
}
