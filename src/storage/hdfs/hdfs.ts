// Files and folders on HDFS, through WebHDFS.

import { once } from 'node:events';
import { basename, dirname } from 'node:path/posix';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { reasonOf } from '../../base/system-error.ts';
import { within } from '../paths.ts';
import type { Entry, Status, Storage } from '../storage.ts';
import { locate } from './location.ts';
import { backOff, checked, HdfsError, ROUNDS, request } from './request.ts';

interface FileStatus {
  readonly pathSuffix: string;
  readonly type: 'FILE' | 'DIRECTORY' | 'SYMLINK';
  readonly length: number;
  readonly modificationTime: number;
  readonly fileId?: number;
}

/** So many names fit in one URL. */
const JOINED_AT_ONCE = 16;
/** As long as `fetch` waits. */
const SILENCE_MS = 300_000;

const json = (response: Response) => response.json();
/** Some operations tell of a failure with status 200. */
const succeeded = async (response: Response): Promise<boolean> => (await response.json()).boolean === true;
const nothing = async (response: Response) => void (await response.arrayBuffer());

async function resolve(url: string): Promise<string> {
  const { root, path } = await locate(url);
  return root + path;
}

function statusOf({ type, length, modificationTime, fileId }: FileStatus, identity: string): Status {
  const kind = type === 'FILE' ? 'file' : 'folder';
  return { kind, identity, size: length, modified: modificationTime, version: fileId?.toString() };
}

async function homeBeside(url: string): Promise<string> {
  const { root } = await locate(url);
  return root + (await request('GET', `${root}/`, { op: 'GETHOMEDIRECTORY' }, json)).Path;
}

async function stat(url: string): Promise<Status | undefined> {
  try {
    return statusOf((await request('GET', url, { op: 'GETFILESTATUS' }, json)).FileStatus, await resolve(url));
  } catch (error) {
    if (error instanceof HdfsError && error.exception === 'FileNotFoundException') return undefined;
    throw error;
  }
}

async function list(url: string): Promise<Entry[]> {
  const entries: FileStatus[] = [];
  for (let remaining = 1; remaining > 0; ) {
    // The documented `startAfter` is ignored by some servers. Hadoop's own client writes it in lower case.
    const startafter = entries.at(-1)?.pathSuffix;
    const page = await request('GET', url, { op: 'LISTSTATUS_BATCH', ...(startafter && { startafter }) }, json);
    entries.push(...page.DirectoryListing.partialListing.FileStatuses.FileStatus);
    remaining = page.DirectoryListing.remainingEntries;
    if (remaining > 0 && entries.at(-1)?.pathSuffix === startafter) throw new HdfsError('its listing does not advance');
  }
  const folder = await resolve(url);
  return entries.map((entry) => {
    const { pathSuffix: name, type } = entry;
    const status = statusOf(entry, within(folder, name));
    return { name, path: within(url, name), kind: type === 'FILE' ? 'file' : 'folder', status };
  });
}

/** A connection that breaks is taken up where it broke. */
async function* read({ path: url }: { path: string }, start: number, end: number): AsyncGenerator<Uint8Array> {
  let reason = 'it is shorter than it was';
  for (let position = start, stalls = 0; position < end; stalls++) {
    if (stalls === ROUNDS) throw new HdfsError(reason);
    if (stalls > 1) await backOff(stalls);
    const range = { op: 'OPEN', offset: String(position), length: String(end - position) };
    const { body } = await request('GET', url, range, async (response) => response);
    try {
      for await (const bytes of body as unknown as AsyncIterable<Uint8Array>) {
        position += bytes.length;
        stalls = 0;
        yield bytes;
      }
    } catch (error) {
      reason = reasonOf((error as Error).cause ?? error);
    }
  }
}

/** A data node says "100 Continue" unasked, which `fetch` takes for a broken answer. */
async function upload(address: string, content: AsyncIterable<Uint8Array>): Promise<Response> {
  const { request: send } = await (address.startsWith('https:') ? import('node:https') : import('node:http'));
  const headers = { 'content-type': 'application/octet-stream', 'transfer-encoding': 'chunked' };
  const sending = send(address, { method: 'PUT', headers, agent: false, timeout: SILENCE_MS });
  sending.on('timeout', () => sending.destroy(new Error('timed out')));
  // A failure to send shows in the answer, or in the lack of one.
  pipeline(content, sending).catch((error) => sending.destroy(error));
  const [answer] = await once(sending, 'response');
  return new Response((await text(answer)) || null, { status: answer.statusCode });
}

async function write(url: string, content: () => AsyncIterable<Uint8Array>): Promise<void> {
  await request('PUT', url, { op: 'CREATE', overwrite: 'true' }, async (redirect) => {
    await nothing(redirect);
    await checked(await upload(redirect.headers.get('location') as string, content()));
  });
}

async function makeFolder(url: string, isPrivate = false): Promise<void> {
  const isMade = await request('PUT', url, { op: 'MKDIRS', ...(isPrivate && { permission: '700' }) }, succeeded);
  if (!isMade) throw new HdfsError(`HDFS refused to make ${url}`);
}

/**
 * A plain RENAME moves the source into a destination that is a folder, and gateways such as HttpFS ignore the
 * `renameoptions` that would forbid it. So a source that keeps its name is moved into the parent of `to`, which fails
 * in one step if anything has that name there. A source may take a new name only in a folder that no one else writes to.
 */
async function rename(from: string, to: string): Promise<void> {
  const { path } = await locate(to);
  const destination = basename(from) === basename(path) ? dirname(path) : path;
  if (await request('PUT', from, { op: 'RENAME', destination }, succeeded)) return;
  const [source, target] = await Promise.all([stat(from), stat(to)]);
  // An earlier try did it, and its answer was lost.
  if (!source && target) return;
  throw new HdfsError(
    target ? 'it already exists. Remove it, or choose a new name.' : `HDFS refused to move ${from} to ${to}`,
  );
}

/** HDFS will not move blocks everywhere: not in an encryption zone, for one. */
async function concat([first, ...others]: readonly string[]): Promise<boolean> {
  const paths = await Promise.all(others.map(async (url) => (await locate(url)).path));
  // Commas separate the sources, and have no escape.
  if (paths.some((path) => path.includes(','))) return false;
  try {
    while (paths.length > 0) {
      const sources = paths.splice(0, JOINED_AT_ONCE).join(',');
      await request('POST', first as string, { op: 'CONCAT', sources }, nothing);
    }
    return true;
  } catch (error) {
    if (error instanceof HdfsError && error.exception) return false;
    throw error;
  }
}

async function remove(url: string): Promise<void> {
  await request('DELETE', url, { op: 'DELETE', recursive: 'true' }, nothing);
}

export const hdfs: Storage = { resolve, stat, list, read, write, makeFolder, rename, remove, concat, homeBeside };
