// Settles all that the tasks must agree on before any of them starts: the files, their format, the zone, the years.

import type { QueryOptions } from '../api/options.ts';
import { UsageError } from '../base/errors.ts';
import type { KeepAlive } from '../base/keep-alive.ts';
import { CLIENT_SOURCES, type ClientSource } from '../formats/columns/client.ts';
import { yearsFrom, yearsUpTo } from '../formats/detect/syslog-years.ts';
import type { Layout } from '../formats/format.ts';
import { schemaOf, withCommonColumns } from '../formats/schema.ts';
import { checkGeoFile } from '../functions/places/geo-file.ts';
import { hasColumn, type Schema } from '../plan/schema.ts';
import type { Settings } from '../plan/settings.ts';
import type { Following } from '../runners/follow/follow-runner.ts';
import { keepSpareThread, takeSpareThread } from '../runners/threads/spare-thread.ts';
import { isLongScan } from '../runners/threads/start-thread.ts';
import type { PartSetup } from '../schedule/work.ts';
import { checkRoom, fileBytesOf, memoryOf, mostWindowBytesOf, sampleBytesOf } from '../session/budget.ts';
import { checkEncoding } from '../storage/encodings.ts';
import type { Listing } from '../storage/input-file.ts';
import { resolveZone, Zone } from '../time/zone.ts';
import { HeldPipes, type OpenPipes } from './held-pipes.ts';
import { type Copy, withoutCopies } from './listing/copies.ts';
import { listInputs } from './listing/list-inputs.ts';
import { type Choice, chooseFormat, givenFormat } from './sampling/choose-format.ts';
import { withFirstClock } from './sampling/find-clock.ts';
import { type SampledFile, sampleInputs } from './sampling/sample-inputs.ts';
import { SampleStore } from './sampling/sample-store.ts';
import { isContinued, joinParts } from './sampling/table-parts.ts';

export interface SurveyOptions extends QueryOptions {
  /** The formats that a built-in job reads when none is given. */
  readonly formats?: readonly string[] | undefined;
  /** Whether a long scan would have workers. The first then starts while the files are sampled. */
  readonly expectsWorkers?: boolean;
  /** For a run that nobody may be waiting for. */
  readonly keepAlive?: KeepAlive;
  readonly following?: Following | undefined;
}

export interface SurveyedFile extends SampledFile {
  /** With the columns that every format has. Files with equal layouts share the object. */
  readonly layout: Layout;
  readonly setup: PartSetup;
}

export interface Survey {
  readonly choice: Omit<Choice, 'read'>;
  readonly copies: readonly Copy[];
  readonly files: readonly SurveyedFile[];
  readonly schema: Schema;
  readonly settings: Settings;
  readonly zoneReason: string;
  readonly encoding: string;
  readonly pipes: OpenPipes;
  /** The memory that it takes. */
  readonly heldBytes: number;
  /** Lets go of the pipes, the samples, and a worker that was started in vain. */
  close(): void;
}

function checkOptions({ input, year, client, lang }: QueryOptions): void {
  const paths: unknown[] = [input].flat();
  if (paths.length === 0 || paths.some((path) => typeof path !== 'string'))
    throw new UsageError('input must be a path, or a list of one or more paths.');
  if (year !== undefined && !(Number.isInteger(year) && year >= 1970 && year <= 9999))
    throw new UsageError('--year must be a year from 1970 to 9999.');
  if (client !== undefined && !CLIENT_SOURCES.includes(client))
    throw new UsageError('--client must be peer or forwarded.');
  if (lang !== undefined && lang !== 'en' && lang !== 'zh') throw new UsageError('--lang must be en or zh.');
}

/** Thousands of rotated files have a handful of layouts, and each is compiled only once. */
function sharedLayouts(client: ClientSource | undefined): (layout: Layout) => Layout {
  const known = new Map<Layout | string, Layout>();
  return (layout) => {
    const describe = () =>
      JSON.stringify([
        layout.scanner,
        layout.isSequential,
        layout.time,
        [...layout.columns],
        [...(layout.extras ?? [])],
      ]);
    const key = known.has(layout) ? layout : describe();
    const shared = known.get(key) ?? withCommonColumns(layout, client);
    known.set(key, shared).set(layout, shared);
    return shared;
  };
}

