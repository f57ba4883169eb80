// Jobs that take only the page views of a web server's log, and tell how many requests that leaves out.

import type { LogicalPlan } from '../plan/plan.ts';
import { type Relation, withInputs } from '../plan/relation.ts';

export interface PageViewJob {
  /** What runs on any other log, where each record is a view even if a column of its own is called `page_view`. */
  readonly otherSql: string;
  /** A sentence on how to get all requests. */
  readonly remedy: string;
}

/** The job's WHERE is its last filter, so it counts only among the requests that the user's options keep. */
export function countingLeftOut(plan: LogicalPlan): LogicalPlan {
  const counting = (relation: Relation): Relation =>
    relation.kind === 'filter' ? { ...relation, isCounted: true } : withInputs(relation, counting);
  return { ...plan, roots: plan.roots.map(counting) };
}

export function leftOutText(requests: number): string {
  const what = requests === 1 ? '1 request that is no page view' : `${requests} requests that are no page views`;
  return `left out ${what} (assets, bots, errors, redirects, methods other than GET).`;
}
