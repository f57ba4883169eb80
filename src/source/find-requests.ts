// A log may hold a web server's requests though its samples show none. A query that needs them has the input searched.

import {
  hasInnerRequests,
  INNER_REQUEST_HINT,
  mayHoldRequests,
  withInnerRequests,
} from '../formats/definitions/inner-requests.ts';
import { lines } from '../formats/definitions/lines.ts';
import { awaitingRequests, REQUEST_HINT } from '../formats/definitions/server-json.ts';
import { columnOf } from '../formats/format.ts';
import { withCommonColumns } from '../formats/schema.ts';
import type { Expression } from '../plan/expression.ts';
import type { Plan } from '../plan/plan.ts';
import { hasColumn, RECORD_TIME } from '../plan/schema.ts';
import { firstWithLines, type Source, withLayouts } from './open-source.ts';
import { evaluateSample } from './sampling/evaluate-sample.ts';
import { linesWith, type Search, search } from './sampling/later-lines.ts';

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
  for await (const [{ layout }, found] of linesWith(source.options, holders, INNER_REQUEST_HINT, how)) {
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

/** The columns that the source would have if there were requests among its lines. */
export function asIfWithRequests(source: Source): Source {
  return mayHaveInnerRequests(source) ? withWebColumns(source) : source;
}

export async function withAnyRequestsFound(source: Source, how: Search): Promise<Source | undefined> {
  return (await withRequestsFound(source, how)) ?? (await withUntimedRequestsFound(source, how));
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

/** A server's JSON log may begin with a long stretch of its other lines. */
export async function withJsonRequestsSettled(
  source: Source,
  { scan, requestsOnly }: Plan,
  how: Search,
): Promise<Source> {
  const { layouts, schema, settings, options } = source;
  if (layouts.some(({ scanner, isWebLog }) => scanner.kind !== 'json' || isWebLog)) return source;
  const unknown = scan.filter(({ name }) => name === 'page_view' || (name !== 'time' && !hasColumn(schema, name)));
  if (!requestsOnly && unknown.length === 0) return source;
  const web = withLayouts(source, ({ fit }) =>
    withCommonColumns({ ...awaitingRequests(fit.layout), isDoubtful: false }, options.client),
  );
  if (!requestsOnly && !unknown.some(({ name }) => hasColumn(web.schema, name))) return source;
  for await (const [{ layout, setup }, lines] of search(source.options, web.files, REQUEST_HINT, how)) {
    const { texts } = await evaluateSample(lines, layout.scanner, setup, [layout.isRequest as Expression], settings);
    if (texts[0]?.includes('true')) return web;
  }
  return source;
}
