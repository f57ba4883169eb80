// The W3C extended log format of IIS and CloudFront. A `#Fields` line names the cells, anew at any point of a file.
// Zeek's `#fields` does the same.

import { call } from '../../functions/table.ts';
import * as codes from '../../kernel/assembly/codes.ts';
import { choice, type Expression, operation } from '../../plan/expression.ts';
import { checkColumnCount, looseColumns } from '../columns/loose-columns.ts';
import { recordTime, withRecordTime } from '../columns/record-time.ts';
import { joined, notHiddenBy, seconds, webColumns } from '../columns/web-columns.ts';
import type { Sample } from '../detect/sample.ts';
import {
  type Cell,
  converted,
  type Dialect,
  type Format,
  firstPresent,
  isLike,
  listed,
  textConstant,
} from '../format.ts';

/** The date as a time, which a record must have if its log has the field. No field's name has a space. */
const CHECKED_DATE = 'checked date';

/** What a line's directives tell of the server that wrote it. */
const WRITERS = [
  { name: 'zeek', mark: /^#fields\t/, quoting: codes.QUOTE_NEVER },
  { name: 'cloudfront', mark: /\sx-edge-location\b/i, quoting: codes.QUOTE_NEVER },
  { name: 'tomcat', mark: /\n#Software:.*Tom(cat|EE)/i, quoting: codes.QUOTE_TSV },
  { name: 'iis', mark: /\n#Software: *Microsoft (Internet Information|HTTP)/i, quoting: codes.QUOTE_NEVER },
] as const;

/** Tomcat's `time-taken-ms` and the like, with how many of each a second has. */
const TOMCAT_UNITS = { s: 1, fracsec: 1, ms: 1e3, us: 1e6, ns: 1e9 };

type Writer = (typeof WRITERS)[number]['name'];

/** The directives that hold after a new one: the last `#Fields` line and the last `#Software` line, in any order. */
export function directivesAfter(held: string | undefined, line: string): string {
  const [fields = '#Fields:', software = ''] = held?.split('\n') ?? [];
  // A new version of a server reads as the old one does, and must not pass for a change.
  return line.startsWith('#Software:') ? `${fields}\n${line.replace(/\d.*/, '')}` : `${line}\n${software}`;
}

/** `cs(User-Agent)` becomes `cs_user_agent`, which a query can name without quotes. */
function namesIn(directive: string): string[] {
  const written = directive
    .slice('#Fields:'.length)
    .split(/\s+/, codes.MAX_CELLS + 2)
    .filter(Boolean);
  return written.map((name) =>
    name
      .toLowerCase()
      .replace(/\)$/, '')
      .replace(/[^a-z\d]/g, '_'),
  );
}

/** How to cut the lines under these directives, and where each of `keys` then lies. `iis name` is only in IIS's lines. */
export function w3cDirective(
  directives: string,
  keys: readonly string[],
): { dialect: Dialect; names: string[]; cells: Cell[] } {
  const [line = ''] = directives.split('\n');
  const writer = WRITERS.find(({ mark }) => mark.test(directives));
  const names = namesIn(line);
  const separator = writer?.name === 'cloudfront' || line.slice(9).includes('\t') ? '\t' : ' ';
  const dialect = {
    separator,
    quoting: writer?.quoting ?? codes.QUOTE_TSV,
    nulls: codes.NULL_IF_DASH | codes.NULL_IF_EMPTY,
    fewestCells: 0,
    mostCells: names.length,
  };
  const cells = keys.map((key) => {
    const date = names.includes('date') ? 'date' : 'date_local';
    const position = names.indexOf(key === CHECKED_DATE ? date : key.replace(`${writer?.name} `, ''));
    return {
      position: position < 0 ? codes.MAX_CELLS : position,
      kind: key === CHECKED_DATE ? codes.A_TIME : codes.ANY_TEXT,
    };
  });
  return { dialect, names, cells };
}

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
    const cell = (key: string) => listed(keys.includes(key) ? keys.indexOf(key) : keys.push(key) - 1);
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
