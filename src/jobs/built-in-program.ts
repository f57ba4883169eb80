// A built-in job as a program. Some take only the page views of a web server's log, and tell what that leaves out.

import { type Relation, withInputs } from '../plan/relation.ts';
import type { Program } from '../session/request.ts';
import { planQuery } from '../sql/plan-query.ts';
import type { BuiltInJob } from './built-in-jobs.ts';

/** The job's WHERE is its last filter, so it counts only among the requests that the user's options keep. */
function countingLeftOut(relation: Relation): Relation {
  return relation.kind === 'filter' ? { ...relation, isCounted: true } : withInputs(relation, countingLeftOut);
}

export function leftOutText(requests: number): string {
  const what = requests === 1 ? '1 request that is no page view' : `${requests} requests that are no page views`;
  return `left out ${what} (assets, bots, errors, redirects, methods other than GET).`;
}

export function programOf({ sql, format, pageViews }: BuiltInJob): Program {
  const requestsOnly = format === 'access' || pageViews !== undefined;
  return {
    needed: format,
    plan({ schema, layouts }, options) {
      const takesPageViews = pageViews && layouts.some(({ isWebLog }) => isWebLog);
      const plan = planQuery(takesPageViews ? sql : (pageViews?.otherSql ?? sql), schema, options);
      return { ...plan, requestsOnly, roots: takesPageViews ? plan.roots.map(countingLeftOut) : plan.roots };
    },
    noticeOn: ({ leftOut }) => (leftOut > 0 ? `${leftOutText(leftOut)} ${pageViews?.remedy}` : undefined),
  };
}
