// One job on a cluster, from the files that it ships to the reports of its tasks.

import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RunError, UsageError } from '../../base/errors.ts';
import { reasonOf } from '../../base/system-error.ts';
import { functionsIn, partsOf } from '../../plan/walk.ts';
import { readRange } from '../../storage/byte-source.ts';
import { storageOf } from '../../storage/schemes.ts';
import { commandOf, ENGINES, type Engine } from './engines.ts';
import { glueJar, packageFile } from './glue.ts';
import { inBatches } from './in-batches.ts';
import { type ClusterJob, reducersOf, SHIPPED, type TaskReport } from './job.ts';
import type { ClusterOptions } from './options.ts';
import { filesIn, scratchFolder, uriOf } from './staging.ts';
import { submit, type Watcher } from './submit.ts';
import { decode, encode } from './wire.ts';

export interface JobRequest {
  readonly job: ClusterJob;
  /** Where its tasks write. */
  readonly folder: string;
  /** For each map task: where its input starts, and how much there is. */
  readonly places: readonly (readonly [uri: string, offset: number, bytes: number])[];
  readonly memory: number;
}

export interface Reports {
  readonly folder: string;
  readonly map: readonly TaskReport[];
  readonly reduce: readonly TaskReport[];
}

/** Fills a folder with all that a task needs, and gives the paths. */
function pack(folder: string, job: ClusterJob, { shipNode, node = process.execPath }: ClusterOptions): string[] {
  const { work } = job;
  const { geo } = work.settings;
  const sources = new Map([
    [SHIPPED.start, packageFile('dist/task-start.cjs')],
    [SHIPPED.task, packageFile('dist/task.cjs')],
  ]);
  if (shipNode) sources.set(SHIPPED.node, node);
  if (functionsIn(partsOf(work)).has('$place')) {
    for (const name of ['places.json', ...(geo ? [] : ['ipv4.bin', 'ipv6.bin'])])
      sources.set(name, packageFile(`data/${name}`));
    if (geo) sources.set(SHIPPED.geo, geo);
  }
  mkdirSync(folder);
  for (const [name, source] of sources) {
    try {
      copyFileSync(source, join(folder, name));
    } catch (error) {
      throw new RunError(`cannot ship ${source}: ${reasonOf(error)}`);
    }
  }
  const settings = { ...work.settings, geo: geo && SHIPPED.geo };
  writeFileSync(join(folder, SHIPPED.job), encode({ ...job, work: { ...work, settings } }));
  return readdirSync(folder).map((name) => join(folder, name));
}

/** Gives the cause of a failure as far as the engine's log tells it. */
async function packAndSubmit(engine: Engine, request: JobRequest, options: ClusterOptions, watcher: Watcher) {
  const { job, folder, places, memory } = request;
  const command = commandOf(engine);
  using scratch = scratchFolder();
  const storage = await storageOf(folder);
  const [jar, folderUri] = await Promise.all([glueJar(engine, command), uriOf(folder), storage.makeFolder(folder)]);
  const tasks = join(scratch.path, 'tasks');
  writeFileSync(tasks, places.map((place) => `${place.join(' ')}\n`).join(''));
  const node = options.shipNode ? `./${SHIPPED.node}` : (options.node ?? 'node');
  const args = engine.argumentsFor({
    ...options,
    jar,
    files: pack(join(scratch.path, 'shipped'), job, options),
    settings: { 'logfold.folder': folderUri, 'logfold.tasks': tasks, 'logfold.node': node },
    folderUri,
    reducers: reducersOf(job),
    megabytes: Math.ceil(memory / 2 ** 20),
  });
  return await submit(engine, [command, ...args], scratch.path, watcher);
}

export async function runJob(request: JobRequest, options: ClusterOptions, watcher: Watcher): Promise<Reports> {
  const { job, folder, places } = request;
  const engine = ENGINES[options.on as keyof typeof ENGINES];
  const verdict = await packAndSubmit(engine, request, options, watcher);
  const sizes = await filesIn(folder);
  const read = (name: string) => readRange(`${folder}/${name}`, 0, sizes.get(name) ?? 0);
  const maps = places.map((_place, task) => `map-${task}`);
  const reduces = Array.from({ length: reducersOf(job) }, (_reducer, task) => `reduce-${task}`);
  const unfinished = [...maps, ...reduces].filter((task) => !sizes.has(`${task}.report`));
  if (verdict !== undefined || unfinished.length > 0) {
    const failed = unfinished.find((task) => sizes.get(`${task}.failure`));
    // The note starts with the exit code.
    const note = failed && (await read(`${failed}.failure`)).toString().trimEnd();
    if (note) throw new (note.startsWith('2') ? UsageError : RunError)(note.slice(1));
    const cause = verdict ?? `${unfinished[0]} left nothing in ${folder}`;
    throw new RunError(`the ${engine.title} job failed: ${cause}\nSet LOGFOLD_DEBUG=1 to see ${engine.command}'s log.`);
  }
  const reportOf = async (task: string): Promise<TaskReport> => decode(await read(`${task}.report`));
  return { folder, map: await inBatches(maps, reportOf), reduce: await inBatches(reduces, reportOf) };
}
