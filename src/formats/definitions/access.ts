import * as codes from '../../kernel/assembly/codes.ts';
import { webColumns } from '../columns/web-columns.ts';
import { cut, type Format, field, type Layout } from '../format.ts';
import { tailColumn, tailNames } from './access-tails.ts';

const quoted = (index: number) => cut(field(index), 'unescapeQuotes');

/** `tail` names the columns that come from what follows the headers. */
export function accessLayout(tail: readonly string[]): Layout {
  const columns = webColumns({
    ip: field(codes.ACCESS_CLIENT),
    user: quoted(codes.ACCESS_USER),
    time: field(codes.ACCESS_TIME, 'time'),
    request: quoted(codes.ACCESS_REQUEST),
    status: field(codes.ACCESS_STATUS, 'integer'),
    bytes: field(codes.ACCESS_BYTES, 'integer'),
    referer: quoted(codes.ACCESS_REFERER),
    agent: quoted(codes.ACCESS_AGENT),
    forwarded_for: field(codes.ACCESS_FORWARDED),
    vhost: field(codes.ACCESS_VHOST),
  });
  for (const name of tail) columns.set(name, tailColumn(name));
  return { scanner: { kind: 'access' }, isWebLog: true, columns, addedColumn: tailColumn };
}

// Thousands of files share it.
let last: { readonly tail: string; readonly layout: Layout } | undefined;

export const access: Format = {
  name: 'access',
  description: 'a client, a [time], a "request", a status and a size',
  mayFit: (sample) => sample.bytes.includes('] ') || sample.bytes.includes(']\t'),
  layout(sample) {
    const names = tailNames(sample);
    if (last?.tail !== names.join()) last = { tail: names.join(), layout: accessLayout(names) };
    return last.layout;
  },
};
