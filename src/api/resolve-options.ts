// Checks the ranges of a call's options and settles their defaults. Nothing below the library sees the options themselves.

import { UsageError } from '../base/errors.ts';
import { CLIENT_SOURCES } from '../formats/columns/client.ts';
import { csv, withHeader } from '../formats/definitions/csv.ts';
import { regexFormat } from '../formats/definitions/regex.ts';
import type { Format } from '../formats/format.ts';
import { patternsInFile } from '../formats/pattern/pattern-file.ts';
import { patternFormat } from '../formats/pattern/pattern-layout.ts';
import { readPattern } from '../formats/pattern/pattern-text.ts';
import { formatNamed } from '../formats/table.ts';
import { type ClusterOptions, RUNNERS } from '../runners/cluster/options.ts';
import { Budget } from '../session/budget.ts';
import type { Program, Request, Watcher } from '../session/request.ts';
import type { SkipBound } from '../source/ledger.ts';
import type { SourceOptions } from '../source/open-source.ts';
import { checkEncoding } from '../storage/encodings.ts';
import { resolveZone } from '../time/zone.ts';
import type { QueryOptions } from './options.ts';

/** A query's options, and what the command and the writers add to them. */
export type RunOptions = QueryOptions &
  Partial<Pick<Request, 'following' | 'remoteFolder'> & Pick<Watcher, 'keepAlive' | 'onJobNotice'>> & {
    readonly reducers?: number;
    readonly partitionBy?: string;
  };

const CLUSTER_FLAGS = {
  define: '-D',
  queue: '--queue',
  node: '--node',
  shipNode: '--ship-node',
  mergeTasks: '--merge-tasks',
};
/** A container takes seconds to start, in which a task reads about this much. */
const CLUSTER_SPLIT_BYTES = 1 << 30;
const CLUSTER_TASK_MEMORY = 512 << 20;

function checkCounts(counts: Record<string, number | undefined>): void {
  for (const [name, value] of Object.entries(counts))
    if (value !== undefined && !(Number.isInteger(value) && value >= 1))
      throw new UsageError(`${name} must be a whole number from 1 up.`);
}

function clusterOf({
  on = 'local',
  define,
  queue,
  node,
  shipNode,
  mergeTasks,
}: ClusterOptions): ClusterOptions | undefined {
  const cluster = { on, define, queue, node, shipNode, mergeTasks };
  if (on === 'local') {
    const stray = Object.entries(CLUSTER_FLAGS).find(
      ([name]) => cluster[name as keyof typeof CLUSTER_FLAGS] !== undefined,
    );
    if (stray) throw new UsageError(`${stray[1]} is for a cluster. Add --on hadoop or --on spark.`);
    return undefined;
  }
  if (!RUNNERS.includes(on)) throw new UsageError(`--on must be one of ${RUNNERS.join(', ')}.`);
  const setting = define?.find((text) => !/^[^=]+=/.test(text));
  if (setting !== undefined) throw new UsageError(`-D takes NAME=VALUE, and '${setting}' is not that.`);
  checkCounts({ '--merge-tasks': mergeTasks });
  return cluster;
}

function skipBoundOf(maxSkipped: QueryOptions['maxSkipped'] = '50%'): SkipBound {
  const percent =
    typeof maxSkipped === 'string' && /^[\d.]+%$/.test(maxSkipped) ? Number(maxSkipped.slice(0, -1)) : Number.NaN;
  if (percent <= 100) return percent === 0 ? { lines: 0 } : { share: percent / 100 };
  if (typeof maxSkipped === 'number' && Number.isInteger(maxSkipped) && maxSkipped >= 0) return { lines: maxSkipped };
  throw new UsageError('--max-skipped must be a number of lines, or a percentage such as 5%.');
}

export function resolveRequest(options: RunOptions): Request {
  const { where, since, until, level, partitionBy } = options;
  const { rejects, maxSkipped, threads, memory, chunkBytes, splitBytes } = options;
  const { signal, onNotice = () => {}, onJobNotice = onNotice, onProgress, keepAlive } = options;
  const cluster = clusterOf(options);
  checkCounts({ '--threads': threads, chunkBytes, splitBytes });
  // On a cluster, the memory is that of each task, which has one thread.
  const ofTask = cluster && {
    threads: 1,
    memory: memory ?? CLUSTER_TASK_MEMORY,
    splitBytes: splitBytes ?? CLUSTER_SPLIT_BYTES,
  };
  return {
    clauses: { where, since, until, level, partitionBy },
    bound: skipBoundOf(maxSkipped),
    hasBound: maxSkipped !== undefined,
    rejects,
    readsAll: options.counters === true || rejects !== undefined || maxSkipped !== undefined,
    budget: new Budget({ threads, memory, chunkBytes, splitBytes, ...ofTask }),
    parts: options.reducers,
    remoteFolder: options.remoteFolder,
    cluster,
    following: options.following,
    watcher: { signal, onNotice, onJobNotice, onProgress, keepAlive },
  };
}

function formatOfPatterns({ pattern = [], patternFile = [] }: QueryOptions): Format {
  const patterns = [...[pattern].flat().map(readPattern), ...[patternFile].flat().flatMap(patternsInFile)];
  if (patterns.length === 0) throw new UsageError('the list of patterns is empty. Give one, or leave the option out.');
  return patternFormat(patterns);
}

function formatOf(options: QueryOptions): Format | undefined {
  const { format, regex, header } = options;
  const pattern = options.pattern ?? options.patternFile;
  if ([format, pattern, regex].filter((option) => option !== undefined).length > 1)
    throw new UsageError('give only one of --format, --pattern and --regex.');
  const made = pattern !== undefined ? formatOfPatterns(options) : regex !== undefined ? regexFormat(regex) : undefined;
  const named = format === undefined ? made : formatNamed(format);
  return header === undefined ? named : withHeader(named ?? csv, header);
}

export function resolveSource(
  options: QueryOptions,
  { budget, following }: Request,
  { needed }: Partial<Program> = {},
): Omit<SourceOptions, 'hasBound'> {
  const { exclude = [], header, client, tz, year, geo, lang } = options;
  const inputs = [options.input].flat();
  if (inputs.length === 0 || inputs.some((path) => typeof path !== 'string'))
    throw new UsageError('input must be a path, or a list of one or more paths.');
  if (year !== undefined && !(Number.isInteger(year) && year >= 1970 && year <= 9999))
    throw new UsageError('--year must be a year from 1970 to 9999.');
  if (client !== undefined && !CLIENT_SOURCES.includes(client))
    throw new UsageError('--client must be peer or forwarded.');
  if (lang !== undefined && lang !== 'en' && lang !== 'zh') throw new UsageError('--lang must be en or zh.');
  return {
    inputs,
    exclude,
    format: formatOf(options),
    needed,
    header,
    encoding: options.encoding === undefined ? undefined : checkEncoding(options.encoding),
    client,
    zone: tz === undefined ? undefined : resolveZone(tz),
    year,
    geo,
    lang,
    isFollowed: following !== undefined,
    limits: budget,
  };
}
