// Where a query rests on something that the samples leave open, the rest of the input is searched for it first.

import { DECISIVE_DATE, dateOrdersOf, withDateOrder, withLateTime } from '../formats/columns/record-time.ts';
import { awaitingRequests, REQUEST_HINT } from '../formats/definitions/server-json.ts';
import { withCommonColumns } from '../formats/schema.ts';
import { DAY_FIRST, MONTH_FIRST, NO_DATE_ORDER } from '../kernel/assembly/codes.ts';
import type { Expression } from '../plan/expression.ts';
import type { Plan } from '../plan/plan.ts';
import { hasColumn, isNamedTime } from '../plan/schema.ts';
import { withInnerRequestsSettled } from './find-columns.ts';
import { type Source, withLayouts } from './open-source.ts';
import { evaluateSample } from './sampling/evaluate-sample.ts';
import { type Search, search } from './sampling/later-lines.ts';

/** A server's JSON log may begin with a long stretch of its other lines. */
async function withRequestsSettled(source: Source, { scan, requestsOnly }: Plan, how: Search): Promise<Source> {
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

/** A key `time` that comes late may hold durations as well as times. */
async function withTimeKeySettled(source: Source, { scan }: Plan, how: Search): Promise<Source> {
  if (hasColumn(source.schema, 'time') || !scan.some(({ name }) => name === 'time')) return source;
  for await (const [file, lines] of search(source.options, source.files, /time\\?"? *[:=]/, how)) {
    if (withLateTime(file.layout, lines))
      return withLayouts(source, ({ layout }) => withLateTime(layout, lines) ?? layout);
  }
  return source;
}

async function withDatesSettled(source: Source, { scan }: Plan, how: Search): Promise<Source> {
  const open = source.files.filter(({ layout }) => layout.dates?.orders === NO_DATE_ORDER);
  if (open.length === 0 || !scan.some(isNamedTime)) return source;
  const isOne = (orders: number) => orders === DAY_FIRST || orders === MONTH_FIRST;
  const settled = (order: number) => withLayouts(source, ({ layout }) => withDateOrder(layout, order));
  const sampled = source.layouts.reduce(
    (orders, { dates }) => orders | (dates?.orders ?? NO_DATE_ORDER),
    NO_DATE_ORDER,
  );
  if (isOne(sampled)) return settled(sampled);
  for await (const [{ layout, fit }, lines] of search(source.options, open, DECISIVE_DATE, how)) {
    const texts = lines.fields(layout.scanner, layout.dates?.fields ?? [], { directive: fit.trial.directive });
    const orders = dateOrdersOf(texts.flat().map((text) => String(text).trim()));
    if (orders !== NO_DATE_ORDER) return isOne(orders) ? settled(orders) : source;
  }
  return source;
}

/** The source itself, unless the plan must be made again. */
export async function settleSource(source: Source, plan: Plan, how: Search): Promise<Source> {
  let settled = source;
  for (const settle of [withRequestsSettled, withInnerRequestsSettled, withTimeKeySettled, withDatesSettled])
    settled = await settle(settled, plan, how);
  return settled;
}
