// A record's time in the formats whose values are loose: the first of the known keys that it has.

import { DAY_FIRST, LINE_FIELD, MONTH_FIRST, NO_DATE_ORDER, WRITTEN_FIELD } from '../../kernel/assembly/codes.ts';
import { readTimeText } from '../../kernel/time-text.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import type { Sample } from '../detect/sample.ts';
import { field, firstPresent, isLike, keyField, type Layout, listed, textConstant } from '../format.ts';

const BEFORE_DATE = ['time', 'timestamp', 'Timestamp', '@timestamp', 'ts', 'datetime', 'timestamp(ms)'];
const AFTER_DATE = `time_iso8601 time_local created_at eventTime __REALTIME_TIMESTAMP t.$date @t asctime`.split(' ');
/** The best first. Those of a sample are known in any case. */
export const TIME_KEYS = [...BEFORE_DATE, 'date', ...AFTER_DATE];

const JUDGED_VALUES = 20;
const SHORT_NUMBER = /^-?\d{0,8}(\.\d*)?$/;
const TIME_OF_DAY = /^\d\d?:\d\d/;
const STAMP = /(^|[|\]] |"time": ?")\d{4}-\d\d-\d\dT/;
const DAY_AND_MONTH = /^(\d\d?)[/-](\d\d?)(?:[/-](\d{4})|\/\d\d)(?!\d)/;
/** Text without this has no date that shows its order. */
export const DECISIVE_DATE = /(?<![\d/-])(?:(?:1[3-9]|[23]\d)[/-]\d\d?|\d\d?[/-](?:1[3-9]|[23]\d))[/-]\d\d/;

/** For a record with no time of its own: when a container's runtime took its line. */
export const WRAPPING_TIME = operation('wrappingTime', 'time', field(WRITTEN_FIELD));

/** For a scanner that seeks no time: the one that a line begins with, or else that of its wrapping. */
export const LEADING_TIME = firstPresent(
  operation('leadingTime', 'time', field(LINE_FIELD), field(WRITTEN_FIELD)),
  WRAPPING_TIME,
);

/** Texts as a record's time: the first that is one. */
export function recordTime(texts: readonly Expression[], dateOrder = NO_DATE_ORDER): Expression {
  return operation('recordTime', 'time', constant(dateOrder, 'integer'), field(WRITTEN_FIELD), ...texts);
}

/** Whether a text has a date such as 03/05/2026, which one country reads as March and another as May. */
export function hasDayAndMonth(text: string): boolean {
  return DAY_AND_MONTH.test(text);
}

/** The bits of the orders that some date shows. Only a day can be past 12. */
export function dateOrdersOf(values: readonly string[]): number {
  return values.reduce((orders, text) => {
    const [, first, second, fullYear] = DAY_AND_MONTH.exec(text) ?? [];
    // 26/03/05 may begin with its year, as Spark's times do. That form always has two digits for the month.
    const isDayFirst = Number(first) > 12 && (fullYear !== undefined || second?.length === 1);
    return orders | (isDayFirst ? DAY_FIRST : 0) | (Number(second) > 12 ? MONTH_FIRST : 0);
  }, NO_DATE_ORDER);
}

/** For a layout whose sample has shown no order. */
export function withDateOrder(layout: Layout, order: number): Layout {
  const { scanner, dates } = layout;
  if (scanner.kind === 'events' && !dates?.orders)
    return { ...layout, scanner: { ...scanner, dateOrder: order }, dates: undefined };
  if (!layout.time || dates?.orders) return layout;
  const ordered = (node: Expression): Expression => {
    if (node.kind !== 'operation' || node.type !== 'time') return node;
    return node.operation === 'recordTime'
      ? recordTime(node.args.slice(2), order)
      : { ...node, args: node.args.map(ordered) };
  };
  const time = ordered(layout.time);
  const [columns, extras] = [layout.columns, layout.extras ?? []].map(
    (named) =>
      new Map([...named].map(([name, value]) => [name, name === layout.dates?.textColumn ? time : ordered(value)])),
  );
  return { ...layout, columns: columns as Layout['columns'], extras, time, dates: undefined };
}

/** Whether a column that is called `time` holds times, and not durations or other text. */
function holdsTimes(values: readonly string[], hasDates: boolean, isOrdered: boolean): boolean {
  const isTime = (text: string) =>
    !SHORT_NUMBER.test(text) &&
    ((hasDates && TIME_OF_DAY.test(text)) || (isOrdered && hasDayAndMonth(text)) || readTimeText(text) !== undefined);
  const judged = values.slice(0, JUDGED_VALUES);
  return judged.filter(isTime).length * 2 >= judged.length;
}

function hasStamps({ scanner }: Layout, sample: Sample): boolean {
  return sample.fields(scanner, [field(WRITTEN_FIELD)]).some(([line]) => STAMP.test(String(line)));
}

