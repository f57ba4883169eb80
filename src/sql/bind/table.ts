import { nearest } from '../../base/nearest.ts';
import { column, type Expression } from '../../plan/expression.ts';
import { RECORD_TIME, type Schema } from '../../plan/schema.ts';
import type { Column } from '../../plan/values.ts';
import { fail, type Place, quote } from '../parse/place.ts';
import type { Name } from '../parse/syntax.ts';
import { Names } from './names.ts';

const LISTED_LENGTH = 160;

/** The columns that a SELECT reads from: the log's, or a subquery's. */
export class Table {
  /** What `column` expressions count into. It grows as a query names keys that an open schema does not list. */
  readonly columns: Column[] = [];
  readonly schema: Schema;
  /** Whether a `*` has stood for its columns. */
  isStarred = false;
  private readonly names = new Names<Expression>();
  private readonly alias: string | undefined;

  constructor(schema: Schema, alias?: string) {
    this.schema = schema;
    this.alias = alias;
    for (const known of [...schema.columns, ...schema.extras]) this.add(known, true);
  }

  isCalled(name: string): boolean {
    return name.toLowerCase() === (this.alias ?? 'log').toLowerCase();
  }

  find({ parts, quoted }: Name): Expression | undefined {
    // Where any key may exist, quotes are the way to one that differs from a known one only in case.
    const anyCase = !(quoted && this.schema.open);
    return this.names.find(parts.join('.'), anyCase) ?? this.names.find(this.unqualified(parts), anyCase);
  }

  /** Takes a name that nothing else knows as a loose column, or fails where the schema is closed. */
  admit({ parts, quoted }: Name, place: Place, aliases?: Names<Expression>): Expression {
    // `log.level` is a common key, so only a table's own alias is taken off.
    const key = this.alias === undefined ? parts.join('.') : this.unqualified(parts);
    const isTime = key === RECORD_TIME || (key === 'time' && this.schema.open);
    if (isTime && this.schema.hasTime) return this.add({ name: key, type: 'time' });
    if (this.schema.internal?.some(({ name }) => name === key)) return this.internal(key);
    if (this.schema.open) return this.add({ name: key, type: 'loose' });
    const name = this.unqualified(parts);
    const known = this.names.list().filter((one) => !one.startsWith('$'));
    const meant = nearest(name, [...known, ...(aliases?.list() ?? [])]);
    if (meant !== undefined) return fail(place, `Unknown column ${quote(name)}. Did you mean ${quote(meant)}?`);
    const hint = quoted ? " Text goes in 'single quotes'." : '';
    const all = known.join(', ');
    const listed = all.length > LISTED_LENGTH ? `${all.slice(0, all.lastIndexOf(' ', LISTED_LENGTH) + 1)}…` : all;
    return fail(place, `Unknown column ${quote(name)}.${hint} The columns are ${listed}`);
  }

  /** One of the schema's internal columns. */
  internal(name: string): Expression {
    return this.names.find(name, false) ?? this.add(this.schema.internal?.find((one) => one.name === name) as Column);
  }

  add(added: Column, anyCase = false): Expression {
    const reference = column(this.columns.push(added) - 1, added.type);
    this.names.add(added.name, reference, anyCase);
    return reference;
  }

  private unqualified(parts: readonly string[]): string {
    return (parts.length > 1 && this.isCalled(parts[0] as string) ? parts.slice(1) : parts).join('.');
  }
}
