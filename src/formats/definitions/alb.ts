// The access logs of AWS load balancers. A classic one's line is an application one's without its first field.

import * as codes from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import type { ValueType } from '../../plan/values.ts';
import { recordTime } from '../columns/record-time.ts';
import { joined, proxiedRequest, seconds, webColumns } from '../columns/web-columns.ts';
import { converted, cut, type Format, listed } from '../format.ts';
import { awsLayout } from './aws.ts';

const FIELDS = `type time elb client target request_processing_time target_processing_time response_processing_time
  status target_status received_bytes bytes request agent ssl_cipher ssl_protocol target_group_arn trace_id domain_name
  chosen_cert_arn matched_rule_priority request_creation_time actions_executed redirect_url error_reason
  target_list target_status_list classification classification_reason conn_trace_id`.split(/\s+/);

const TYPES: Readonly<Record<string, ValueType>> = {
  time: 'time',
  status: 'integer',
  target_status: 'integer',
  received_bytes: 'integer',
  bytes: 'integer',
};
const KINDS: Partial<Record<ValueType, number>> = { time: codes.A_TIME, integer: codes.AN_INTEGER };

/** A step that did not happen took -1 seconds. */
function stepTime(text: Expression): Expression {
  const time = converted(text, 'float');
  return choice(
    [{ when: operation('greaterOrEqual', 'boolean', time, constant(0, 'float')), result: time }],
    constant(null, 'float'),
  );
}

export const alb: Format = {
  name: 'alb',
  description: "a load balancer's time, client, target, three durations and statuses",
  mayFit: (sample) => sample.mostlyMatches(/^(\w+ )?\d{4}-\S+Z \S+ \S+:\d+ /),
  layout(sample) {
    const names = sample.lines().length > 0 && sample.mostlyMatches(/^\d/) ? FIELDS.slice(1) : FIELDS;
    const own = new Map(names.map((name, position) => [name, listed(position, TYPES[name])]));
    const cell = (name: string) => own.get(name) as Expression;
    const steps = names.filter((name) => name.endsWith('_processing_time'));
    for (const name of steps) own.set(name, stepTime(cell(name)));
    const web = webColumns({
      ip: cut(cell('client'), 'withoutPort'),
      time: cell('time'),
      ...proxiedRequest(cell('request')),
      status: cell('status'),
      bytes: cell('bytes'),
      agent: cell('agent'),
      vhost: cell('domain_name'),
      duration: steps.map(cell).reduce((sum, step) => operation('add', 'float', sum, step)),
    });
    const cells = names.map((name) => KINDS[TYPES[name] ?? 'text'] ?? codes.ANY_TEXT);
    return awsLayout(cells, names.indexOf('request') + 1, web, own);
  },
};

const NETWORK_FIELDS = `type version time elb listener client destination connection_time tls_handshake_time
  received_bytes bytes incoming_tls_alert chosen_cert_arn chosen_cert_serial tls_cipher tls_protocol_version
  tls_keyexchange domain_name alpn_fe_protocol alpn_be_protocol alpn_client_preference_list
  tls_connection_creation_time`.split(/\s+/);
const NETWORK_INTEGERS = ['connection_time', 'tls_handshake_time', 'received_bytes', 'bytes'];

/** A network load balancer logs TLS connections, and sees no request. */
export const nlb: Format = {
  name: 'nlb',
  description: "a network load balancer's time, listener, client and counts",
  mayFit: (sample) => sample.bytes.includes(' net/') && sample.mostlyMatches(/^tls \d\.\d \d{4}-\S+ net\//),
  layout() {
    const isInteger = (name: string) => NETWORK_INTEGERS.includes(name);
    const own = new Map(NETWORK_FIELDS.map((name, at) => [name, listed(at, isInteger(name) ? 'integer' : 'text')]));
    const cell = (name: string) => own.get(name) as Expression;
    const web = webColumns({
      ip: cut(cell('client'), 'withoutPort'),
      // It is in UTC, and does not say so.
      time: recordTime([joined(cell('time'), 'Z'), cell('time')]),
      // A constant would say that the log does not record it, and each connection would pass for a page view.
      status: choice([], constant(null, 'integer')),
      bytes: cell('bytes'),
      vhost: cell('domain_name'),
      duration: seconds(cell('connection_time'), 1e3),
    });
    const cells = NETWORK_FIELDS.map((name) => (isInteger(name) ? codes.AN_INTEGER : codes.ANY_TEXT));
    return awsLayout(cells, NETWORK_FIELDS.indexOf('domain_name') + 1, web, own, codes.QUOTE_NEVER);
  },
};
