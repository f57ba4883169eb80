// A query for the few largest groups need not sort and merge the millions of others.
//
// Groups fall into lots by their hash, and each thread tells the others its largest count in each lot. No group of a lot
// has more in all than the sum of those, and one has at least the greatest of them. So the lots' greatest counts give
// a bound that the leaders reach, and a lot whose sum is below it is dropped. The result stays exact.

import { LOTS } from '../kernel/assembly/codes.ts';
import { isFedOnlyBy, type Plan } from '../plan/plan.ts';

/** Gives the figures of every thread, once all have brought theirs, or nothing if the phase has ended early. */
export type Exchange = (own: Float64Array) => Promise<readonly Float64Array[] | undefined>;

export interface Ranking {
  /** Which aggregate the groups are ranked by. */
  readonly aggregate: number;
  readonly leaders: number;
}

/** Counts past 2^53 are rounded. */
const SLACK = 1 + 1e-9;

/** Set where all that follows a grouping is a LIMIT on it, by a count or a sum of integers from the largest down. */
export function rankingOf(plan: Plan, feeder: number, stage: number): Ranking | undefined {
  const { source, pipelines: [next, ...others] = [] } = plan.stages[stage] ?? {};
  if (source?.kind !== 'aggregate' || others.length > 0 || !isFedOnlyBy(plan, feeder, stage)) return undefined;
  const { keys, aggregates } = source;
  const sort =
    next?.operators.length === 0 && next.sink.kind === 'stage' ? plan.stages[next.sink.index]?.source : undefined;
  if (sort?.kind !== 'sort' || !sort.limit || sort.offset + sort.limit > LOTS / 2) return undefined;
  const [first] = sort.keys;
  if (!first?.descending || first.nullsFirst || first.expression.kind !== 'column') return undefined;
  const aggregate = first.expression.index - keys.length;
  const { kind, argument } = aggregates[aggregate] ?? {};
  const addsUp = kind === 'count' || (kind === 'sum' && argument?.type === 'integer');
  // Another expression could fail on a group that is dropped, and whether a run fails must not depend on its threads.
  const isPlain = [...sort.expressions, ...sort.keys.map((key) => key.expression)].every(
    (part) => part.kind === 'column',
  );
  return addsUp && isPlain ? { aggregate, leaders: sort.offset + sort.limit } : undefined;
}

/** A byte for each lot: whether it may hold one of the leaders. */
export function contendingLots(ofThreads: readonly Float64Array[], leaders: number): Uint8Array {
  const [sums, greatest] = [new Float64Array(LOTS), new Float64Array(LOTS)];
  for (const largest of ofThreads) {
    for (let lot = 0; lot < LOTS; lot++) {
      sums[lot] = (sums[lot] as number) + (largest[lot] as number);
      // An infinite figure bounds nothing from below.
      greatest[lot] = Number.isFinite(sums[lot]) ? Math.max(greatest[lot] as number, largest[lot] as number) : 0;
    }
  }
  const bound = greatest.sort()[LOTS - leaders] as number;
  return Uint8Array.from(sums, (sum) => Number(sum * SLACK >= bound));
}
