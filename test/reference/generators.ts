// Made-up lines of each format. Fields vary in length, so that each delimiter falls at every place of a SIMD block.

import * as fc from 'fast-check';
import { MONTHS } from './read-log.ts';

const { constantFrom: oneOf, integer, nat } = fc;

/** A template whose parts are drawn. */
function text(literals, ...parts) {
  return fc.tuple(...parts).map((values) => String.raw({ raw: literals }, ...values));
}
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const perhaps = (part) => fc.oneof(fc.constant(''), part);
const letters = (units, minLength, maxLength) =>
  fc.string({ unit: oneOf(...units), minLength, maxLength, size: 'max' });
const twoDigits = (min, max) => integer({ min, max }).map((number) => String(number).padStart(2, '0'));
const cutShort = (line) =>
  fc.tuple(line, nat(1000)).map(([whole, at]) => [...whole].slice(0, at % [...whole].length).join(''));

/** Stands for a byte that is not UTF-8. */
export const BAD_BYTE = '\uFFFD';
const word = letters('ghkmpqrstxyz', 1, 20);
const prose = (...more) => fc.oneof(...[8, 90].map((most) => letters([...'gkpz  /.0é中😀', ...more], 0, most)));
const digits = weighted([6, nat(99_999)], [1, fc.bigInt(0n, 10n ** 18n - 1n)]).map(String);
const ipv4 = text`${oneOf('192.0.2.', '198.51.100.', '203.0.113.')}${nat(255)}`;
const address = weighted([4, ipv4], [1, text`2001:db8::${nat(9999)}`]);
const hostName = text`${word}.example.com`;
const clock = text`${twoDigits(0, 23)}:${twoDigits(0, 59)}:${twoDigits(0, 59)}`;
const month = oneOf(...MONTHS);

const webTime = weighted(
  [3, text`05/Mar/2024:${clock} +0800`],
  [1, text`${twoDigits(1, 28)}/${month}/${oneOf(1999, 2024)}:${clock} ${oneOf('+0000', '+0800', '-0330')}`],
);
const header = prose('\\"', '\\\\', '[', ']', '\\x22', BAD_BYTE);
const target = text`/${letters([...'gkpz/.%20é', '\\"', BAD_BYTE], 0, 80)}${perhaps(text`?${prose('=', '&', '?')}`)}`;
const request = weighted(
  [8, text`${oneOf('GET', 'POST', 'OPTIONS', 'M-SEARCH')} ${target}${oneOf(' HTTP/1.1', ' HTTP/2.0', '')}`],
  [1, oneOf('-', '', '\\x16\\x03\\x01\\x00', 'GET /a"b"c HTTP/1.1', 'GET /a\\\\', 'GET /\\" 200 5 HTTP/1.0', 'quit')],
);
const client = weighted(
  [6, address],
  [1, hostName],
  [1, text`${address}, ${address}`],
  [1, text`${hostName}${oneOf('', ':443')} ${address}`],
);
const user = weighted([5, oneOf('-')], [1, word], [1, oneOf('Jo Doe', 'a[b]', 'é', 'a\\"b')]);
const headers = text` "${fc.oneof(oneOf('-'), header)}" "${header}"`;
const third = fc.oneof(oneOf('-', '0.003', 'unknown'), address, text`${address}, ${address}`, hostName);
const accessTail = perhaps(text`${headers}${perhaps(text` "${third}"`)}${oneOf('', '', ' 0.25')}`);
const accessLine = text`${client} - ${user} [${webTime}] "${request}" ${oneOf(200, 200, 404, 503, '-')} ${weighted([5, digits], [1, oneOf('-')])}${accessTail}`;
const oddAccessLine = fc.oneof(
  cutShort(accessLine),
  text`${address} - - [${webTime}] "${request}" ${oneOf('20 5', '2000 5', '200 5x', '200 -5', 'OK 5', '200')}`,
  text`${address} - - [05/Mar/2024:${oneOf('10:00', '1x:00:00')} +0800] "GET /" 200 5`,
);