function setUpFiles({ read }: Choice, zone: string, { client, year }: QueryOptions): SurveyedFile[] {
  const shared = sharedLayouts(client);
  const local = new Zone(zone);
  const isSyslog = read.some(({ fit }) => fit.layout.scanner.kind === 'syslog');
  const given =
    isSyslog && year !== undefined
      ? yearsFrom(
          year,
          read.map(({ fit }) => fit.sample),
        )
      : [];
  const setups = new Map<string, PartSetup>();
  return read.map(({ file, isPlain, windowBytes, sample, isEmpty, oddity, fit }, index) => {
    const { headerLines = 0, part } = fit.layout;
    const { wrapper } = fit.sample;
    const years = isSyslog ? (given[index] ?? yearsUpTo(file.modified, local)) : undefined;
    const own = {
      wrapper,
      headerLines,
      years,
      directive: part?.directive,
      continues: part !== undefined,
      isContinued: isContinued(read, index),
    };
    const setup = setups.getOrInsert(JSON.stringify(own), own);
    // A spread would make each of thousands of these twice as large.
    return { file, isPlain, windowBytes, sample, isEmpty, oddity, fit, layout: shared(fit.layout), setup };
  });
}

function schemaOfFiles(files: readonly SurveyedFile[], isFormatGiven: boolean): Schema {
  const withLines = files.filter(({ isEmpty }) => !isEmpty);
  const schema = schemaOf([...new Set((withLines.length > 0 ? withLines : files).map(({ layout }) => layout))]);
  // An input with no line at all fits any query.
  return withLines.length === 0 && !isFormatGiven ? { ...schema, open: true } : schema;
}

function checkForwarded(schema: Schema, formatName: string): void {
  if (hasColumn(schema, 'forwarded_for')) return;
  throw new UsageError(
    `--client forwarded needs the column forwarded_for, which the ${formatName} format does not have.`,
  );
}

function needsWorkers(inputs: readonly Listing[]): boolean {
  const bytes = inputs.reduce((sum, { file }) => sum + file.size, 0);
  return isLongScan(bytes, inputs.length) && inputs.every(({ file }) => file.kind === 'file');
}

export async function survey(options: SurveyOptions): Promise<Survey> {
  options.signal?.throwIfAborted();
  checkOptions(options);
  const { tz, geo, lang } = options;
  const encoding = checkEncoding(options.encoding);
  const localZone = resolveZone(tz ?? 'local');
  const clock = { zone: localZone, sightings: tz === undefined ? [] : undefined };
  const given = givenFormat(options);
  if (geo !== undefined) await checkGeoFile(geo);
  const memory = memoryOf(options);
  const sampleBytes = sampleBytesOf(memory);
  const { inputs, copies } = await withoutCopies(
    await listInputs([options.input].flat(), options.exclude ?? [], sampleBytes),
    {
      mostWindowBytes: mostWindowBytesOf(options),
      keepsLiveLogs: options.following !== undefined,
      signal: options.signal,
    },
  );
  const store = new SampleStore(sampleBytes);
  const fileBytes = fileBytesOf(inputs.map(({ file }) => file));
  // A closure over `inputs` would keep them, and their first bytes, for the whole run.
  const task = `read ${inputs.length} files`;
  const checkFiles = () => checkRoom(memory, fileBytes + store.heldBytes, task, 'read fewer at once');
  checkFiles();
  const pipes = new HeldPipes(options.keepAlive, mostWindowBytesOf(options));
  const close = () => {
    pipes.close();
    store.close();
    void takeSpareThread()?.terminate();
  };
  if (options.expectsWorkers && needsWorkers(inputs)) keepSpareThread();
  try {
    const sampled = await sampleInputs(inputs, {
      format: given,
      encoding,
      pipes,
      store,
      checkRoom: checkFiles,
      signal: options.signal,
    });
    const hasBound = options.maxSkipped !== undefined;
    const joined = joinParts(sampled, store, given === undefined, options.header);
    const choice = chooseFormat(joined, { given, needed: options.formats?.[0], hasBound }, store);
    const files = setUpFiles(choice, localZone, options);
    const settings = await withFirstClock({ clock, localZone, now: Date.now() * 1000, geo, lang }, files);
    const foundZone = settings.clock.sightings?.length ? "the first record's offset" : "this machine's";
    const schema = schemaOfFiles(files, given !== undefined);
    if (options.client === 'forwarded') checkForwarded(schema, choice.name);
    return {
      choice: { name: choice.name, leftOut: choice.leftOut },
      copies,
      files,
      schema,
      settings,
      zoneReason: tz === undefined ? foundZone : 'from --tz',
      encoding,
      pipes: pipes.byPath,
      heldBytes: fileBytes + store.heldBytes,
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
