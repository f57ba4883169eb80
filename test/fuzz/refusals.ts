import { LogfoldError } from '../../src/base/errors.ts';

/** Whether an error was meant for the user, and shows nothing of the program's insides. */
export function isRefusal(error) {
  return error instanceof LogfoldError && !/undefined|\[object |\n +at /.test(error.message);
}

export function unlessRefused(promise) {
  return promise.catch((error) => {
    if (!isRefusal(error)) throw error;
  });
}
