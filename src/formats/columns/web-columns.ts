// The columns that every web log fills, whatever its format.

import { derived } from '../../functions/derived.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import type { ValueType } from '../../plan/values.ts';
import { cut, firstPresent, isLike, type Layout, textConstant } from '../format.ts';

const WEB_COLUMNS = {
  ip: 'text',
  user: 'text',
  time: 'time',
  request: 'text',
  method: 'text',
  url: 'text',
  path: 'text',
  query: 'text',
  protocol: 'text',
  status: 'integer',
  bytes: 'integer',
  referer: 'text',
  agent: 'text',
  forwarded_for: 'text',
  vhost: 'text',
} as const satisfies Record<string, ValueType>;

export const WEB_COLUMN_NAMES: readonly string[] = [...Object.keys(WEB_COLUMNS), 'duration'];

export type WebColumn = keyof typeof WEB_COLUMNS | 'duration';
export type WebColumns = Partial<Record<WebColumn, Expression | undefined>>;

export function joined(...parts: (Expression | string)[]): Expression {
  const texts = parts.map((part) => (typeof part === 'string' ? textConstant(part) : part));
  return operation('concatenate', 'text', ...texts);
}

/** Works out a request from its parts or the parts from the request, and makes what is still missing NULL. */
export function webColumns(given: WebColumns): Map<string, Expression> {
  const known = { ...given };
  if (known.request) {
    known.method ??= cut(known.request, 'requestMethod');
    known.url ??= cut(known.request, 'requestTarget');
    known.protocol ??= cut(known.request, 'requestProtocol');
  }
  if (known.path)
    known.url ??= known.query ? firstPresent(joined(known.path, '?', known.query), known.path) : known.path;
  const { method, url, protocol } = known;
  if (method && url) {
    const short = joined(method, ' ', url);
    known.request ??= protocol ? firstPresent(joined(short, ' ', protocol), short) : short;
  }
  for (const name of ['path', 'query'] as const) {
    if (url) known[name] ??= derived(name, url);
  }
  const columns = new Map<string, Expression>();
  for (const [name, type] of Object.entries(WEB_COLUMNS))
    columns.set(name, known[name as WebColumn] ?? constant(null, type));
  if (known.duration) columns.set('duration', known.duration);
  return columns;
}

/** A web column hides the log's own of the same name. */
export function notHiddenBy(web: Layout['columns'], own: Layout['columns']): Map<string, Expression> {
  return new Map([...own].filter(([name]) => !web.has(name)));
}

/** Takes the port off `192.0.2.1:80` and `[2001:db8::1]:80`, and leaves an IPv6 address that has no brackets whole. */
export function withoutClearPort(client: Expression): Expression {
  const hasPort = operation('or', 'boolean', isLike(client, '%.%:%'), isLike(client, '[%'));
  return choice([{ when: hasPort, result: cut(client, 'withoutPort') }], client);
}

/** A duration in seconds, from text in a unit of which a second has so many. */
export function seconds(text: Expression, unitsInSecond: number): Expression {
  const count = operation('convert', 'float', text);
  return unitsInSecond === 1 ? count : operation('divide', 'float', count, constant(unitsInSecond, 'float'));
}

/** A proxy writes a whole URL as the target, and dashes for the parts of a TCP connection or a malformed request. */
export function proxiedRequest(written: Expression): WebColumns {
  const request = choice([{ when: isLike(written, '- %'), result: constant(null, 'text') }], written);
  return { request, url: cut(request, 'requestTarget', 'withoutOrigin') };
}
