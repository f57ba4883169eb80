// One WebHDFS operation, tried on each name node in turn and a bounded number of times.

import { userInfo } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { RunError } from '../../base/errors.ts';
import { reasonOf } from '../../base/system-error.ts';
import { escapePath } from '../paths.ts';
import { locate } from './location.ts';

export const ROUNDS = 5;
const FIRST_PAUSE_MS = 100;
const PASSING = ['StandbyException', 'RetriableException', 'ObserverRetryOnActiveException', 'SafeModeException'];

/** The name nodes that last answered. */
const active = new Set<string>();

export class HdfsError extends RunError {
  /** The name of Hadoop's exception, where it gave one. */
  readonly exception: string | undefined;

  constructor(message: string, exception?: string) {
    const token = process.env.LOGFOLD_HDFS_TOKEN;
    const told = message.replace(/delegation=[^&\s]*/g, 'delegation=…');
    super(token ? told.replaceAll(token, '…') : told);
    this.exception = exception;
  }
}

class Refusal extends HdfsError {
  readonly isFinal: boolean;

  constructor(message: string, exception: string | undefined, status: number) {
    super(message, exception);
    this.isFinal = status < 500 && !PASSING.includes(exception ?? '');
  }
}

export async function checked(response: Response): Promise<Response> {
  if (response.status < 400) return response;
  const { exception, message } = (await response.json().catch(() => ({})))?.RemoteException ?? {};
  const reason =
    response.status === 401
      ? 'HDFS asks for credentials. Put a delegation token in LOGFOLD_HDFS_TOKEN'
      : String(message ?? `the server answered with status ${response.status}`).split('\n')[0];
  throw new Refusal(reason as string, exception, response.status);
}

export function backOff(round: number): Promise<void> {
  return pause(FIRST_PAUSE_MS * 2 ** round);
}

/** `finish` takes the answer, and is tried again with it. */
export async function request<Result>(
  method: string,
  url: string,
  parameters: Record<string, string>,
  finish: (response: Response) => Promise<Result>,
): Promise<Result> {
  const { path, nameNodes } = await locate(url);
  const { LOGFOLD_HDFS_TOKEN: token, HADOOP_USER_NAME: user } = process.env;
  const identity: Record<string, string> = token ? { delegation: token } : { 'user.name': user || userInfo().username };
  const query = new URLSearchParams({ ...parameters, ...identity });
  let failure: unknown;
  for (let round = 0; round < ROUNDS; round++) {
    if (round > 0) await backOff(round);
    for (const node of nameNodes.toSorted((one, other) => Number(active.has(other)) - Number(active.has(one)))) {
      try {
        const address = `${node}/webhdfs/v1${escapePath(path)}?${query}`;
        const response = await fetch(address, { method, redirect: method === 'GET' ? 'follow' : 'manual' });
        const result = await finish(await checked(response));
        active.add(node);
        return result;
      } catch (error) {
        if (error instanceof Refusal && error.isFinal) throw error;
        active.delete(node);
        const reason = reasonOf((error as Error).cause ?? error);
        failure =
          error instanceof Refusal ? error : new HdfsError(`no answer from ${node} or its data node (${reason})`);
      }
    }
  }
  throw failure;
}
