/** A failure that a user can act on: its message names the cause, the place and the remedy. */
export class LogfoldError extends Error {
  override name = 'LogfoldError';
}

/** The call itself is wrong: an unknown option, a bad query. The command exits with 2. */
export class UsageError extends LogfoldError {
  override name = 'UsageError';
}

/** The call was right but the run failed: unreadable input, a sum past 64 bits. The command exits with 1. */
export class RunError extends LogfoldError {
  override name = 'RunError';
}
