// Which address is `ip`, where a request may have come through proxies.

import * as codes from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { cut, field, firstPresent, isLike, type Layout } from '../format.ts';
import { withoutClearPort } from './web-columns.ts';

export const CLIENT_SOURCES = ['peer', 'forwarded'] as const;
export type ClientSource = (typeof CLIENT_SOURCES)[number];

/** The keys of servers that look behind the proxies they trust: what they found, which may be a list, and the peer. */
const RESOLVED_KEYS = [
  { client: 'ClientHost', peer: 'ClientAddr' }, // Traefik
  { client: 'request.client_ip', peer: 'request.remote_ip' }, // Caddy
];

/** Some proxies add the client's port, and some write `unknown`. */
function firstForwarded(list: Expression): Expression {
  const first = cut(list, 'firstOfList');
  return choice([{ when: isLike(first, 'unknown'), result: constant(null, 'text') }], withoutClearPort(first));
}

/** The columns `ip` and `forwarded_for` as a query sees them, for a layout that has both. */
export function clientColumns(layout: Layout, source: ClientSource | undefined): Record<string, Expression> {
  const known = (name: string) => layout.columns.get(name) ?? layout.extras?.get(name);
  const [logged, written] = [known('ip'), known('forwarded_for')];
  if (!logged || !written) return {};
  const isAccess = layout.scanner.kind === 'access';
  const checked = (list: Expression) =>
    isAccess ? operation('withoutUpstreams', 'text', list, known('vhost') as Expression) : list;
  const forwarded = checked(written);
  const keys = layout.isWebLog ? RESOLVED_KEYS.find(({ client }) => known(client)) : undefined;
  const [resolved, peer] = keys ? [known(keys.client), known(keys.peer)] : [];

  function ip(logged: Expression): Expression {
    if (source === 'peer') return peer ? firstPresent(withoutClearPort(peer), logged) : logged;
    if (source === 'forwarded')
      return firstPresent(firstForwarded(forwarded), ...(resolved ? [firstForwarded(resolved)] : []), logged);
    const nearest = resolved ? firstPresent(cut(resolved, 'forwardedClient'), logged) : logged;
    if (!layout.isWebLog || forwarded.kind === 'constant') return nearest;
    const list = isAccess ? checked(cut(field(codes.LINE_FIELD), 'forwardedInLine')) : forwarded;
    return operation('behindProxy', 'text', nearest, cut(list, 'forwardedClient'));
  }
  return { ip: ip(logged), forwarded_for: forwarded };
}
