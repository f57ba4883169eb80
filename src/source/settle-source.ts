// Where a query rests on something that the samples leave open, the rest of the input is searched for it first.

import { DECISIVE_DATE, dateOrdersOf, withDateOrder } from '../formats/columns/record-time.ts';
import { DAY_FIRST, MONTH_FIRST, NO_DATE_ORDER } from '../kernel/assembly/codes.ts';
import type { Plan } from '../plan/plan.ts';
import { isNamedTime } from '../plan/schema.ts';
import { type Source, type SourceFile, withLayouts } from './open-source.ts';
import { probes, stretchesWith } from './sampling/later-lines.ts';

interface Search {
  /** Whether to make do with a few places: a cluster's input is too large to pass through this machine. */
  readonly onlyProbes: boolean;
  readonly signal: AbortSignal | undefined;
}

async function* search(
  { options }: Source,
  files: readonly SourceFile[],
  hint: RegExp,
  { onlyProbes, signal }: Search,
) {
  const { encoding, limits } = options;
  yield* probes(files);
  if (!onlyProbes) yield* stretchesWith(hint, files, { encoding, mostWindowBytes: limits.mostWindowBytes, signal });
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
  for await (const [{ layout, fit }, lines] of search(source, open, DECISIVE_DATE, how)) {
    const texts = lines.fields(layout.scanner, layout.dates?.fields ?? [], { directive: fit.trial.directive });
    const orders = dateOrdersOf(texts.flat().map((text) => String(text).trim()));
    if (orders !== NO_DATE_ORDER) return isOne(orders) ? settled(orders) : source;
  }
  return source;
}

/** The source itself, unless the plan must be made again. */
export async function settleSource(source: Source, plan: Plan, how: Search): Promise<Source> {
  return await withDatesSettled(source, plan, how);
}
