// Settles all that the tasks must agree on before any of them starts: the files, their format, the zone, the years.

import { UsageError } from '../base/errors.ts';
import type { KeepAlive } from '../base/keep-alive.ts';
import type { ClientSource } from '../formats/columns/client.ts';
import { withOtherLines } from '../formats/columns/other-lines.ts';
import { lines } from '../formats/definitions/lines.ts';
import { yearsFrom, yearsUpTo } from '../formats/detect/syslog-years.ts';
import type { Format, Layout } from '../formats/format.ts';
import { yearlessTimeField } from '../formats/scanner/setup.ts';
import { bindLayout, type Reading, schemaOf, withCommonColumns } from '../formats/schema.ts';
import { checkGeoFile } from '../functions/places/geo-file.ts';
import { WRAP_NONE } from '../kernel/assembly/codes.ts';
import type { Plan } from '../plan/plan.ts';
import { hasColumn, type Schema } from '../plan/schema.ts';
import type { Settings } from '../plan/settings.ts';
import type { Column } from '../plan/values.ts';
import type { Archive } from '../storage/archives/archive-index.ts';
import type { Listing } from '../storage/input-file.ts';
import { machineZone, Zone } from '../time/zone.ts';
import { HeldPipes, type OpenPipes } from './held-pipes.ts';
import type { ArchiveFolders } from './listing/archive-folders.ts';
import { type Copy, withoutCopies } from './listing/copies.ts';
import { noFileToRead } from './listing/list-inputs.ts';
import { withRotationsInOrder } from './listing/rotation-order.ts';
import { ANY_FORMAT, type Choice, chooseFormat } from './sampling/choose-format.ts';
import { evaluateSample } from './sampling/evaluate-sample.ts';
import { unsetClock, withFirstClock } from './sampling/find-clock.ts';
import { sampleInputs } from './sampling/sample-inputs.ts';
import { SampleStore } from './sampling/sample-store.ts';
import { isContinued, joinParts } from './sampling/table-parts.ts';
import type { PartSetup, SourceFile } from './source-file.ts';

/** What the memory allows. */
export interface SourceLimits {
  /** The samples of more files than fit in this wait on disk. */
  readonly sampleBytes: number;
  /** What a decompressor may keep of its latest text. */
  readonly mostWindowBytes: number;
  /** What may be kept of tar and zip files, to reach their members. */
  readonly mostKeptBytes: number;
  /** Refuses a run in which what cannot spill would leave no room for one thread. */
  checkRoom(heldBytes: number, task: string, remedy: string): void;
}

export interface SourceOptions extends Pick<Settings, 'geo' | 'lang'> {
  readonly inputs: readonly string[];
  readonly exclude: readonly string[];
  /** The format that the user has given. */
  readonly format: Format | undefined;
  /** What a program reads when none is given: a format by its name, or each line as it is, blank ones too. */
  readonly needed?: string | undefined;
  readonly header: boolean | undefined;
  /** The encoding that the user has given. */
  readonly encoding: string | undefined;
  readonly client: ClientSource | undefined;
  /** The zone that the user has given. */
  readonly zone: string | undefined;
  readonly year: number | undefined;
  /** Whether the user has set a bound on skipped lines. */
  readonly hasBound: boolean;
  readonly isFollowed: boolean;
  readonly limits: SourceLimits;
}

export const EVERY_LINE = 'every line';
/** What the run knows of a file is a fifth of this. The rest is garbage, which on a busy machine V8 collects late. */
const FILE_BYTES = 4000;

/** The table `log`, as far as its samples tell. It can serve many queries, unless it has a pipe. */
export interface Source {
  readonly options: SourceOptions;
  readonly choice: Omit<Choice, 'read'>;
  readonly copies: readonly Copy[];
  readonly files: readonly SourceFile[];
  /** How many more there are, which a query leaves unread for their age. */
  readonly oldFiles: number;
  /** The different ones among the files, in the order of a scan's readings. */
  readonly layouts: readonly Layout[];
  readonly schema: Schema;
  readonly settings: Settings;
  readonly pipes: OpenPipes;
  /** The memory that it takes. */
  readonly heldBytes: number;
  /** Lets go of the pipes and the samples. */
  close(): void;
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
        layout.dates,
        [...layout.columns],
        [...(layout.extras ?? [])],
      ]);
    const key = known.has(layout) ? layout : describe();
    const shared = known.get(key) ?? withCommonColumns(layout, client);
    known.set(key, shared).set(layout, shared);
    return shared;
  };
}

function setUpFiles({ read }: Choice, zone: string, { client, year }: SourceOptions): SourceFile[] {
  const shared = sharedLayouts(client);
  const local = new Zone(zone);
  const mayLackYears = read.some(({ fit }) => yearlessTimeField(fit.layout.scanner));
  const given =
    mayLackYears && year !== undefined
      ? yearsFrom(
          year,
          read.map(({ fit }) => fit),
        )
      : [];
  const setups = new Map<string, PartSetup>();
  return read.map((sampled, index) => {
    const { file, fit } = sampled;
    const { headerLines = 0, part } = fit.layout;
    const { wrapper } = fit.sample;
    const years = mayLackYears ? (given[index] ?? yearsUpTo(file.modified, local)) : undefined;
    const own = {
      wrapper,
      headerLines,
      years,
      directive: part?.directive,
      continues: part !== undefined,
      isContinued: isContinued(read, index),
    };
    const setup = setups.getOrInsert(JSON.stringify(own), own);
    // In place, since there may be a hundred thousand.
    return Object.assign(sampled, { layout: shared(fit.layout), setup });
  });
}

