// The files behind an input on HDFS, by the rules of a local one.

import picomatch from 'picomatch';
import { RunError } from '../../base/errors.ts';
import { reasonOf } from '../../base/system-error.ts';
import { type PathTest, SHELL } from '../../source/listing/globs.ts';
import { isHiddenFrom, isPassedOver, PASSED_OVER } from '../../source/listing/passed-over.ts';
import { inRotationOrder } from '../../source/listing/rotation-order.ts';
import { within } from '../folders.ts';
import { type InputFile, unreadable } from '../input-file.ts';
import { listFolder, type Status, statusOf } from './files.ts';

type Found = readonly [url: string, status: Status];

async function entriesOf(url: string): Promise<Found[]> {
  const entries = await listFolder(url).catch((error) => Promise.reject(unreadable(url, error)));
  const named = entries.map((status) => ({
    status,
    name: status.pathSuffix,
    isDirectory: () => status.type !== 'FILE',
  }));
  return inRotationOrder(named).map(({ name, status }) => [within(url, name), status]);
}

async function* filesIn([url, status]: Found, isExcluded: PathTest): AsyncGenerator<Found> {
  if (status.type === 'FILE') return yield [url, status];
  for (const entry of await entriesOf(url)) {
    if (!isPassedOver(entry[1].pathSuffix) && !isExcluded(entry[0])) yield* filesIn(entry, isExcluded);
  }
}

async function* matches(found: Found, steps: readonly string[], isExcluded: PathTest): AsyncGenerator<Found> {
  const [[url, { type }], [step, ...rest]] = [found, steps];
  if (isExcluded(url)) return;
  if (step === undefined) return yield* filesIn(found, isExcluded);
  if (type === 'FILE') return;
  if (!picomatch.scan(step, SHELL).isGlob) {
    const next = within(url, step.replace(/\\(.)/g, '$1'));
    const status = await statusOf(next);
    if (status) yield* matches([next, status], rest, isExcluded);
    return;
  }
  if (step === '**') yield* matches(found, rest, isExcluded);
  const fits = picomatch(step, SHELL);
  for (const entry of await entriesOf(url)) {
    const isWanted = fits(entry[1].pathSuffix) && (step !== '**' || entry[1].type !== 'FILE');
    if (isWanted && !isHiddenFrom(step, entry[1].pathSuffix))
      yield* matches(entry, step === '**' ? steps : rest, isExcluded);
  }
}

function describe([path, { length, modificationTime, fileId = 0 }]: Found, named: boolean): InputFile {
  return { path, kind: 'file', size: length, modified: modificationTime, named, remoteId: fileId };
}

export async function listRemoteFiles(url: string, isExcluded: PathTest): Promise<InputFile[]> {
  const [, root = '', path = ''] = /^(\w+:\/\/[^/]*)(.*)$/s.exec(url) ?? [];
  const status = await statusOf(url).catch((error) => {
    throw new RunError(`cannot read ${url}: ${reasonOf(error)}`);
  });
  if (status?.type === 'FILE') return [describe([url, status], true)];
  if (!status && !picomatch.scan(path, SHELL).isGlob) throw new RunError(`cannot read ${url}: no such file or folder`);
  const found = status
    ? filesIn([url, status], isExcluded)
    : matches([`${root}/`, (await statusOf(`${root}/`)) as Status], path.split('/').filter(Boolean), isExcluded);
  const files: InputFile[] = [];
  for await (const file of found) files.push(describe(file, false));
  if (files.length > 0) return files;
  throw new RunError(status ? `${url} has no files to read. ${PASSED_OVER}` : `no file matches ${url}`);
}