const phone = oneOf('13500000001', '15900000002', '0123456', '84138413');
const accessPoint = text`00-00-5E-00-53-${oneOf('0A', 'FF')}:${oneOf('CMCC', 'CMCC-EASY')}`;
const millis = integer({ min: 1_363_000_000_000, max: 1_364_000_000_000 });
const gap = weighted([8, oneOf('\t')], [1, oneOf(' \t', '\t ')]);
const category = oneOf('', '视频网站', 'search');
const longTelecom = (counter) =>
  text`${perhaps(text`${millis}${gap}`)}${phone}${gap}${accessPoint}\t${ipv4}\t${perhaps(hostName)}\t${category}\t${digits}${gap}${counter}\t${digits}\t${digits}${gap}200${oneOf('', '', ' ', '\t')}`;
const shortTelecom = (counter) =>
  text`${nat(999)}\t${phone}\t${ipv4}\t${fc.oneof(oneOf('', '\t'), text`${hostName}\t`, text`${hostName}\t\t`)}${digits}${gap}${counter}\t404`;
const telecomLine = weighted(
  [4, longTelecom(digits)],
  [2, shortTelecom(digits)],
  [1, text`${millis} ${phone}   ${accessPoint} ${ipv4}  ${perhaps(hostName)} ${digits} 2  ${digits} 4 200`],
);
const badCounter = oneOf('', '-', '1x', '-5', '1.5');
const oddTelecomLine = fc.oneof(cutShort(longTelecom(digits)), longTelecom(badCounter), shortTelecom(badCounter));

const mac = oneOf(' 00:00:5e:00:53:01 ', ' STA00:00:5E:00:53:AF ', '(00-00-5E-00-53-02)', ' 00:00:5e:00:53 ');
const message = text`${word} ${prose(':', '[', ']', BAD_BYTE)}${perhaps(mac)}${perhaps(mac)}${prose()}`;
const day = integer({ min: 1, max: 28 }).map((number) => String(number).padStart(2));
const isoTime = text`2024-03-${twoDigits(1, 28)}T${clock}${oneOf('', '.123', '.123456')}${oneOf('Z', '+08:00', '-0330')}`;
const priority = text`<${oneOf(0, 13, 30, 38, 134, 191)}>`;
const tag = text`${word}${oneOf(':', '[7]:', '[31337]:', '/smtpd[12]:')} `;
const level = text`${oneOf('daemon', 'kern', 'authpriv')}.${oneOf('info', 'warn', 'err')}`;
const syslogLine = weighted(
  [5, text`${perhaps(priority)}${month} ${day} ${clock}${oneOf('', '.123')} ${word} ${perhaps(tag)}${message}`],
  [1, text`${month} ${day} ${clock} ${tag}${message}`],
  [2, text`${isoTime} ${hostName} ${tag}${message}`],
  [1, text`Tue ${month} ${day} ${clock} 2024 ${level} ${tag}${message}`],
  [
    2,
    text`${priority}1 ${fc.oneof(isoTime, oneOf('-'))} ${oneOf('-', 'gw')} ${word} ${oneOf('-', 77)} ID1 ${oneOf('-', '[a@1 b="c\\]\\" d"][e@2]')}${perhaps(text` ${message}`)}`,
  ],
);
const oddSyslogLine = oneOf(
  '-- Reboot --',
  'Mar  5',
  'Mar  5 10:11',
  'Mar  5 10:11:1',
  '<13>',
  '2024-03-05',
  'Mar  5 10:11:12',
);

export const CSV_NAMES = ['name', 'note', 'place'];
function csvLines(separator) {
  const cell = weighted(
    [4, word],
    [1, oneOf('', '""', 'a"b')],
    [2, text`"${prose(separator, '""')}"`],
    [1, text`"${prose(separator, '""', '\n', '\r\n', '\r')}"`],
  );
  const cells = (minLength, maxLength) => fc.array(cell, { minLength, maxLength }).map((row) => row.join(separator));
  const odd = fc.oneof(cells(1, 5), text`${word}${oneOf(separator)}"${word}`, oneOf(CSV_NAMES.join(separator)));
  return { line: cells(3, 3), odd };
}

