// A JavaScript caller has no compiler to catch a wrong option. Those who use an option check its range.

import { UsageError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import type { QueryOptions } from './options.ts';

type Kind = readonly [description: string, fits: (value: unknown) => boolean];

const isText = (value: unknown) => typeof value === 'string';
const isTexts = (value: unknown) => Array.isArray(value) && value.every(isText);
const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const TEXT: Kind = ['a string', isText];
const TEXT_OR_TEXTS: Kind = ['a string, or a list of strings', (value) => isText(value) || isTexts(value)];
const NUMBER: Kind = ['a number', (value) => typeof value === 'number'];
const BOOLEAN: Kind = ['true or false', (value) => typeof value === 'boolean'];
const FUNCTION: Kind = ['a function', (value) => typeof value === 'function'];

const QUERY_KINDS: Record<keyof QueryOptions, Kind> = {
  input: ['a path, or a list of paths', TEXT_OR_TEXTS[1]],
  exclude: ['a list of globs', isTexts],
  format: TEXT,
  pattern: TEXT_OR_TEXTS,
  patternFile: TEXT_OR_TEXTS,
  regex: TEXT,
  header: BOOLEAN,
  encoding: TEXT,
  client: TEXT,
  tz: TEXT,
  year: NUMBER,
  onNotice: FUNCTION,
  signal: ['an AbortSignal', (value) => typeof (value as Partial<AbortSignal> | null)?.throwIfAborted === 'function'],
  where: TEXT,
  since: TEXT,
  until: TEXT,
  level: TEXT,
  maxSkipped: ["a number of lines, or a share such as '5%'", (value) => typeof value === 'number' || isText(value)],
  rejects: TEXT,
  counters: BOOLEAN,
  threads: NUMBER,
  memory: ['a number of bytes', NUMBER[1]],
  geo: TEXT,
  lang: TEXT,
  chunkBytes: NUMBER,
  splitBytes: NUMBER,
  onProgress: FUNCTION,
  on: TEXT,
  define: ["a list of settings, such as ['a=b']", isTexts],
  queue: TEXT,
  node: TEXT,
  shipNode: BOOLEAN,
  mergeTasks: NUMBER,
};

const KINDS = {
  ...QUERY_KINDS,
  output: TEXT,
  to: TEXT,
  outDir: TEXT,
  reducers: NUMBER,
  partitionBy: TEXT,
  countersFile: TEXT,
  onWrite: FUNCTION,
  params: ['an object of names and values', isObject],
} satisfies Record<string, Kind>;

type OptionName = keyof typeof KINDS;

/** What each of the library's functions takes besides a query's options. */
const OWN_OPTIONS = {
  query: [],
  stream: [],
  inspect: [],
  open: [],
  session: [],
  writeResult: ['output', 'to', 'countersFile', 'onWrite'],
  writeJobFolder: ['outDir', 'reducers', 'partitionBy', 'countersFile'],
  writeReport: ['output', 'countersFile'],
  runJob: ['params', 'output', 'to', 'outDir', 'reducers', 'countersFile'],
} satisfies Record<string, OptionName[]>;

/** What a session reads, and how. */
const READING = 'input exclude format pattern patternFile regex header encoding client tz year geo lang'.split(' ');

function shown(value: unknown): string {
  return process.getBuiltinModule('node:util').inspect(value, { depth: -1, maxStringLength: 40 });
}

function remedyFor(unknown: string, names: readonly string[]): string {
  if (unknown in QUERY_KINDS) return 'It is for open, and holds for all queries of the session.';
  const takers = Object.entries<string[]>(OWN_OPTIONS).filter(([, own]) => own.includes(unknown));
  if (takers.length > 0) return `It is for ${takers.map(([call]) => call).join(', ')}.`;
  const meant = nearest(unknown, names);
  return meant ? `Did you mean '${meant}'?` : `The options are: ${names.join(', ')}.`;
}

/** An option that went unheeded, such as a misspelled `where`, would give a wrong result. */
export function checkOptions(call: keyof typeof OWN_OPTIONS, options: unknown): void {
  if (!isObject(options))
    throw new UsageError(`the options must be an object such as { input: 'access.log' }, not ${shown(options)}.`);
  const shared = Object.keys(QUERY_KINDS).filter((name) => call !== 'session' || !READING.includes(name));
  const names = [...shared, ...OWN_OPTIONS[call]];
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!names.includes(name)) throw new UsageError(`unknown option ${shown(name)}. ${remedyFor(name, names)}`);
    const [description, fits] = KINDS[name as OptionName];
    if (!fits(value)) throw new UsageError(`the option ${name} must be ${description}, not ${shown(value)}.`);
  }
}

export function checkQueryCall(call: keyof typeof OWN_OPTIONS, sql: unknown, options: unknown): void {
  if (!isText(sql)) throw new UsageError(`the first argument must be the query's SQL, not ${shown(sql)}.`);
  checkOptions(call, options);
}
