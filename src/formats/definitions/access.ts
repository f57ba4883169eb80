import * as codes from '../../kernel/assembly/codes.ts';
import { webColumns } from '../columns/web-columns.ts';
import { cut, type Format, field, type Layout } from '../format.ts';

const quoted = (index: number) => cut(field(index), 'unescapeQuotes');

// Thousands of files share it.
let shared: Layout | undefined;

export const access: Format = {
  name: 'access',
  description: 'a client, a [time], a "request", a status and a size',
  mayFit: (sample) => sample.bytes.includes('] ') || sample.bytes.includes(']\t'),
  layout() {
    shared ??= {
      scanner: { kind: 'access' },
      isWebLog: true,
      columns: webColumns({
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
      }),
    };
    return shared;
  },
};