export const KEYS = ['level', 'msg', 'http.code', 'http.tags', 'http.tags.1', 'a_rather_long_name_for_a_key'];
const jsonText = prose('"', '\\', '\n', '\t', '\x01', '{', '}', ':', ',', '[');
const scalar = fc.oneof(jsonText, oneOf(null, true, false, -1.5, 1e21), nat());
const jsonObject = fc.record(
  {
    level: scalar,
    other: fc.oneof(scalar, fc.record({ msg: scalar, list: fc.array(fc.record({ level: scalar }), { maxLength: 2 }) })),
    msg: jsonText,
    http: fc.oneof(scalar, fc.record({ code: scalar, tags: fc.array(scalar, { maxLength: 3 }) })),
    a_rather_long_name_for_a_key: scalar,
    a_rather_long_name_for_a_kez: scalar,
  },
  { requiredKeys: [] },
);
const spaced = (object) => Object.entries(object).map((pair) => pair.map((part) => JSON.stringify(part)).join(' : '));
/** Most lines of a real log have the same keys in the same order, and the scanner counts on it. */
const usualJson = fc.record({ level: scalar, msg: jsonText, http: fc.record({ code: scalar }), other: scalar });
const jsonLine = fc.oneof(
  { weight: 4, arbitrary: usualJson.map((object) => JSON.stringify(object)) },
  jsonObject.map((object) => JSON.stringify(object)),
  jsonObject
    .map((object) => `{ ${spaced(object).join(', ').replaceAll('é', '\\u00e9')} }`)
    .filter((line) => !/"tags"|"code":"/.test(line)),
);
const oddJsonLine = fc.oneof(
  cutShort(jsonLine),
  text`${jsonLine}${oneOf(' x', '}', '{}')}`,
  oneOf('{"msg":}', '{"msg" "a"}', '{msg:1}', '{"msg":tru}', '{"a":[1,]}', '{"a":1,}', '{"a":[1}]', '[1]', '"msg"'),
);

const logfmtValue = fc.oneof(
  perhaps(word),
  oneOf('a=b', '/é'),
  jsonText.map((value) => JSON.stringify(value)),
);
const logfmtPair = weighted([6, text`${oneOf(...KEYS, 'other')}=${logfmtValue}`], [1, word]);
const logfmtLine = fc.array(logfmtPair, { minLength: 1, maxLength: 6 }).map((pairs) => pairs.join(' '));

/** For each kind of log, its usual lines, and lines that are damaged in ways of its own. */
export const LINES = {
  access: { line: accessLine, odd: oddAccessLine },
  telecom: { line: telecomLine, odd: oddTelecomLine },
  syslog: { line: syslogLine, odd: oddSyslogLine },
  commas: csvLines(','),
  semicolons: csvLines(';'),
  json: { line: jsonLine, odd: oddJsonLine },
  logfmt: { line: logfmtLine, odd: cutShort(logfmtLine) },
  lines: { line: prose('\t', '"', '\\', BAD_BYTE), odd: letters('gk ', 200, 3000) },
};

const strayLine = fc.oneof(oneOf('', '', ' ', ' \t ', '\tat Main.run(Main.java:7)', 'x'), text`${word} ${prose()}`);
export const lineEnd = oneOf('\n', '\n', '\r\n', '\r');
/** What joined and truncated files have before a line. */
export const debris = weighted([20, oneOf('')], [1, oneOf('\uFEFF', '\0', '\0'.repeat(70), '\0\0\uFEFF')]);

export function anyLine({ line, odd }) {
  return weighted([6, line], [2, odd], [1, strayLine]);
}
