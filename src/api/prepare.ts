import type { PreparedQuery } from '../session/prepare-query.ts';
import type { Program, Request } from '../session/request.ts';
import { Session } from '../session/session.ts';
import { checkInputsAreSafe, checkOutputsDiffer, checkPipesDiffer, type Outputs } from './check-outputs.ts';
import { type RunOptions, resolveRequest, resolveSource } from './resolve-options.ts';

export type Prepare = (program: Program, options: RunOptions) => Promise<PreparedQuery>;

/** All that a run writes, checked as far as that can be before any of it is opened. */
export function outputsOf(result: Outputs, options: RunOptions & { readonly countersFile?: string }): Outputs {
  const outputs = { ...result, '--counters': options.countersFile, '--rejects': options.rejects };
  checkOutputsDiffer(outputs);
  checkPipesDiffer(outputs, [options.input].flat());
  return outputs;
}

/** Gives a query that will not write over its own input. */
export async function prepareIn(
  session: Session,
  program: Program,
  request: Request,
  outputs: Outputs,
): Promise<PreparedQuery> {
  using onFailure = new DisposableStack();
  const query = onFailure.use(await session.prepare(program, request));
  checkInputsAreSafe(outputs, query.inputs);
  onFailure.move();
  return query;
}

/** In a session of its own, which ends with the query. */
export async function prepareAlone(
  program: Program,
  options: RunOptions,
  outputs = outputsOf({}, options),
): Promise<PreparedQuery> {
  const request = resolveRequest(options);
  using session = new Session(resolveSource(options, request, program));
  return await prepareIn(session, program, request, outputs);
}

/** The options with each notice kept in a list as well. */
export function noting<Options extends RunOptions>(options: Options, notices: string[]): Options {
  const onNotice = (message: string) => {
    notices.push(message);
    options.onNotice?.(message);
  };
  return { ...options, onNotice };
}
