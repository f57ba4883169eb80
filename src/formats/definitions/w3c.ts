// The W3C extended log format of IIS and CloudFront. A `#Fields` line names the cells, anew at any point of a file.
// Zeek's `#fields` does the same.

import { call } from '../../functions/table.ts';
import { choice, type Expression, operation } from '../../plan/expression.ts';
import { checkColumnCount, looseColumns } from '../columns/loose-columns.ts';
import { recordTime, withRecordTime } from '../columns/record-time.ts';
import { joined, notHiddenBy, seconds, webColumns } from '../columns/web-columns.ts';
import type { Sample } from '../detect/sample.ts';
import { converted, type Format, firstPresent, isLike, keyField, textConstant } from '../format.ts';
import { CHECKED_DATE, namesIn, type Writer } from '../scanner/w3c-directives.ts';

/** Tomcat's `time-taken-ms` and the like, with how many of each a second has. */
const TOMCAT_UNITS = { s: 1, fracsec: 1, ms: 1e3, us: 1e6, ns: 1e9 };

/** The columns that the sample's directives name. */
function namedColumns(sample: Sample, directive: string): Map<string, Expression> {
  const directives = sample.lines().filter((line) => line.startsWith(directive));
  const names = [...new Set(directives.flatMap(namesIn))];
  checkColumnCount(names.length, sample.path);
  return looseColumns(names);
}

/** `date` and `time` are in UTC. IIS can write the local ones in their place, and CloudFront a count. */
function timeOf(cell: (key: string) => Expression): Expression {
  return firstPresent(
    recordTime([joined(cell('date'), 'T', cell('time'), 'Z')]),
    recordTime([joined(cell('date_local'), 'T', cell('time_local'))]),
    recordTime([cell('timestamp'), cell('timestamp_ms')]),
  );
}

export const zeek: Format = {
  name: 'zeek',
  description: 'a #fields line that names the cells',
  mayFit: (sample) => sample.bytes.includes('#fields\t'),
  layout(sample) {
    const columns = namedColumns(sample, '#fields\t');
    return withRecordTime({ scanner: { kind: 'w3c', keys: [...columns.keys()] }, columns }, sample, 'zeek');
  },
};

export const w3c: Format = {
  name: 'w3c',
  description: 'a #Fields line that names the cells',
  mayFit: (sample) => sample.bytes.includes('#Fields:'),
  layout(sample) {
    const own = namedColumns(sample, '#Fields:');
    const sampled = [...own.keys()];
    const keys = [...sampled, CHECKED_DATE];
    const cell = (key: string) => keyField(keys, key);
    const cellOf = (writer: Writer, key: string) => cell(`${writer} ${key}`);
    const agent = firstPresent(
      call('url_decode', cellOf('cloudfront', 'cs_user_agent')),
      cellOf('tomcat', 'cs_user_agent'),
      call('replace', cell('cs_user_agent'), textConstant('+'), textConstant(' ')),
    );
    // The standard has seconds with a fraction. Whole numbers are milliseconds, as IIS began it, but for two servers.
    const taken = cell('time_taken');
    const duration = firstPresent(
      seconds(firstPresent(cellOf('cloudfront', 'time_taken'), cellOf('tomcat', 'time_taken')), 1),
      choice([{ when: isLike(taken, '%.%'), result: seconds(taken, 1) }], seconds(taken, 1e3)),
      ...Object.entries(TOMCAT_UNITS).map(([unit, inSecond]) => seconds(cell(`time_taken_${unit}`), inSecond)),
    );
    const web = webColumns({
      ip: cell('c_ip'),
      user: cell('cs_username'),
      time: timeOf(cell),
      method: cell('cs_method'),
      path: firstPresent(cell('cs_uri_stem'), operation('before', 'text', cell('cs_uri'), textConstant('?'))),
      query: firstPresent(cell('cs_uri_query'), operation('after', 'text', cell('cs_uri'), textConstant('?'))),
      protocol: firstPresent(cell('cs_version'), cell('cs_protocol_version')),
      status: converted(cell('sc_status'), 'integer'),
      bytes: converted(firstPresent(cell('sc_bytes'), cell('bytes')), 'integer'),
      referer: cell('cs_referer'),
      agent,
      forwarded_for: cell('x_forwarded_for'),
      vhost: firstPresent(cell('x_host_header'), cell('cs_host')),
      duration,
    });
    return {
      scanner: { kind: 'w3c', keys },
      columns: web,
      extras: notHiddenBy(web, own),
      isWebLog: true,
    };
  },
};
