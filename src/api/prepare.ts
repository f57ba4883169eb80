import type { PreparedQuery } from '../session/prepare-query.ts';
import type { Program, Request } from '../session/request.ts';
import { Session } from '../session/session.ts';
import { checkInputsAreSafe, checkOutputsDiffer, checkPipesDiffer } from './check-outputs.ts';
import { type RunOptions, resolveRequest, resolveSource } from './resolve-options.ts';

export type Prepare = (program: Program, options: RunOptions) => Promise<PreparedQuery>;

/** Gives a query that will not write its skipped lines over its own input. */
export async function prepareIn(
  session: Session,
  program: Program,
  request: Request,
  options: RunOptions,
): Promise<PreparedQuery> {
  const outputs = { '--rejects': options.rejects };
  checkOutputsDiffer(outputs);
  checkPipesDiffer(outputs, [options.input].flat());
  using onFailure = new DisposableStack();
  const query = onFailure.use(await session.prepare(program, request));
  checkInputsAreSafe(outputs, query.inputs);
  onFailure.move();
  return query;
}

/** In a session of its own, which ends with the query. */
export const prepareAlone: Prepare = async (program, options) => {
  const request = resolveRequest(options);
  using session = new Session(resolveSource(options, request, program));
  return await prepareIn(session, program, request, options);
};

/** The options with each notice kept in a list as well. */
export function noting<Options extends RunOptions>(options: Options, notices: string[]): Options {
  const onNotice = (message: string) => {
    notices.push(message);
    options.onNotice?.(message);
  };
  return { ...options, onNotice };
}
