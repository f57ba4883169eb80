// A format looks at a sample of a file and proposes a layout: how to set up one of the kernel's scanners, and the
// columns as expressions over the fields that the scanner fills. What a query binds of it is plain data.

import { FIRST_FIELD } from '../kernel/assembly/codes.ts';
import { choice, column, constant, type Expression, type Operation, operation } from '../plan/expression.ts';
import type { ValueType } from '../plan/values.ts';
import type { Sample } from './detect/sample.ts';
import type { ScannerSetup } from './scanner/setup.ts';

export type Columns = Readonly<Record<string, Expression>>;

export interface Layout {
  readonly scanner: ScannerSetup;
  /** The columns of `SELECT *`, in order. */
  readonly columns: ReadonlyMap<string, Expression>;
  /** Columns that a query must name. */
  readonly extras?: ReadonlyMap<string, Expression>;
  /** Columns that the schema does not list: internal ones, and those whose keys no sample has shown. */
  readonly unlisted?: ReadonlyMap<string, Expression>;
  /** Whether its column `repeats` may be more than 1. */
  readonly hasRepeats?: boolean;
  /** The column for a name that the sample did not show, where any line may add columns of its own. */
  readonly addedColumn?: (name: string) => Expression;
  /** A record's time, where that need not be the column `time`. */
  readonly time?: Expression;
  /** Set where the sample's times have dates such as 03/05/2026. */
  readonly dates?: {
    readonly fields: readonly Expression[];
    /** The bits of the orders of day and month that they show. */
    readonly orders: number;
    /** The log's own column `time`, while it stays text for want of one order. */
    readonly textColumn: string | undefined;
  };
  /** Whether it fills the columns of `access`, and so may be read together with others that do. */
  readonly isWebLog?: boolean;
  /** Which records of a web log are requests, where not all are. */
  readonly isRequest?: Expression;
  /** Whether it is another kind of log, whose records' texts may hold requests. */
  readonly hasInnerRequests?: boolean;
  /** How many lines come before the data: titles and a header. */
  readonly headerLines?: number;
  /** Set for a file that goes on where the one before it ends, under the directive that seems to hold there. */
  readonly part?: { readonly directive: string | undefined };
  /** Whether the header might as well be a record. */
  readonly isHeaderGuessed?: boolean;
  /** Whether records span lines, so that one task must read the whole file. */
  readonly isSequential?: boolean;
  /** Set where the lines would be read, but so would any text's: detection then passes over this layout. */
  readonly isDoubtful?: boolean;
}

export interface Format {
  readonly name: string;
  /** What tells this format from others, for `inspect` and for messages. */
  readonly description: string;
  /** A quick look that spares detection a scan. */
  mayFit?(sample: Sample): boolean;
  layout(sample: Sample): Layout;
}

export function columnsOf(columns: Columns): Map<string, Expression> {
  return new Map(Object.entries(columns));
}

/** A field by its number. */
export function field(index: number, type: ValueType = 'text'): Expression {
  return column(index, type);
}

/** A field by its place in the setup's list. */
export function listed(position: number, type: ValueType = 'text'): Expression {
  return column(FIRST_FIELD + position, type);
}

/** The field of a key, which joins the list if it is new. */
export function keyField(keys: string[], key: string): Expression {
  return listed(keys.includes(key) ? keys.indexOf(key) : keys.push(key) - 1);
}

export function columnOf({ columns, extras, unlisted, addedColumn }: Layout, name: string): Expression | undefined {
  return columns.get(name) ?? extras?.get(name) ?? unlisted?.get(name) ?? addedColumn?.(name);
}

export function textConstant(text: string): Expression {
  return constant(text, 'text');
}

/** Applies the kernel's cuts in turn. */
export function cut(text: Expression, ...cuts: Operation[]): Expression {
  return cuts.reduce((result, name) => operation(name, 'text', result), text);
}

export function isLike(text: Expression, pattern: string): Expression {
  return operation('like', 'boolean', text, textConstant(pattern));
}

export function isPresent(value: Expression): Expression {
  return operation('not', 'boolean', operation('isNull', 'boolean', value));
}

/** NULL where the condition does not hold. */
export function onlyIf(when: Expression, result: Expression): Expression {
  return choice([{ when, result }], constant(null, result.type));
}

/** The same text as one that compares as text does, or by its value. */
export function retyped(text: Expression, type: ValueType): Expression {
  return text.type === type ? text : operation('retype', type, text);
}

export function converted(text: Expression, type: ValueType): Expression {
  return operation('convert', type, text);
}

export function firstPresent(first: Expression, ...others: Expression[]): Expression {
  return others.length === 0 ? first : operation('coalesce', first.type, first, ...others);
}
