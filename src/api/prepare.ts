import type { PreparedQuery } from '../session/prepare-query.ts';
import type { Program } from '../session/request.ts';
import { Session } from '../session/session.ts';
import { type RunOptions, resolveRequest, resolveSource } from './resolve-options.ts';

export type Prepare = (program: Program, options: RunOptions) => Promise<PreparedQuery>;

/** In a session of its own, which ends with the query. */
export const prepareAlone: Prepare = async (program, options) => {
  const request = resolveRequest(options);
  using session = new Session(resolveSource(options, request, program));
  return await session.prepare(program, request);
};

/** The options with each notice kept in a list as well. */
export function noting<Options extends RunOptions>(options: Options, notices: string[]): Options {
  const onNotice = (message: string) => {
    notices.push(message);
    options.onNotice?.(message);
  };
  return { ...options, onNotice };
}