/** A date takes the clock in `time`, unless it has its own. Spreadsheets and databases export a bare date with midnight. */
function dateWithClock(date: Expression, clock: Expression | undefined): Expression {
  if (!clock) return date;
  const day = [' 00:00', 'T00:00'].reduce(
    (text, midnight) => operation('before', 'text', text, textConstant(midnight)),
    date,
  );
  const isApart = operation('and', 'boolean', isLike(clock, '%:%'), operation('not', 'boolean', isLike(day, '%:%')));
  return choice([{ when: isApart, result: operation('concatenate', 'text', day, textConstant(' '), clock) }], date);
}

/**
 * The layout with its records' time. That is also the column `time`, unless the log's own column of that name holds
 * something else. The text of one that it replaces is at hand as `prefix.time`.
 */
export function withRecordTime(layout: Layout, sample: Sample, prefix: string): Layout {
  const { scanner, headerLines = 0 } = layout;
  const names = [...layout.columns.keys()];
  const namesLike = (key: string) => names.filter((name) => name.toLowerCase() === key.toLowerCase());
  const fieldsLike = (key: string) => namesLike(key).map((name) => layout.columns.get(name) as Expression);
  const valuesOf = (fields: readonly Expression[]) =>
    (fields.length === 0 ? [] : sample.fields(scanner, fields, { headerLines }).flat())
      .map((value) => String(value ?? '').trim())
      .filter((text) => text !== '' && text !== '-');

  // A record may have any key, whatever the sample showed.
  const keys = scanner.kind === 'json' || scanner.kind === 'logfmt' ? [...scanner.keys] : undefined;
  const textsOf = (key: string) =>
    keys && !names.includes(key) ? [keyField(keys, key), ...fieldsLike(key)] : fieldsLike(key);

  const fields = TIME_KEYS.flatMap(fieldsLike);
  const values = valuesOf(fields);
  const orders = dateOrdersOf(values);
  const [ownName] = namesLike('time');
  const [ownTime] = fieldsLike('time');
  const hasDates = namesLike('date').length > 0;
  const ownValues = valuesOf(ownTime ? [ownTime] : []);
  const isValue = !holdsTimes(ownValues, hasDates, orders === DAY_FIRST || orders === MONTH_FIRST);
  // Dates whose order is unknown stay text, but a condition on time must still meet them, to say so.
  const isNoTime = isValue && !ownValues.some(hasDayAndMonth);
  const texts = new Map(TIME_KEYS.map((key) => [key, key === 'time' && isNoTime ? [] : textsOf(key)]));
  const textsAmong = (group: readonly string[]) => group.flatMap((key) => texts.get(key) ?? []);
  const dates = textsAmong(['date']).map((date) => dateWithClock(date, texts.get('time')?.[0]));
  const groups = [textsAmong(BEFORE_DATE), [...dates, ...textsAmong(AFTER_DATE)]].filter(({ length }) => length > 0);
  const [first, ...others] = groups.map((group) => recordTime(group, orders));
  if (!first) return layout;
  const written = firstPresent(...([...dates, ...textsAmong(TIME_KEYS)] as [Expression]));
  const time = operation('checkedTime', 'time', firstPresent(first, ...others, WRAPPING_TIME), written);

  const [columns, extras] = [new Map(layout.columns), new Map(layout.extras)];
  if (ownName && ownTime && !isNoTime) {
    if (!isValue) columns.set(ownName, time);
    extras.set(`${prefix}.${ownName}`, ownTime);
  } else if (!ownName && (TIME_KEYS.some((key) => namesLike(key).length > 0) || (keys && hasStamps(layout, sample)))) {
    extras.set('time', time);
  }
  const textColumn = isValue && holdsTimes(ownValues, hasDates, true) ? ownName : undefined;
  return {
    ...layout,
    dates: values.some(hasDayAndMonth) ? { fields, orders, textColumn } : undefined,
    scanner: keys && 'keys' in scanner ? { ...scanner, keys } : scanner,
    columns,
    extras,
    time,
  };
}

/** For a keyed layout whose sample has no time: the same as later lines show it, if they have the key `time`. */
export function withLateTime(layout: Layout, lines: Sample): Layout | undefined {
  const { scanner, columns } = layout;
  if (!('keys' in scanner)) return undefined;
  const textOf = (key: string) => listed(scanner.keys.indexOf(key), 'loose');
  const isFound = (key: string) => lines.fields(scanner, [textOf(key)]).some(([value]) => value !== null);
  if (!isFound('time')) return undefined;
  const found = TIME_KEYS.filter(isFound).map((key) => [key, textOf(key)] as const);
  const timed = withRecordTime({ ...layout, columns: new Map([...columns, ...found]) }, lines, scanner.kind);
  return { ...timed, columns, extras: new Map(timed.extras).set('time', timed.columns.get('time') as Expression) };
}
