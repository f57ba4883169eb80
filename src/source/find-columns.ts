// A query may name a column that no sample has shown: that of a request inside syslog, or of a key that a server began
// to log later. The input is searched for it before the query is refused.

import { nearest } from '../base/nearest.ts';
import { tailHint } from '../formats/definitions/access-tails.ts';
import {
  hasInnerRequests,
  INNER_REQUEST_HINT,
  mayHoldRequests,
  withInnerRequests,
} from '../formats/definitions/inner-requests.ts';
import { lines } from '../formats/definitions/lines.ts';
import type { Sample } from '../formats/detect/sample.ts';
import { columnOf, type Layout } from '../formats/format.ts';
import { withCommonColumns } from '../formats/schema.ts';
import type { Plan } from '../plan/plan.ts';
import { hasColumn, RECORD_TIME } from '../plan/schema.ts';
import { firstWithLines, type Source, withLayouts } from './open-source.ts';
import { evaluateSample } from './sampling/evaluate-sample.ts';
import { type Search, search, setupFor } from './sampling/later-lines.ts';
import type { SourceFile } from './source-file.ts';

/** No more than this is read through for a name that is likely a slip of the pen. */
const MOST_BYTES_FOR_A_SLIP = 64 << 20;

/** The samples and the later lines in which `hint` matches. */
async function* linesWith(hint: RegExp, { options }: Source, files: readonly SourceFile[], how: Search) {
  const matches = ({ bytes }: Sample) => hint.test(bytes.toString('latin1'));
  for (const file of files) if (matches(file.fit.sample)) yield [file, file.fit.sample] as const;
  for await (const found of search(options, files, hint, how)) if (matches(found[1])) yield found;
}

function mayHaveInnerRequests({ layouts, options }: Source): boolean {
  return layouts.some(mayHoldRequests) && options.format?.name !== 'lines';
}

function withWebColumns(source: Source): Source {
  return withLayouts(source, ({ fit, layout }) =>
    mayHoldRequests(layout) ? withCommonColumns(withInnerRequests(fit.layout), source.options.client) : layout,
  );
}

/** The source with web columns, if there are requests among its lines. */
async function withRequestsFound(source: Source, how: Search): Promise<Source | undefined> {
  const holders = source.files.filter(({ layout }) => mayHoldRequests(layout));
  for await (const [{ layout }, found] of linesWith(INNER_REQUEST_HINT, source, holders, how)) {
    if (hasInnerRequests(layout, found)) return withWebColumns(source);
  }
  return undefined;
}

/** uvicorn's requests have no time, and so are no events of a program's log. They are among its plain lines. */
async function withUntimedRequestsFound(source: Source, how: Search): Promise<Source | undefined> {
  if (source.options.format || source.layouts.some(({ scanner }) => scanner.kind !== 'events')) return undefined;
  const layout = lines.layout(firstWithLines(source).sample);
  const files = source.files.map((file) => ({ ...file, layout, fit: { ...file.fit, format: lines, layout } }));
  return await withRequestsFound({ ...source, files }, how);
}

async function hasValues(source: Source, name: string, how: Search): Promise<boolean> {
  const files = source.files.filter(({ layout }) => layout.addedColumn);
  // A pipe cannot be searched. Unlike a key, this name is surely no slip.
  const hasLongPipe = files.some(({ file, sample }) => file.kind === 'pipe' && !sample.isWhole);
  if (name === 'duration' && hasLongPipe && !how.onlyProbes) return true;
  for await (const [file, found] of linesWith(tailHint(name), source, files, how)) {
    const { scanner, addedColumn } = file.layout;
    const values = addedColumn ? [addedColumn(name)] : [];
    const { texts } = await evaluateSample(found, scanner, setupFor(file, found), values, source.settings);
    if (texts[0]?.some((text) => text !== null)) return true;
  }
  return false;
}

/** The source with one more column, if some line has it. */
export async function withColumnFound(source: Source, name: string, how: Search): Promise<Source> {
  if (hasColumn(source.schema, name) || !(await hasValues(source, name, how))) return source;
  const withColumn = (layout: Layout): Layout =>
    layout.addedColumn ? { ...layout, extras: new Map(layout.extras).set(name, layout.addedColumn(name)) } : layout;
  return withLayouts(source, ({ layout }) => withColumn(layout));
}

function searchFor(name: string, { schema, files }: Source, how: Search): Search {
  const known = [...schema.columns, ...schema.extras].map((column) => column.name);
  const isLarge = files.reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES_FOR_A_SLIP;
  return isLarge && nearest(name, known) !== undefined ? { ...how, onlyProbes: true } : how;
}

/** For a query that was planned though a file lacks its web columns: all have `page_view`, and others may have more. */
export async function withInnerRequestsSettled(source: Source, plan: Plan, how: Search): Promise<Source> {
  const holders = source.layouts.filter(mayHoldRequests);
  const isLacking = (name: string) => name === 'page_view' || holders.some((layout) => !columnOf(layout, name));
  const isOfWeb = (name: string) =>
    name === 'page_view' ||
    source.layouts.some(({ isWebLog, columns, extras }) => isWebLog && (columns.has(name) || extras?.has(name)));
  const isAsked =
    plan.requestsOnly || plan.scan.some(({ name }) => name !== RECORD_TIME && isOfWeb(name) && isLacking(name));
  // A job is given every column, whichever it reads.
  if (!isAsked || plan.job || !mayHaveInnerRequests(source)) return source;
  return (await withRequestsFound(source, how)) ?? source;
}

/** For a query that cannot be planned: the source with those of its columns that are found. `planOn` may fail. */
export async function withColumnsFound(
  source: Source,
  planOn: (source: Source) => Promise<Plan | undefined>,
  how: Search,
): Promise<Source> {
  if (source.schema.open) return source;
  const widest = mayHaveInnerRequests(source) ? withWebColumns(source) : source;
  if (!widest.layouts.some(({ addedColumn }) => addedColumn)) return source;
  const plan = await planOn({ ...widest, schema: { ...widest.schema, open: true } });
  const unknown = plan?.scan.map(({ name }) => name).filter((name) => !hasColumn(source.schema, name)) ?? [];
  if (unknown.length === 0) return source;
  const first = searchFor(unknown[0] as string, source, how);
  const web =
    widest !== source && ((await withRequestsFound(source, first)) ?? (await withUntimedRequestsFound(source, first)));
  let found = web || source;
  for (const name of unknown) found = await withColumnFound(found, name, searchFor(name, widest, how));
  return found;
}