function schemaOfFiles(files: readonly SourceFile[], isFormatGiven: boolean): Schema {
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

/** Nothing is taken off the lines, and none is passed over. */
function asEveryLine(files: readonly SourceFile[]): SourceFile[] {
  const layout = files[0] && ({ ...files[0].layout, scanner: { kind: 'everyLine' } } as const);
  const setup = { wrapper: WRAP_NONE, headerLines: 0 };
  return layout ? files.map((file) => ({ ...file, layout, setup })) : [];
}

export async function openSource(
  listed: readonly Listing[],
  options: SourceOptions,
  { signal, keepAlive }: { readonly signal?: AbortSignal | undefined; readonly keepAlive?: KeepAlive | undefined },
): Promise<Source> {
  const { limits, encoding, zone, geo, lang, needed, hasBound } = options;
  const { mostWindowBytes, mostKeptBytes } = limits;
  const readsEveryLine = needed === EVERY_LINE && !options.format;
  const format = readsEveryLine ? lines : options.format;
  if (geo !== undefined) await checkGeoFile(geo);
  // A shell lists `a.log` before `a.log.1`, and in a merge by time the order of files settles ties.
  const ordered = needed === ANY_FORMAT ? withRotationsInOrder(listed, ({ file }) => file.path) : listed;
  const { inputs, copies } = await withoutCopies(ordered, {
    mostWindowBytes,
    keepsLiveLogs: options.isFollowed,
    signal,
  });
  using cleanUp = new DisposableStack();
  const store = cleanUp.adopt(new SampleStore(limits.sampleBytes), (store) => store.close());
  const pipes = cleanUp.adopt(new HeldPipes(keepAlive, mostWindowBytes), (pipes) => pipes.close());
  const fileBytes = inputs.reduce((sum, { file }) => sum + FILE_BYTES + file.path.length, 0);
  // A closure over `inputs` would keep them, and their first bytes, for the whole run.
  const inputFiles = inputs.map(({ file }) => file);
  let archives: ArchiveFolders | undefined;
  const heldBytes = () =>
    fileBytes + store.heldBytes + (archives ? archives.members * FILE_BYTES + archives.keptBytes : 0);
  const checkRoom = () =>
    limits.checkRoom(heldBytes(), `read ${inputFiles.length + (archives?.members ?? 0)} files`, 'read fewer at once');
  async function membersOf(archive: Archive): Promise<Listing[]> {
    const rules = { exclude: options.exclude, mostKeptBytes, mostWindowBytes, checkRoom, signal };
    archives ??= new (await import('./listing/archive-folders.ts')).ArchiveFolders(rules, inputFiles);
    return archives.list(archive);
  }
  checkRoom();
  const sampled = await sampleInputs(inputs, { format, encoding, pipes, store, membersOf, checkRoom, signal });
  if (sampled.length === 0) throw noFileToRead(options.exclude);
  const choice = chooseFormat(
    joinParts(sampled, store, !format, options.header),
    { given: format, needed, hasBound },
    store,
  );
  const localZone = zone ?? machineZone();
  const clock = unsetClock(localZone, zone);
  const detected = setUpFiles(choice, localZone, options);
  const settings = await withFirstClock({ clock, localZone, now: Date.now() * 1000, geo, lang }, detected);
  const schema = schemaOfFiles(detected, format !== undefined);
  if (options.client === 'forwarded') checkForwarded(schema, choice.name);
  const files = readsEveryLine ? asEveryLine(detected) : detected;
  const held = cleanUp.move();
  return {
    options,
    choice: { name: choice.name, leftOut: [...choice.leftOut, ...(archives?.leftOut ?? [])] },
    copies: [...copies, ...(archives?.copies ?? [])],
    files,
    oldFiles: 0,
    layouts: [...new Set(files.map(({ layout }) => layout))],
    schema,
    settings,
    pipes: pipes.byPath,
    heldBytes: heldBytes(),
    close: () => held.dispose(),
  };
}

/** The source with other layouts. Files that shared one still do. */
export function withLayouts(source: Source, change: (file: SourceFile) => Layout): Source {
  const changed = new Map<Layout, Layout>();
  const files = source.files.map((file) => ({
    ...file,
    layout: changed.getOrInsertComputed(file.layout, () => change(file)),
  }));
  return { ...source, files, layouts: [...changed.values()], schema: schemaOfFiles(files, true) };
}

/** Whether each file is read in the format that is found for it. Nothing then says that all its lines must fit. */
export function mixesFormats({ needed, format }: SourceOptions): boolean {
  return needed === ANY_FORMAT && !format;
}

export function readingOf(layout: Layout, { scan, requestsOnly }: Plan, options: SourceOptions): Reading {
  const reading = bindLayout(layout, scan, requestsOnly === true);
  return mixesFormats(options) ? withOtherLines(reading, layout, scan) : reading;
}

export function firstWithLines({ files }: Source): SourceFile {
  return files.find(({ isEmpty }) => !isEmpty) ?? (files[0] as SourceFile);
}

/** The texts of some columns in the first lines of the input. */
export async function sampleColumns(source: Source, columns: readonly Column[]): Promise<(string | null)[][]> {
  const { layout, fit, setup } = firstWithLines(source);
  const reading = bindLayout(layout, columns, false);
  return (await evaluateSample(fit.sample, reading.scanner, setup, reading.columns, source.settings)).texts;
}
