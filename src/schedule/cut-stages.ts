// Cuts the trees of a logical plan into stages and their pipelines.

import type { LogicalPlan, Pipeline, Plan, Stage } from '../plan/plan.ts';
import { type Operator, type Over, type Relation, relationsOf } from '../plan/relation.ts';
import { isRecordTime } from '../plan/schema.ts';
import { filtersOnTime } from './time-conditions.ts';

const STREAMING: readonly Relation['kind'][] = ['filter', 'project', 'map', 'union'];

function alone<Kind extends Operator>(relation: Over<Kind>): Kind {
  return { ...relation, input: undefined };
}

export function cutStages({ roots, ...rest }: LogicalPlan): Plan {
  const sources = [...relationsOf(roots)].filter(({ kind }) => !STREAMING.includes(kind));
  const pipelines = new Map(sources.map((source): [Relation, Pipeline[]] => [source, []]));

  /** Follows a pipeline back from its sink to each source. A union is no more than a fork on the way. */
  function trace(relation: Relation, pipeline: Pipeline): void {
    if (relation.kind === 'union') for (const input of relation.inputs) trace(input, pipeline);
    else if (relation.kind === 'map') trace(relation.input, { ...pipeline, mapper: alone(relation) });
    else if (relation.kind !== 'filter' && relation.kind !== 'project') pipelines.get(relation)?.push(pipeline);
    else trace(relation.input, { ...pipeline, operators: [alone(relation), ...pipeline.operators] });
  }

  for (const [index, source] of sources.entries())
    if ('input' in source) trace(source.input, { operators: [], sink: { kind: 'stage', index } });
  for (const [index, root] of roots.entries()) trace(root, { operators: [], sink: { kind: 'output', index } });
  const stages = sources.map(
    (source) => ({ source: 'input' in source ? alone(source) : source, pipelines: pipelines.get(source) }) as Stage,
  );
  const scan = sources.find((source) => source.kind === 'scan')?.columns ?? [];
  return { ...rest, stages, scan, filteredTime: filtersOnTime(roots) ? scan.findIndex(isRecordTime) : undefined };
}
