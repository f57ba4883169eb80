// Where a query rests on something that the samples leave open, the rest of the input is searched for it first.

import { DECISIVE_DATE, dateOrdersOf, withDateOrder, withLateTime } from '../formats/columns/record-time.ts';
import { DAY_FIRST, MONTH_FIRST, NO_DATE_ORDER } from '../kernel/assembly/codes.ts';
import type { Plan } from '../plan/plan.ts';
import { hasColumn, isNamedTime } from '../plan/schema.ts';
import { withInnerRequestsSettled, withJsonRequestsSettled } from './find-requests.ts';
import { type Source, withLayouts } from './open-source.ts';
import { type Search, search } from './sampling/later-lines.ts';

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
  for (const settle of [withJsonRequestsSettled, withInnerRequestsSettled, withTimeKeySettled, withDatesSettled])
    settled = await settle(settled, plan, how);
  return settled;
}
