// The default logs of proxies, each read as `--pattern` would read it.

import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { proxiedRequest } from '../columns/web-columns.ts';
import type { Sample } from '../detect/sample.ts';
import type { Format, Layout } from '../format.ts';
import { patternFormat } from './pattern.ts';

function proxyLayout(pattern: string, sample: Sample): Layout {
  return patternFormat(pattern, (variables) => {
    const code = variables.get('status_code');
    return {
      ...proxiedRequest(variables.get('request') as Expression),
      ...(code && { status: statusOrNull(code) }),
    };
  }).layout(sample);
}

/** HAProxy writes -1 where the client left before any answer. */
function statusOrNull(code: Expression): Expression {
  const status = operation('tryConvert', 'integer', code);
  const isNegative = operation('less', 'boolean', status, constant(0, 'integer'));
  return choice([{ when: isNegative, result: constant(null, 'integer') }], status);
}

const ENVOY_HEAD = '[$time_iso8601] "$request" $status $response_flags';
const ENVOY_TAIL = `$request_length $body_bytes_sent $duration_ms $upstream_ms "$http_x_forwarded_for" "$http_user_agent" "$request_id" "$host" "$upstream_addr"`;
const ISTIO = `${ENVOY_HEAD} $response_details $termination_details "$failure_reason" ${ENVOY_TAIL} $cluster $local_addr $server_addr $remote_addr_port $server_name $route_name`;

export const envoy: Format = {
  name: 'envoy',
  description: 'a [time], a "request", a status and Envoy\'s flags',
  mayFit: (sample) => sample.lines().some((line) => /^\[\d{4}-\S+\] "/.test(line)),
  layout(sample) {
    const isIstio = sample.lines().some((line) => /^\[\S+\] "[^"]*" \d+ \S+ \S+ \S+ "/.test(line));
    return proxyLayout(isIstio ? ISTIO : `${ENVOY_HEAD} ${ENVOY_TAIL}`, sample);
  },
};

const HAPROXY = `$remote_addr_port [$time_local] $frontend $backend/$server $request_ms/$queue_ms/$connect_ms/$response_ms/$duration_ms $status_code $bytes_sent $request_cookie $response_cookie $termination_state $connections $queues_and_captures "$request"`;
const HAPROXY_LINE = /^(.{0,200}?\]: )?\S+:\d+ \[\S+\] \S+ \S+\/\S+ (-?\d+\/){4}/;

export const haproxy: Format = {
  name: 'haproxy',
  description: "a client, a [time], HAProxy's five timers, a status and a request",
  // A system's log with a few lines of the proxy's is still the system's.
  mayFit: (sample) => sample.mostlyMatches(HAPROXY_LINE),
  layout: (sample) => proxyLayout(HAPROXY, sample),
};
