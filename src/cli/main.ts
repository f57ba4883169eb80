import { RunError } from '../base/errors.ts';
import { cleanUpOnSignals } from '../output/clean-up.ts';
import { reportFailure } from './failures.ts';
import { createProgram, withDefaultCommand } from './program.ts';

let hasEnded = false;

// All writes are synchronous, so nothing is lost by leaving at once, and an open pipe or an idle thread cannot hold it up.
function end(code: number): never {
  hasEnded = true;
  process.exit(code);
}

function fail(error: unknown): never {
  end(reportFailure(error));
}

// A job's own code may run on this thread, and a run that it cuts short must not pass for a success.
process.on('exit', (code) => {
  if (code === 0 && !hasEnded)
    process.exitCode = reportFailure(new RunError('the run stopped before its end. A job must not call process.exit.'));
});
cleanUpOnSignals();
process.on('uncaughtException', fail);
const args = withDefaultCommand(process.argv.slice(2));
createProgram(args[0])
  .parseAsync(args, { from: 'user' })
  .then(() => end(0), fail);
