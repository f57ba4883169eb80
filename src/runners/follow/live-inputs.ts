// Which inputs can still grow, and where each goes on after a rotation.

import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listInputs } from '../../source/listing/list-inputs.ts';
import { placeOf } from '../../source/listing/rotation-order.ts';
import type { SourceOptions } from '../../source/open-source.ts';
import { archiveKindOf } from '../../storage/archive-kind.ts';
import type { InputFile } from '../../storage/input-file.ts';
import { POLL_MS } from './follow-name.ts';
import { attempt, OpenLog } from './open-log.ts';

const LISTING_MS = 1000;

type Inputs = Pick<SourceOptions, 'inputs' | 'exclude'>;

const list = async ({ inputs, exclude }: Inputs) => (await listInputs(inputs, exclude)).map(({ file }) => file);

function seriesOf({ path }: InputFile): { name: string; date: string; isRotated: boolean } {
  const { stem, age, date } = placeOf(basename(path));
  return { name: join(dirname(path), stem), date, isRotated: age >= 0 };
}

/** A rotated file is read once: its name will soon be another's, whose lines have been counted. */
export function supersededAmong(files: readonly InputFile[]): (file: InputFile) => boolean {
  const all = files.map(seriesOf);
  const live = new Set(all.flatMap(({ name, isRotated }) => (isRotated ? [] : name)));
  const lastDates = new Map<string, string>();
  for (const { name, date } of all) if (date > (lastDates.get(name) ?? '')) lastDates.set(name, date);
  return (file) => {
    const { name, date, isRotated } = seriesOf(file);
    return isRotated && (live.has(name) || (date !== '' && date !== lastDates.get(name)));
  };
}

/** A log with the date in its name goes on in the next such file of its folder or glob. */
export function pathWatcher(first: InputFile, inputs: Inputs, until: AbortSignal): () => Promise<string> {
  let current = first;
  let listed = Date.now();
  return async () => {
    const { name, date } = seriesOf(current);
    if (date === '' || first.named || (Date.now() - listed < LISTING_MS && !until.aborted)) return current.path;
    listed = Date.now();
    const files = await list(inputs).catch(() => []);
    current =
      files.find((file) => file.size > 0 && seriesOf(file).name === name && seriesOf(file).date > date) ?? current;
    return current.path;
  };
}

function hasLine({ path, kind }: InputFile): boolean {
  using log = kind === 'file' ? attempt(() => OpenLog.open(path)) : undefined;
  if (!log) return true;
  const head = log.read();
  if (head === 'truncated' || log.isPacked || log.unreadBytes > 0 || archiveKindOf(head)) return true;
  // A JSON document needs no line end.
  return /[\r\n]|^[[{].*[\]}]$/.test(head.toString('latin1').trimStart());
}

/** The format cannot be told before there is a whole line. */
export async function waitForLine(inputs: Inputs, until: AbortSignal): Promise<void> {
  while (!until.aborted && !(await list(inputs)).some(hasLine)) await sleep(POLL_MS);
}
