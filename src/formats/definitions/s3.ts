// Amazon S3's server access logs.

import * as codes from '../../kernel/assembly/codes.ts';
import { type Expression, operation } from '../../plan/expression.ts';
import { recordTime } from '../columns/record-time.ts';
import { joined, seconds, webColumns } from '../columns/web-columns.ts';
import { type Format, listed, textConstant } from '../format.ts';
import { awsLayout } from './aws.ts';

// The space in `[05/Mar/2024:10:00:00 +0000]` makes two cells of the time.
const FIELDS = `bucket_owner bucket time offset ip user request_id operation key request status error_code bytes
  object_size total_time turn_around_time referer agent version_id host_id signature_version cipher_suite
  authentication_type vhost tls_version access_point_arn`.split(/\s+/);
const INTEGERS = ['status', 'bytes', 'object_size', 'total_time', 'turn_around_time'];

export const s3: Format = {
  name: 's3',
  description: "an owner, a bucket, a [time], a client, S3's operation and a request",
  mayFit: (sample) => sample.mostlyMatches(/^\S+ \S+ \[\S+ [+-]\d{4}\] \S+ \S+ \S+ [A-Z\d]+\.[A-Z_.]+ /),
  layout() {
    const own = new Map(FIELDS.map((name, at) => [name, listed(at, INTEGERS.includes(name) ? 'integer' : 'text')]));
    const cell = (name: string) => own.get(name) as Expression;
    const clock = operation('after', 'text', cell('time'), textConstant('['));
    const offset = operation('before', 'text', cell('offset'), textConstant(']'));
    const web = webColumns({
      ...Object.fromEntries(own),
      time: recordTime([joined(clock, ' ', offset)]),
      duration: seconds(cell('total_time'), 1e3),
    });
    own.delete('offset');
    const cells = FIELDS.map((name) => (INTEGERS.includes(name) ? codes.AN_INTEGER : codes.ANY_TEXT));
    return awsLayout(cells, FIELDS.indexOf('turn_around_time') + 1, web, own, codes.QUOTE_S3);
  },
};
