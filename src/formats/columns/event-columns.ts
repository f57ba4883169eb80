// `level`, `message` and `repeats`, for a log that has them under other names or not at all.

import { levelName } from '../../functions/levels.ts';
import { NO_NUMBERS, OPENTELEMETRY_NUMBERS, PYTHON_NUMBERS } from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { RECORD_LEVEL } from '../../plan/schema.ts';
import { isText } from '../../plan/values.ts';
import { firstPresent, isPresent, keyField, type Layout, onlyIf, retyped, textConstant } from '../format.ts';

interface LevelKey {
  readonly key: string;
  /** Whose numbers it may hold, if not the usual ones. */
  readonly numbers?: number;
  /** A key that the record must have too. */
  readonly beside?: string;
}

const keysIn = (list: string) => list.split(/\s+/);

/** The best first. A name in lower case stands for a sampled one in any case. */
const LEVEL_SOURCES: readonly LevelKey[] = [
  { key: 'levelname' },
  { key: 'level_name' },
  { key: 'levelno', numbers: PYTHON_NUMBERS },
  ...keysIn(`level severity log.level loglevel log_level lvl severity_text severityText @level @l PRIORITY
    error_severity record.level.name`).map((key) => ({ key })),
  { key: 'severity_number', numbers: OPENTELEMETRY_NUMBERS },
  { key: 'severityNumber', numbers: OPENTELEMETRY_NUMBERS },
  // MongoDB
  { key: 's', numbers: NO_NUMBERS, beside: 't.$date' },
];
/** Serilog's compact JSON, which has this key, writes no level for INFO. */
const SERILOG_KEY = '@t';

/** The keys that each of the two columns may come from. */
export const SOURCE_KEYS = {
  level: [...LEVEL_SOURCES.map(({ key, beside = key }) => beside), SERILOG_KEY],
  message: keysIn(`message msg MESSAGE @message @m @mt short_message RenderedMessage MessageTemplate textPayload
    jsonPayload.message fields.message record.message event log`),
};

function levelOfStatus(status: Expression): Expression {
  const from = (least: number, level: string) => ({
    when: operation('greaterOrEqual', 'boolean', status, constant(least, 'integer')),
    result: textConstant(level),
  });
  return choice([from(500, 'ERROR'), from(400, 'WARN'), from(0, 'INFO')], constant(null, 'text'));
}

function firstOf(texts: readonly Expression[]): Expression | undefined {
  const [first, ...others] = texts;
  return first && firstPresent(first, ...others);
}

/** The layout with those columns, and with the level that --level goes by. A log's own column keeps its text. */
export function withEventColumns(layout: Layout): Layout {
  const { scanner } = layout;
  const [columns, extras] = [new Map(layout.columns), new Map(layout.extras)];
  const unlisted = new Map(layout.unlisted);
  const own = new Map([...extras, ...columns]);
  const namesLike = (key: string) => [...own.keys()].filter((name) => name === key || name.toLowerCase() === key);
  const namesByKey = new Map(Object.values(SOURCE_KEYS).flatMap((keys) => keys.map((key) => [key, namesLike(key)])));
  // A record may have any key, whatever the sample showed. An object is no level or message.
  const keys = scanner.kind === 'json' || scanner.kind === 'logfmt' ? [...scanner.keys] : undefined;
  const isUnsampled = (key: string) => !own.has(key) && !own.keys().some((name) => name.startsWith(`${key}.`));
  const textsOf = (key: string) => [
    ...(keys && isUnsampled(key) ? [keyField(keys, key)] : []),
    ...(namesByKey.get(key) ?? namesLike(key))
      .map((name) => own.get(name) as Expression)
      .filter(({ type }) => isText(type))
      .map((text) => retyped(text, 'text')),
  ];

  // A request inside another log's record leaves that record's level as it is.
  const status = layout.isWebLog && !layout.hasInnerRequests ? own.get('status') : undefined;
  const level = firstOf([
    ...LEVEL_SOURCES.flatMap(({ key, numbers, beside }) => {
      const levels = textsOf(key).map((text) => levelName(text, numbers));
      return beside ? textsOf(beside).flatMap((mark) => levels.map((found) => onlyIf(isPresent(mark), found))) : levels;
    }),
    ...(status?.type === 'integer' ? [levelOfStatus(status)] : []),
    ...textsOf(SERILOG_KEY).map((mark) => onlyIf(isPresent(mark), textConstant('INFO'))),
  ]);
  if (level) unlisted.set(RECORD_LEVEL, level);

  const derived = { level, message: firstOf(SOURCE_KEYS.message.flatMap(textsOf)) };
  for (const name of ['level', 'message'] as const) {
    const value = derived[name];
    const isOwn = namesByKey.get(name)?.length !== 0;
    if (!value || (isOwn && !(keys && columns.has(name)))) continue;
    const isShown = SOURCE_KEYS[name].some((key) => namesByKey.get(key)?.length) || (name === 'level' && status);
    // Of two records in one log, one may have the key and the other not.
    const column = keys ? retyped(firstOf([...textsOf(name), value]) as Expression, 'loose') : value;
    (isOwn ? columns : isShown ? extras : unlisted).set(name, column);
  }
  const repeats = textsOf('repeats').map((text) => operation('tryConvert', 'integer', text));
  unlisted.set('repeats', firstOf([...repeats, constant(1, 'integer')]) as Expression);
  return { ...layout, scanner: keys && 'keys' in scanner ? { ...scanner, keys } : scanner, columns, extras, unlisted };
}
