// How each operation of a plan runs on the kernel.

import { TOO_LONG } from '../../functions/text.ts';
import * as codes from '../../kernel/assembly/codes.ts';
import { cellReader, TYPE_CODES } from '../../kernel/cells.ts';
import {
  type ColumnHandle,
  type ColumnListHandle,
  type Kernel,
  KernelFault,
  type SelectionHandle,
} from '../../kernel/kernel.ts';
import type { Operation } from '../../plan/expression.ts';
import type { Settings } from '../../plan/settings.ts';
import { isText, type ValueType } from '../../plan/values.ts';
import type { Arguments, Batch, Node } from '../batch.ts';
import { builtInPlaces } from './built-in-places.ts';
import { innerField } from './inner-field.ts';
import { RUNNING_OPERATIONS } from './running-operations.ts';
import { TIME_OPERATIONS } from './time-operations.ts';

type Run = (batch: Batch, args: Arguments, type: ValueType, settings: Settings) => ColumnHandle;

const SHOWN_CHARACTERS = 60;
const TOO_SLOW = `regexp_replace took over ${codes.REPLACE_SECONDS} seconds on one value. Shorten the value with left(), or simplify the pattern.`;

function comparison(outcomes: number): Run {
  return (batch, [left, right]) =>
    batch.kernel.call.compare(TYPE_CODES[left.type], outcomes, batch.column(left), batch.column(right), batch.rows);
}

/** Gives a fault of the kernel's its words and its place. */
export function explained<Result>(
  batch: Batch,
  step: () => Result,
  describe: (row: number, fault: number) => string,
): Result {
  try {
    return step();
  } catch (error) {
    throw error instanceof KernelFault ? batch.failure(error.row, describe(error.row, error.fault)) : error;
  }
}

function arithmetic(operator: number): Run {
  return (batch, [left, right], type) => {
    const [one, other] = [batch.column(left), batch.column(right)];
    return explained(
      batch,
      () => batch.kernel.call.calculate(TYPE_CODES[type], operator, one, other, batch.rows),
      () => 'a result does not fit a 64-bit integer. Cast one side to DOUBLE.',
    );
  };
}

function textAt(batch: Batch, node: Node, row: number): string {
  return String(cellReader(batch.kernel, node.type, batch.column(node), batch.rows)(row));
}

function shown(text: string, type: ValueType): string {
  const start = text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
  return isText(type) ? `'${start}'` : start;
}

function byValue(needsOrder: boolean): Run {
  return (batch, [left, right]) => {
    const [one, other] = [batch.column(left), batch.column(right)];
    const describe = (row: number) => {
      const pair = [left, right].map((node) => shown(textAt(batch, node, row), node.type)).join(' and ');
      return `${pair} do not compare, since only one is a number. TRY_CAST(… AS DOUBLE) makes other text NULL.`;
    };
    return explained(batch, () => batch.kernel.call.compareByValue(needsOrder, one, other, batch.rows), describe);
  };
}

function conversion(isStrict: boolean): Run {
  return (batch, [from], type) => {
    const cells = batch.column(from);
    const describe = (row: number) => {
      const text = textAt(batch, from, row);
      const isTooLarge = type !== 'time' && !Number.isNaN(Number(text));
      const wanted = isTooLarge ? 'does not fit a 64-bit integer' : `is not a ${type === 'time' ? 'time' : 'number'}`;
      const target = type === 'time' ? 'TIMESTAMP' : type === 'integer' && !isTooLarge ? 'BIGINT' : 'DOUBLE';
      return `${shown(text, from.type)} ${wanted}. TRY_CAST(… AS ${target}) makes what does not convert NULL.`;
    };
    return explained(
      batch,
      () => batch.kernel.call.convert(TYPE_CODES[from.type], TYPE_CODES[type], isStrict, cells, batch.rows),
      describe,
    );
  };
}

function textCut(cut: number): Run {
  return (batch, [text, mark]) => {
    const { kernel } = batch;
    // Computing the column may grow the memory, so it comes before the view is taken.
    const markStart = mark && kernel.word(batch.column(mark), 0);
    const byte = markStart === undefined ? 0 : (kernel.bytes[markStart] as number);
    return kernel.call.cutText(cut, byte, batch.column(text), batch.rows);
  };
}

function onColumns(
  step: (call: Kernel['call'], columns: ColumnListHandle, count: number, rows: number) => ColumnHandle,
): Run {
  return (batch, args) => {
    const columns = listNodes(batch, args);
    return explained(
      batch,
      () => step(batch.kernel.call, columns, args.length, batch.rows),
      (_row, fault) => (fault === codes.FAULT_SLOW_REPLACE ? TOO_SLOW : TOO_LONG),
    );
  };
}

function applying(code: number): Run {
  return onColumns((call, ...list) => call.applyFunction(code, ...list));
}

function searching(code: number): Run {
  return onColumns((call, ...list) => call.applyRegex(code, ...list));
}

