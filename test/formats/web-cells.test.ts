// The cells of W3C, Zeek and S3 lines: their units, and quotes that nobody escaped.

import { expect, test } from 'vitest';
import { fileWith } from '../support/helpers.ts';
import { expectRecord, valuesOf } from './helpers.ts';

const FIELDS = '#Fields: date time c-ip cs(User-Agent) sc-status time-taken';
const HEAD = '2024-03-05 10:00:00 192.0.2.1';
const SECTIONS = {
  iis: [`#Software: Microsoft Internet Information Services 10.0\n${FIELDS}`, `${HEAD} "a+b 200 2000`, '"a b'],
  tomcat: [`${FIELDS}\n#Version: 2.0\n#Software: Apache Tomcat/11.0.2`, `${HEAD} "a +b" 200 2`, 'a +b'],
  cloudFront: [`${FIELDS} x-edge-location`, `${HEAD} a%20b 200 2 LAX1`.replaceAll(' ', '\t'), 'a b'],
  unnamed: [`#Software: Other\n${FIELDS}`, `${HEAD} a 200 2.000`, 'a'],
  withUnit: [`${FIELDS}-us\n#Software: Apache Tomcat/11.0.2`, `${HEAD} "a" 200 2000000`, 'a'],
};

test.each(Object.keys(SECTIONS))("each W3C line has its own server's units, after those of %s", async (first) => {
  const sections = [SECTIONS[first], ...Object.values(SECTIONS)];
  const input = fileWith(sections.map(([head, line]) => `${head}\n${`${line}\n`.repeat(1500)}`).join(''));
  const agents = [...new Set(sections.map(([, , agent]) => agent))].sort();
  for (const splitBytes of [undefined, 20_000]) {
    const rows = await valuesOf('SELECT DISTINCT agent, duration FROM log ORDER BY 1', input, { splitBytes });
    expect(rows).toEqual(agents.map((agent) => [agent, 2]));
  }
});

test('quotes in a Zeek line are text', () =>
  expectRecord(fileWith('#fields\tts\ta\tb\tc\n1709632800.0\t"x\ty"\t"z"\n'), { a: '"x', b: 'y"', c: '"z"' }));

test.each(['a"b', 'a" b', 'a "b" c', '"a"', 'a"', 'a\\', 'a" - b'])('%s shifts no cell of an S3 line', (text) =>
  expectRecord(
    fileWith(
      `79a5 b [05/Mar/2024:10:00:00 +0000] 192.0.2.1 - 3E REST.GET.OBJECT "k "GET /${text} HTTP/1.1" 200 - 5 9 7 1 "${text}" "${text}" - s9= SigV4 - - example.com\n`,
    ),
    { key: '"k', url: `/${text}`, status: 200, referer: text, agent: text, vhost: 'example.com' },
  ),
);
