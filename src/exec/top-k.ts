// A query for the few largest groups need not sort and merge the millions of others.
//
// Groups are partitioned by their hash, and each thread tells the others its largest count in each partition. No group
// of a partition has more in all than the sum of those, and one has at least the greatest of them. So the partitions'
// greatest counts give a threshold that the top k reach, and a partition whose sum is below it is pruned. The result
// stays exact.

import { TOP_K_PARTITIONS } from '../kernel/assembly/codes.ts';
import { isFedOnlyBy, type Plan } from '../plan/plan.ts';

/** Gives the figures of every thread, once all have brought theirs, or nothing if the phase has ended early. */
export type Exchange = (own: Float64Array) => Promise<readonly Float64Array[] | undefined>;

export interface TopK {
  /** Which aggregate the groups are ranked by. */
  readonly aggregate: number;
  readonly k: number;
}

/** Counts past 2^53 are rounded. */
const SLACK = 1 + 1e-9;

/** Set where all that follows a grouping is a LIMIT on it, by a count or a sum of integers from the largest down. */
export function topKOf(plan: Plan, feeder: number, stage: number): TopK | undefined {
  const { source, pipelines: [next, ...others] = [] } = plan.stages[stage] ?? {};
  if (source?.kind !== 'aggregate' || others.length > 0 || !isFedOnlyBy(plan, feeder, stage)) return undefined;
  const { keys, aggregates } = source;
  const sort =
    next?.operators.length === 0 && next.sink.kind === 'stage' ? plan.stages[next.sink.index]?.source : undefined;
  if (sort?.kind !== 'sort' || !sort.limit || sort.offset + sort.limit > TOP_K_PARTITIONS / 2) return undefined;
  const [first] = sort.keys;
  if (!first?.descending || first.nullsFirst || first.expression.kind !== 'column') return undefined;
  const aggregate = first.expression.index - keys.length;
  const { kind, argument } = aggregates[aggregate] ?? {};
  const addsUp = kind === 'count' || (kind === 'sum' && argument?.type === 'integer');
  // Another expression could fail on a group that is dropped, and whether a run fails must not depend on its threads.
  const isPlain = [...sort.expressions, ...sort.keys.map((key) => key.expression)].every(
    (part) => part.kind === 'column',
  );
  return addsUp && isPlain ? { aggregate, k: sort.offset + sort.limit } : undefined;
}

/** A byte for each partition: whether it may hold one of the top k. */
export function candidatePartitions(ofThreads: readonly Float64Array[], k: number): Uint8Array {
  const [sums, greatest] = [new Float64Array(TOP_K_PARTITIONS), new Float64Array(TOP_K_PARTITIONS)];
  for (const largest of ofThreads) {
    for (let partition = 0; partition < TOP_K_PARTITIONS; partition++) {
      sums[partition] = (sums[partition] as number) + (largest[partition] as number);
      // An infinite figure bounds nothing from below.
      greatest[partition] = Number.isFinite(sums[partition])
        ? Math.max(greatest[partition] as number, largest[partition] as number)
        : 0;
    }
  }
  const bound = greatest.sort()[TOP_K_PARTITIONS - k] as number;
  return Uint8Array.from(sums, (sum) => Number(sum * SLACK >= bound));
}