function levels(givesNames: boolean): Run {
  return (batch, [text, numbers]) => {
    const { kernel } = batch;
    const texts = batch.column(text);
    return kernel.call.levelsOfValues(texts, kernel.word(batch.column(numbers), 0), givesNames, batch.rows);
  };
}

function like(anyCase: boolean): Run {
  return (batch, [text, pattern]) =>
    batch.kernel.call.like(batch.column(text), batch.column(pattern), anyCase, batch.rows);
}

/** Takes each later argument into the rows of the result that pass `test`, and evaluates it on those alone. */
function lazily(
  test: number,
  take: (batch: Batch, cells: ColumnHandle, selection: SelectionHandle, result: ColumnHandle) => void,
): Run {
  return (batch, [first, ...others]) => {
    const result = batch.kernel.call.copyColumn(batch.column(first), batch.rows);
    for (const other of others) {
      const { batch: open, selection } = batch.select(result, test);
      if (open.rows === 0) break;
      take(open, open.column(other), selection, result);
    }
    return result;
  };
}

function junction(test: number, neutral: number): Run {
  return lazily(test, (open, cells, selection, result) =>
    open.kernel.call.joinTerm(cells, selection, open.rows, neutral, result),
  );
}

const behindProxy: Run = (batch, [peer, client]) => {
  const { call } = batch.kernel;
  const peers = batch.column(peer);
  const selection = call.newSelection(batch.rows);
  const rows = call.selectProxied(peers, batch.rows, selection);
  if (rows === 0) return peers;
  const proxied = batch.part(selection, rows);
  const known = proxied.select(proxied.column(client), codes.IS_NOT_NULL);
  if (known.batch.rows === 0) return peers;
  const result = call.copyColumn(peers, batch.rows);
  const places = call.narrowSelection(selection, known.selection, known.batch.rows);
  call.scatter(known.batch.column(client), places, known.batch.rows, result);
  return result;
};

/** They compute their later arguments only for some rows. */
export const LAZY_OPERATIONS: ReadonlySet<Operation> = new Set([
  'and',
  'or',
  'coalesce',
  'behindProxy',
  'recordTime',
  'checkedTime',
  'latestTime',
]);

