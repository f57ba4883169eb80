import { type Expression, operation } from '../plan/expression.ts';
import { DAY } from '../time/calendar.ts';
import { integer } from './family.ts';

/** Monday 2000-01-03, from which DuckDB counts buckets. */
export const BUCKET_ORIGIN = 10_959 * DAY;

/** Dropping what a function does not look at leaves it few distinct times to be called for. */
export function floorTime(time: Expression, width: number, origin = BUCKET_ORIGIN): Expression {
  return width === 1 ? time : operation('floorTime', 'time', time, integer(width), integer(origin));
}
