// A query may name a column that no sample has shown: that of a request inside syslog, or of a key that a server began
// to log later. The input is searched for it before the query is refused.

import { nearest } from '../base/nearest.ts';
import { tailHint } from '../formats/definitions/access-tails.ts';
import type { Layout } from '../formats/format.ts';
import type { Plan } from '../plan/plan.ts';
import { hasColumn } from '../plan/schema.ts';
import { asIfWithRequests, withAnyRequestsFound } from './find-requests.ts';
import { type Source, withLayouts } from './open-source.ts';
import { evaluateSample } from './sampling/evaluate-sample.ts';
import { linesWith, type Search, setupFor } from './sampling/later-lines.ts';

/** No more than this is read through for a name that is likely a slip of the pen. */
const MOST_BYTES_FOR_A_SLIP = 64 << 20;

async function hasValues(source: Source, name: string, how: Search): Promise<boolean> {
  const files = source.files.filter(({ layout }) => layout.addedColumn);
  // A pipe cannot be searched. Unlike a key, this name is surely no slip.
  const hasLongPipe = files.some(({ file, sample }) => file.kind === 'pipe' && !sample.isWhole);
  if (name === 'duration' && hasLongPipe && !how.onlyProbes) return true;
  for await (const [file, found] of linesWith(source.options, files, tailHint(name), how)) {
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

/** For a query that cannot be planned: the source with those of its columns that are found. `planOn` may fail. */
export async function withColumnsFound(
  source: Source,
  planOn: (source: Source) => Promise<Plan | undefined>,
  how: Search,
): Promise<Source> {
  if (source.schema.open) return source;
  const widest = asIfWithRequests(source);
  if (!widest.layouts.some(({ addedColumn }) => addedColumn)) return source;
  const plan = await planOn({ ...widest, schema: { ...widest.schema, open: true } });
  const unknown = plan?.scan.map(({ name }) => name).filter((name) => !hasColumn(source.schema, name)) ?? [];
  if (unknown.length === 0) return source;
  const first = searchFor(unknown[0] as string, source, how);
  const web = widest !== source && (await withAnyRequestsFound(source, first));
  let found = web || source;
  for (const name of unknown) found = await withColumnFound(found, name, searchFor(name, widest, how));
  return found;
}