export const OPERATIONS: Readonly<Record<Exclude<Operation, 'remembered'>, Run>> = {
  equal: comparison(codes.EQUAL),
  notEqual: comparison(codes.LESS | codes.GREATER),
  less: comparison(codes.LESS),
  lessOrEqual: comparison(codes.LESS | codes.EQUAL),
  greater: comparison(codes.GREATER),
  greaterOrEqual: comparison(codes.GREATER | codes.EQUAL),
  compareByValue: byValue(false),
  orderByValue: byValue(true),
  blankAsNull: (batch, [value]) => batch.kernel.call.blankAsNull(batch.column(value), batch.rows),
  and: junction(codes.IS_NOT_FALSE, 1),
  or: junction(codes.IS_NOT_TRUE, 0),
  not: (batch, [truth]) => batch.kernel.call.negate(batch.column(truth), batch.rows),
  isNull: (batch, [value]) => batch.kernel.call.testNull(batch.column(value), batch.rows),
  coalesce: lazily(codes.IS_NULL, (open, cells, selection, result) =>
    open.kernel.call.scatter(cells, selection, open.rows, result),
  ),
  add: arithmetic(codes.ADD),
  subtract: arithmetic(codes.SUBTRACT),
  multiply: arithmetic(codes.MULTIPLY),
  divide: arithmetic(codes.DIVIDE),
  quotient: arithmetic(codes.DIVIDE),
  remainder: arithmetic(codes.REMAINDER),
  convert: conversion(true),
  tryConvert: conversion(false),
  retype: (batch, [value]) => batch.column(value),
  print: (batch, [value]) => printed(batch, value),
  like: like(false),
  likeAnyCase: like(true),
  before: textCut(codes.BEFORE),
  after: textCut(codes.AFTER),
  md5: (batch, [text]) => batch.kernel.call.md5Texts(batch.column(text), batch.rows),
  fingerprint: (batch, [text]) => batch.kernel.call.fingerprints(batch.column(text), batch.rows),
  maskValues: (batch, [text]) => batch.kernel.call.maskValues(batch.column(text), batch.rows),
  packNumeral: (batch, [text]) => batch.kernel.call.packNumerals(batch.column(text), batch.rows),
  ...TIME_OPERATIONS,
  ...RUNNING_OPERATIONS,
  levelName: levels(true),
  levelRank: levels(false),
  levelInMessage: (batch, [text]) => batch.kernel.call.levelsOfMessages(batch.column(text), batch.rows),
  ipv4: (batch, [text]) => batch.kernel.call.readAddresses(batch.column(text), batch.rows),
  builtInPlace: (batch, [address], _type, settings) => builtInPlaces(batch, address, settings),
  behindProxy,
  withoutUpstreams: (batch, [list, vhost]) =>
    batch.kernel.call.withoutUpstreams(batch.column(list), batch.column(vhost), batch.rows),
  innerField,
  pairValue: applying(codes.PAIR_VALUE),
  forwardedClient: textCut(codes.FORWARDED_CLIENT),
  forwardedInLine: textCut(codes.FORWARDED_IN_LINE),
  pathEnding: textCut(codes.PATH_ENDING),
  requestMethod: textCut(codes.REQUEST_METHOD),
  requestTarget: textCut(codes.REQUEST_TARGET),
  requestProtocol: textCut(codes.REQUEST_PROTOCOL),
  firstOfList: textCut(codes.FIRST_OF_LIST),
  firstMac: textCut(codes.FIRST_MAC),
  squeezeSpaces: textCut(codes.SQUEEZE_SPACES),
  dashAsNull: textCut(codes.DASH_AS_NULL),
  unescapeJson: textCut(codes.UNESCAPE_JSON),
  unescapeQuotes: textCut(codes.UNESCAPE_QUOTES),
  unescapeTsv: textCut(codes.UNESCAPE_TSV),
  withoutClearPort: textCut(codes.WITHOUT_CLEAR_PORT),
  sumOfTimes: textCut(codes.SUM_OF_TIMES),
  spelledSeconds: textCut(codes.SPELLED_SECONDS),
  withoutPort: textCut(codes.WITHOUT_PORT),
  withoutOrigin: textCut(codes.WITHOUT_ORIGIN),
  withLineEnd: textCut(codes.WITH_LINE_END),
  concatenate: onColumns((call, ...list) => call.concatenate(...list)),
  length: applying(codes.LENGTH),
  byteLength: applying(codes.BYTE_LENGTH),
  substring: applying(codes.SUBSTRING),
  left: applying(codes.LEFT),
  right: applying(codes.RIGHT),
  splitPart: applying(codes.SPLIT_PART),
  position: applying(codes.POSITION),
  replace: applying(codes.REPLACE),
  regexMatches: searching(codes.REGEX_MATCHES),
  regexExtract: searching(codes.REGEX_EXTRACT),
  regexReplace: searching(codes.REGEX_REPLACE),
  regexReplaceAll: searching(codes.REGEX_REPLACE_ALL),
  startsWith: applying(codes.STARTS_WITH),
  endsWith: applying(codes.ENDS_WITH),
  withoutPrefix: applying(codes.WITHOUT_PREFIX),
  ltrim: applying(codes.TRIM_START),
  rtrim: applying(codes.TRIM_END),
  lowerAscii: applying(codes.LOWER_ASCII),
  upperAscii: applying(codes.UPPER_ASCII),
  urlDecode: applying(codes.URL_DECODE),
  urlParameter: applying(codes.URL_PARAMETER),
  urlHost: applying(codes.URL_HOST),
  urlDigits: applying(codes.URL_DIGITS),
  floor: applying(codes.FLOOR),
  ceiling: applying(codes.CEILING),
  exponential: applying(codes.EXPONENTIAL),
  logarithm: applying(codes.LOGARITHM),
  logarithm2: applying(codes.LOGARITHM_2),
  logarithm10: applying(codes.LOGARITHM_10),
  squareRoot: applying(codes.SQUARE_ROOT),
};

export function printed(batch: Batch, value: Node): ColumnHandle {
  const cells = batch.column(value);
  return isText(value.type) ? cells : batch.kernel.call.printColumn(TYPE_CODES[value.type], cells, batch.rows);
}

/** The nodes' columns, as a list for the kernel. */
export function listNodes(batch: Batch, nodes: readonly Node[]): ColumnListHandle {
  return batch.kernel.listColumns(nodes.map((node) => ({ cells: batch.column(node), type: TYPE_CODES[node.type] })));
}

/** Each branch is evaluated on the rows that reach it, so a CASE can guard a conversion. */
export function chooseBranch(
  batch: Batch,
  branches: readonly (readonly [when: Node, result: Node])[],
  otherwise: Node,
): ColumnHandle {
  const { call } = batch.kernel;
  const result = call.newColumn(batch.rows);
  // 0 for each row that no branch has taken yet.
  const taken = call.newColumn(batch.rows);
  batch.kernel.bytes.fill(0, taken, taken + batch.rows * 8);
  for (const [when, value] of branches) {
    const open = batch.select(taken, codes.IS_NOT_TRUE);
    if (open.batch.rows === 0) return result;
    const truths = open.batch.column(when);
    call.scatter(truths, open.selection, open.batch.rows, taken);
    const chosen = open.batch.select(truths, codes.IS_TRUE);
    if (chosen.batch.rows === 0) continue;
    const places = call.narrowSelection(open.selection, chosen.selection, chosen.batch.rows);
    call.scatter(chosen.batch.column(value), places, chosen.batch.rows, result);
  }
  const rest = batch.select(taken, codes.IS_NOT_TRUE);
  if (rest.batch.rows > 0) call.scatter(rest.batch.column(otherwise), rest.selection, rest.batch.rows, result);
  return result;
}
