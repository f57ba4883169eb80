// A format made from a server's own format text. Its variables fill the web columns, and keep their own names too.

import * as codes from '../kernel/assembly/codes.ts';
import { UsageError } from '../plan/errors.ts';
import { type Expression, operation } from '../plan/expression.ts';
import type { ValueType } from '../plan/values.ts';
import { converted, cut, type Format, listed, textConstant } from './format.ts';
import { readPattern } from './pattern-text.ts';
import { notHiddenBy, seconds, type WebColumns, webColumns } from './web-columns.ts';

const TIMES = ['time_local', 'time_iso8601', 'msec'];
const INTEGERS = ['status', 'body_bytes_sent', 'bytes_sent'];
const LISTS = /^(upstream_|.*forwarded_for$|remote_addr$)/;

function typeOf(name: string): ValueType {
  return TIMES.includes(name) ? 'time' : INTEGERS.includes(name) ? 'integer' : 'text';
}

function kindOf(name: string): number {
  if (typeOf(name) !== 'text') return typeOf(name) === 'time' ? codes.A_TIME : codes.AN_INTEGER;
  return LISTS.test(name) ? codes.A_LIST : codes.ANY_TEXT;
}

type Variables = ReadonlyMap<string, Expression>;

function webColumnsOf(variables: Variables): WebColumns {
  const first = (...names: string[]) => names.map((name) => variables.get(name)).find(Boolean);
  const from = (name: string, make: (text: Expression) => Expression) => {
    const text = variables.get(name);
    return text && make(text);
  };
  const forwarded = first('http_x_forwarded_for', 'proxy_add_x_forwarded_for');
  const client =
    first('remote_addr') ??
    from('remote_addr_port', (text) => cut(text, 'withoutPort')) ??
    first('http_x_real_ip', 'http_cf_connecting_ip') ??
    forwarded;
  const hasRequest = variables.has('request');
  return {
    ip: client && cut(client, 'firstOfList'),
    user: first('remote_user'),
    time: first(...TIMES),
    request: first('request'),
    method: first('request_method'),
    url:
      first('request_uri') ??
      from('absolute_url', (url) =>
        operation('concatenate', 'text', textConstant('/'), operation('after', 'text', url, textConstant('/'))),
      ),
    path: hasRequest || variables.has('request_uri') ? undefined : first('uri', 'document_uri'),
    query: hasRequest
      ? undefined
      : (first('args', 'query_string') ??
        from('marked_query', (text) => operation('after', 'text', text, textConstant('?')))),
    protocol: first('server_protocol'),
    status: first('status'),
    bytes: first('body_bytes_sent', 'bytes_sent'),
    referer: first('http_referer'),
    agent: first('http_user_agent'),
    forwarded_for: forwarded,
    vhost:
      first('host', 'server_name', 'http_host') ??
      from('absolute_url', (url) => operation('before', 'text', url, textConstant('/'))),
    duration:
      from('duration_us', (text) => seconds(text, 1e6)) ??
      from('duration_ms', (text) => seconds(text, 1e3)) ??
      from('request_time', (text) => seconds(text, 1)),
  };
}

/** `mend` gives the web columns that a server's variables do not fill as nginx's do. */
export function patternFormat(pasted: string, mend?: (variables: Variables) => WebColumns): Format {
  const { prefix, variables } = readPattern(pasted);
  if (variables.length > codes.MAX_CELLS)
    throw new UsageError(`--pattern has more than ${codes.MAX_CELLS} variables, which is the limit.`);
  const scanner = {
    kind: 'pattern',
    prefix,
    steps: variables.map(({ name, literal }) => ({ kind: kindOf(name), literal })),
  } as const;
  const fields = variables.map(({ name }, position) => listed(position, typeOf(name) === 'time' ? 'time' : 'text'));
  return {
    name: 'pattern',
    description: 'the given pattern',
    layout() {
      const texts = new Map<string, Expression>();
      const own = new Map<string, Expression>();
      for (const [position, { name }] of variables.entries()) {
        if (texts.has(name)) continue;
        const raw = fields[position] as Expression;
        const type = typeOf(name);
        const value = type === 'text' ? cut(raw, 'unescapeQuotes') : type === 'integer' ? converted(raw, type) : raw;
        texts.set(name, value);
        own.set(name, type === 'text' ? operation('retype', 'loose', value) : value);
      }
      const web = webColumns({ ...webColumnsOf(texts), ...mend?.(texts) });
      return { scanner, columns: web, extras: notHiddenBy(web, own), isWebLog: true };
    },
  };
}
