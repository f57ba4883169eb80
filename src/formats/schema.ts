// Joins the layouts of a run's files into the one table that a query sees, and binds a plan's columns to each layout.

import { derivedColumns } from '../functions/derived.ts';
import { call } from '../functions/table.ts';
import { LINE_FIELD, WRITTEN_FIELD } from '../kernel/assembly/codes.ts';
import { constant, type Expression, operation } from '../plan/expression.ts';
import { INTERNAL_COLUMNS, isRecordTime, RECORD_FILE, RECORD_TEXT, type Schema } from '../plan/schema.ts';
import { type Column, isText, type ValueType } from '../plan/values.ts';
import { type ClientSource, clientColumns } from './columns/client.ts';
import { withEventColumns } from './columns/event-columns.ts';
import { messageOrLine } from './columns/message-or-line.ts';
import { isPageView } from './columns/page-view.ts';
import { columnOf, cut, field, keyField, type Layout } from './format.ts';
import type { ScannerSetup } from './scanner/setup.ts';

/** Not a scanner's field: the task that reads a file fills it in. */
export const FILE_FIELD = -1;

/** A layout as one query uses it. */
export interface Reading {
  readonly scanner: ScannerSetup;
  /** The plan's scan columns, over the scanner's fields. */
  readonly columns: readonly Expression[];
  /** Which records the query sees, where that is not all of them. */
  readonly condition?: Expression | undefined;
  /** Whether a line that does not fit the layout is a record too. */
  readonly keepsOtherLines?: boolean;
}

/** A layout with `line`, `file` and the derived columns among its extras. */
export function withCommonColumns(own: Layout, client: ClientSource | undefined): Layout {
  const layout = withEventColumns(own);
  const columns = new Map(layout.columns);
  const extras = new Map(layout.extras);
  const set = (name: string, value: Expression) => (columns.has(name) ? columns : extras).set(name, value);
  for (const [name, value] of Object.entries(clientColumns(layout, client))) set(name, value);
  // A table's header may well say `IP` or `Country`.
  const names = new Map([...extras, ...columns].map(([name, value]) => [name.toLowerCase(), value]));
  if (!columns.has('line')) extras.set('line', field(LINE_FIELD));
  if (!columns.has('file')) extras.set('file', field(FILE_FIELD));
  for (const { name, from, derive } of derivedColumns) {
    const source = names.get(from);
    if (source && isText(source.type) && !names.has(name)) extras.set(name, derive(asType(source, 'text')));
  }
  if (!names.has('template')) extras.set('template', call('template_of', messageOrLine(layout)));
  if (layout.isWebLog) set('page_view', isPageView(layout));
  else if (!names.has('page_view')) set('page_view', constant(true, 'boolean'));
  const unlisted = new Map(layout.unlisted)
    .set(RECORD_TEXT, cut(field(WRITTEN_FIELD), 'withLineEnd'))
    .set(RECORD_FILE, field(FILE_FIELD));
  return { ...layout, columns, extras, unlisted };
}

export function schemaOf(layouts: readonly Layout[]): Schema {
  const types = new Map<string, ValueType>();
  const starred = new Set<string>();
  for (const { columns, extras = [] } of layouts) {
    for (const name of columns.keys()) starred.add(name);
    for (const [name, { type }] of [...columns, ...extras]) types.set(name, commonType(types.get(name) ?? type, type));
  }
  const typed = (name: string): Column => ({ name, type: types.get(name) as ValueType });
  return {
    columns: [...starred].map(typed),
    extras: [...types.keys()].filter((name) => !starred.has(name)).map(typed),
    open: layouts.some(({ scanner }) => 'keys' in scanner),
    hasTime: layouts.some(recordTimeOf),
    hasRepeats: layouts.some(({ hasRepeats }) => hasRepeats),
    internal: INTERNAL_COLUMNS,
  };
}

export function recordTimeOf({ time, columns, extras }: Layout): Expression | undefined {
  const named = columns.get('time') ?? extras?.get('time');
  return time ?? (named?.type === 'time' ? named : undefined);
}

/** One file's sample may have numbers in a column where another's has nothing yet. */
function commonType(one: ValueType, other: ValueType): ValueType {
  if (one === other) return one;
  return isText(one) && isText(other) ? 'loose' : 'text';
}

function asType(value: Expression, type: ValueType): Expression {
  if (value.type === type) return value;
  return operation('retype', type, isText(value.type) ? value : operation('print', 'text', value));
}

/** The key behind a column that no layout lists. `json.` reaches a key whose name a column has taken. */
export function keyOf(name: string, scanner: ScannerSetup): string {
  return name.startsWith(`${scanner.kind}.`) ? name.slice(scanner.kind.length + 1) : name;
}

export function bindLayout(layout: Layout, scan: readonly Column[], requestsOnly: boolean): Reading {
  const keys = 'keys' in layout.scanner ? [...layout.scanner.keys] : undefined;
  const columns = scan.map(({ name, type }) => {
    if (isRecordTime({ name, type })) return recordTimeOf(layout) ?? constant(null, type);
    const known = columnOf(layout, name);
    if (known || !keys)
      return known && (known.type === type || isText(type)) ? asType(known, type) : constant(null, type);
    const key = keyOf(name, layout.scanner);
    const text = keyField(keys, key);
    if (type === 'number') return operation('convert', type, text);
    return isText(type) ? asType(text, type) : constant(null, type);
  });
  const scanner = keys && 'keys' in layout.scanner ? { kind: layout.scanner.kind, keys } : layout.scanner;
  return { scanner, columns, condition: requestsOnly ? layout.isRequest : undefined };
}
