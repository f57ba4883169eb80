import { getSystemErrorMap } from 'node:util';

/** The code of a failed system call, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why a call failed, in words: "permission denied", without the name of the call and its arguments. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno, syscall } = error as NodeJS.ErrnoException;
  return (syscall && errno && getSystemErrorMap().get(errno)?.[1]) || error.message;
}
