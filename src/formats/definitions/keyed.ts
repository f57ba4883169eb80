// JSON lines and logfmt: the sample lists the keys, and a query may name any other.

import { LINE_FIELD } from '../../kernel/assembly/codes.ts';
import type { Expression } from '../../plan/expression.ts';
import { areMostlyNumbers, checkColumnCount, looseColumns } from '../columns/loose-columns.ts';
import { withRecordTime } from '../columns/record-time.ts';
import type { Sample } from '../detect/sample.ts';
import { type Format, field, type Layout, listed } from '../format.ts';
import { serverLayout } from './server-json.ts';

const LOGFMT_PAIR = /(?<=^|\s)([^\s="]+)=("(?:[^"\\]|\\.)*"|\S*)/g;
/** A bracket or a string. The group follows a key whose value is no object. */
const JSON_TOKEN = /[[\]]|"[^"\\]*(?:\\.[^"\\]*)*"(\s*:(?!\s*\{))?/gs;
/** Longer lines are left to the scanner, which is safe on any. */
const LONGEST_LISTED_LINE = 1 << 18;

function keyedLayout(sample: Sample, kind: 'json' | 'logfmt', found: ReadonlySet<string>): Layout {
  checkColumnCount(found.size, sample.path);
  const keys = [...found];
  const scanner = { kind, keys };
  const columns = looseColumns(keys);
  const ownNames = [...columns].map(([key, value]): [string, Expression] => [
    key === 'line' || key === 'file' ? `${kind}.${key}` : key,
    value,
  ]);
  return withRecordTime({ scanner, columns: new Map(ownNames) }, sample, kind);
}

function addKeys(object: object, prefix: string, keys: Set<string>): void {
  for (const [key, value] of Object.entries(object)) {
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    if (isObject) addKeys(value, `${prefix}${key}.`, keys);
    else keys.add(prefix + key);
  }
}

/** Mends what the scanner takes and JSON.parse does not: nginx's `\x22`, raw controls, NaN, and a last comma. */
function strictJson(line: string): string {
  return line
    .replace(/\\(u[\da-fA-F]{4}|["\\/bfnrt])?/g, (whole, known) => (known ? whole : '\\\\'))
    .replace(/[^ -\uffff]/g, ' ')
    .replace(/(?<=[:,[] ?)(NaN|-?Infinity)\b/g, '0')
    .replace(/}, *$/, '}');
}

function parsed(line: string): object | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Parsed whole, a long line would take many times its size. So its arrays are emptied, and its keys are counted first. */
function outline(line: string, path: string): string {
  if (line.length < LONGEST_LISTED_LINE) return line;
  let [kept, from, depth, keys] = ['', 0, 0, 0];
  for (const { 0: token, 1: endOfKey, index } of line.matchAll(JSON_TOKEN)) {
    if (token === '[' && depth++ === 0) kept += line.slice(from, index + 1);
    else if (token === ']' && --depth === 0) from = index;
    else if (endOfKey && depth === 0) checkColumnCount(++keys, path);
  }
  return kept + line.slice(from);
}

export const json: Format = {
  name: 'json',
  description: 'one JSON object a line',
  mayFit: (sample) => sample.bytes.includes('{'),
  layout(sample) {
    const keys = new Set<string>();
    for (const [line] of sample.fields({ kind: 'json', keys: [] }, [field(LINE_FIELD)])) {
      const text = outline(String(line), sample.path);
      addKeys(parsed(text) ?? parsed(strictJson(text)) ?? {}, '', keys);
      checkColumnCount(keys.size, sample.path);
    }
    const layout = keyedLayout(sample, 'json', keys);
    const holdsNumbers = (key: string) =>
      areMostlyNumbers(sample.fields({ kind: 'json', keys: [key] }, [listed(0)]).flat());
    return serverLayout(layout, [...keys], holdsNumbers) ?? layout;
  },
};

export const logfmt: Format = {
  name: 'logfmt',
  description: 'key=value pairs',
  mayFit: (sample) => sample.bytes.includes('='),
  layout(sample) {
    const lines = sample.lines().filter((line) => line.length < LONGEST_LISTED_LINE);
    const keys = new Set(lines.flatMap((line) => [...line.matchAll(LOGFMT_PAIR)].map(([, key]) => key as string)));
    const isMostlyPairs = (line: string) => {
      const words = line
        .replace(LOGFMT_PAIR, (_pair, key) => (/^[\p{L}_@][\p{L}\d_.@/-]*$/u.test(key) ? '=' : '?'))
        .trim()
        .split(/\s+/);
      return words.filter((word) => word === '=').length * 2 > words.length;
    };
    return {
      ...keyedLayout(sample, 'logfmt', keys),
      isDoubtful: lines.filter(isMostlyPairs).length * 2 < lines.length,
    };
  },
};
