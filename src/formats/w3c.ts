// The W3C extended log format of IIS and CloudFront. A `#Fields` line names the cells, anew at any point of a file.
// Zeek's `#fields` does the same.

import { call } from '../functions/table.ts';
import * as codes from '../kernel/assembly/codes.ts';
import { type Expression, operation } from '../plan/expression.ts';
import { type Cell, converted, type Dialect, type Format, firstPresent, listed, textConstant } from './format.ts';
import { checkColumnCount, looseColumns, timeAlias } from './loose-columns.ts';
import type { Sample } from './sample.ts';
import { joined, notHiddenBy, seconds, webColumns } from './web-columns.ts';

/** The date as a time, which a record must have if its log has the field. No field's name has a space. */
const CHECKED_DATE = 'checked date';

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

/** How to cut the lines after a `#Fields` line, and where each of `keys` then lies. */
export function w3cDirective(
  line: string,
  keys: readonly string[],
): { dialect: Dialect; names: string[]; cells: Cell[] } {
  const names = namesIn(line);
  const separator = names.includes('x_edge_location') || line.slice(9).includes('\t') ? '\t' : ' ';
  const dialect = {
    separator,
    quoting: codes.QUOTE_TSV,
    nulls: codes.NULL_IF_DASH | codes.NULL_IF_EMPTY,
    fewestCells: 0,
    mostCells: names.length,
  };
  const cells = keys.map((key) => {
    const position = names.indexOf(key === CHECKED_DATE ? 'date' : key);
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

export const zeek: Format = {
  name: 'zeek',
  description: 'a #fields line that names the cells',
  mayFit: (sample) => sample.bytes.includes('#fields\t'),
  layout(sample) {
    const columns = namedColumns(sample, '#fields\t');
    return {
      scanner: { kind: 'w3c', keys: [...columns.keys()] },
      columns,
      extras: timeAlias(columns),
    };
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
    const isCloudFront = sampled.includes('x_edge_location');
    const agent = cell('cs_user_agent');
    const spaced = isCloudFront
      ? call('url_decode', agent)
      : call('replace', agent, textConstant('+'), textConstant(' '));
    const web = webColumns({
      ip: cell('c_ip'),
      user: cell('cs_username'),
      time: converted(joined(cell('date'), 'T', cell('time'), 'Z'), 'time'),
      method: cell('cs_method'),
      path: firstPresent(cell('cs_uri_stem'), operation('before', 'text', cell('cs_uri'), textConstant('?'))),
      query: firstPresent(cell('cs_uri_query'), operation('after', 'text', cell('cs_uri'), textConstant('?'))),
      protocol: firstPresent(cell('cs_version'), cell('cs_protocol_version')),
      status: converted(cell('sc_status'), 'integer'),
      bytes: converted(cell('sc_bytes'), 'integer'),
      referer: cell('cs_referer'),
      agent: spaced,
      forwarded_for: cell('x_forwarded_for'),
      vhost: firstPresent(cell('x_host_header'), cell('cs_host')),
      duration: seconds(cell('time_taken'), isCloudFront ? 1 : 1000),
    });
    return {
      scanner: { kind: 'w3c', keys },
      columns: web,
      extras: notHiddenBy(web, own),
      isWebLog: true,
    };
  },
};
