// A web shop's tracking log, and the table that the `etl` job makes of it.

import * as codes from '../../kernel/assembly/codes.ts';
import { recordTime } from '../columns/record-time.ts';
import { columnsOf, cut, type Format, listed } from '../format.ts';
import type { ScannerSetup } from '../scanner/setup.ts';

function fixedCells(separator: string, count: number, nulls: number): ScannerSetup {
  const dialect = { separator, quoting: codes.QUOTE_NEVER, nulls, fewestCells: count, mostCells: count };
  return { kind: 'delimited', dialect, cells: new Array(count).fill(codes.ANY_TEXT) };
}

export const trackinfo: Format = {
  name: 'trackinfo',
  description: '52 fields separated by \\x01',
  mayFit: (sample) => sample.bytes.includes(1),
  layout: () => ({
    scanner: fixedCells('\x01', 52, codes.NULL_IF_EMPTY | codes.NULL_IF_HIVE),
    columns: columnsOf({
      id: listed(0),
      url: listed(1),
      referer: listed(2),
      guid: listed(5),
      session_id: listed(10),
      ip: listed(13),
      time: recordTime([listed(17)]),
      agent: listed(29),
      logged_province: listed(36),
      logged_city: listed(40),
    }),
  }),
};

const ETL_COLUMNS = ['ip', 'url', 'page_id', 'country', 'province', 'city'];
const PLACE = String.raw`[^\t\d][^\t]*`;
const ETL_LINE = new RegExp(
  String.raw`^(-|[^\t .:]*[.:][^\t ]*|localhost)\t(-|\*|[^\t/:]*[/:][^\t]*)\t(-|\d+)\t${PLACE}\t${PLACE}\t[^\t]+$`,
);

export const etl: Format = {
  name: 'etl',
  description: 'an address, a URL, a page id and three place names, separated by tabs',
  mayFit: (sample) => sample.bytes.includes('\t'),
  layout: (sample) => ({
    scanner: fixedCells('\t', ETL_COLUMNS.length, codes.NULL_IF_DASH),
    // With a header it is someone's own table, whose names count.
    isDoubtful: !sample.mostlyMatches(ETL_LINE) || /^[a-z_\t ]+$/i.test(sample.lines()[0] ?? ''),
    columns: new Map(ETL_COLUMNS.map((name, position) => [name, cut(listed(position), 'unescapeTsv')])),
  }),
};
