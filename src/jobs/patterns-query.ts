import type { Schema } from '../plan/schema.ts';
import type { Column } from '../plan/values.ts';
import { hitsOf } from '../sql/top-query.ts';

/** In characters. A line may have millions. */
const LONGEST_EXAMPLE = 4096;

const has = (columns: readonly Column[], wanted: string) => columns.some(({ name }) => name.toLowerCase() === wanted);

/** The SQL text of `patterns`. The example is the least message, so that it is the same for any order of lines. */
export function patternsQuery(rows: number, schema?: Schema): string {
  const text = !schema || has([...schema.columns, ...schema.extras], 'message') ? 'coalesce(message, line)' : 'line';
  const template = schema && has(schema.columns, 'template') ? `template_of(${text}) AS template` : 'template';
  const columns = `${hitsOf(schema)} AS hits, ${template}, left(min(${text}), ${LONGEST_EXAMPLE}) AS example`;
  return `SELECT ${columns} FROM log GROUP BY 2 ORDER BY 1 DESC LIMIT ${rows}`;
}
