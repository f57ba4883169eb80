import { CommanderError } from 'commander';
import { LogfoldError, UsageError } from '../base/errors.ts';
import { errorCode, reasonOf } from '../base/system-error.ts';
import { printError, tellError } from './messages.ts';

const EXIT = { success: 0, failedRun: 1, wrongCall: 2 };
/** Windows says EOF. */
const CLOSED_PIPE = ['EPIPE', 'ECONNRESET', 'EOF'];

/** Whether the reader of the result has gone, as `head` does once it has enough. Of any other file, that is a failure. */
function isClosedPipe(error: LogfoldError): boolean {
  return CLOSED_PIPE.includes(errorCode(error.cause) ?? '') && error.message.startsWith('cannot write standard output');
}

/** Says what went wrong, and gives the exit code. */
export function reportFailure(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.wrongCall;
  if (error instanceof LogfoldError) {
    if (isClosedPipe(error)) return EXIT.success;
    tellError(error.message);
    return error instanceof UsageError ? EXIT.wrongCall : EXIT.failedRun;
  }
  tellError(`unexpected failure: ${reasonOf(error)}`);
  const trace = process.env.LOGFOLD_DEBUG && error instanceof Error && error.stack;
  printError(`${trace || 'Set LOGFOLD_DEBUG=1 to see where it happened.'}\n`);
  return EXIT.failedRun;
}
