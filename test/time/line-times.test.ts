// The time of a line of text: in the forms that programs write, from its wrapping, and in the machine's zone.

import { expect, test } from 'vitest';
import { valuesOf } from '../formats/helpers.ts';
import { fileWith, logfold } from '../support/helpers.ts';

const NOON = new Date('2026-03-10T12:00:00Z');
const docker = (text, time) => JSON.stringify({ log: `${text}\n`, stream: 'stdout', time });
const logOf = (...lines) => fileWith(`${lines.join('\n')}\n`);
const inZone = (TZ, ...args) => logfold(['sql', ...args], { env: { ...process.env, TZ } }).stdout;

test.each([
  ['[Tue Mar 10 12:00:00.000000 2026] [core:error] [pid 7] AH00037: no', 'ERROR'],
  ['10-Mar-2026 12:00:00.000 SEVERE [main] no', 'ERROR'],
  ['[10-Mar-2026 13:00:00 Europe/Berlin] PHP Warning: no', 'WARN'],
  ['Mar 10, 2026 12:00:00 PM com.example.Main run', null],
  ['1:M 10 Mar 2026 12:00:00.000 * Ready', null],
  ['E, [2026-03-10T12:00:00.000000 #7] ERROR -- : no', 'ERROR'],
  ['WARN  [2026-03-10 12:00:00,000] no', 'WARN'],
  ['[INFO] 2026-03-10T14:00:00+02:00 up', 'INFO'],
  ['\x1b[2m2026-03-10T12:00:00.000000Z\x1b[0m \x1b[32m INFO\x1b[0m up', 'INFO'],
  ['\x1b[2m2026-03-10T12:00:00Z\x1b[0m \x1b[31mERROR\x1b[0m no', 'ERROR'],
  ['2026-03-10 12:00:00 no error in ERRORS or MY_INFO', null],
  ['10.03.2026 12:00:00 INFO up', 'INFO'],
])('%s', async (line, level) => {
  const input = logOf(line, 'ERROR since 2026-03-10 12:00:00');
  expect(await valuesOf('SELECT time, level FROM log', input, { format: 'lines' })).toEqual([
    [NOON, level],
    [null, 'ERROR'],
  ]);
});

const WRAPPINGS = {
  Docker: docker,
  Kubernetes: (text, time) => `${time} stdout F ${text}`,
  'Compose with timestamps': (text, time) => `web-1  | ${time} ${text}`,
};
const TEXTS = { lines: 'it is up', json: '{"msg":"up"}', logfmt: 'msg=up n=1' };

test.each(Object.keys(WRAPPINGS).flatMap((wrapping) => Object.keys(TEXTS).map((format) => [format, wrapping])))(
  'a record of %s with no time has that of %s',
  async (format, wrapping) => {
    const times = ['2026-03-09T12:00:00.000000000Z', '2026-03-10T12:00:00.000000000Z'];
    const input = logOf(...times.map((time) => WRAPPINGS[wrapping](TEXTS[format], time)));
    expect(await valuesOf('SELECT time FROM log', input, { since: '2026-03-10' })).toEqual([[NOON]]);
  },
);

test("a record's own time comes first, and alone sets the clock", () => {
  const input = logOf(
    docker('{"n":1}', '2026-03-10T12:00:00Z'),
    docker('{"ts":"2026-03-10T15:00:00+02:00"}', '2026-03-11T00:00:00Z'),
  );
  expect(inZone('Asia/Tokyo', 'SELECT time FROM log', input)).toBe(
    '2026-03-10T14:00:00+02:00\n2026-03-10T15:00:00+02:00\n',
  );
});

test.each([
  ['CET-1CEST,M3.5.0,M10.5.0/3', '+01:00', '+02:00'],
  ['EST5EDT,M3.2.0,M11.1.0', '-05:00', '-04:00'],
  ['AEST-10AEDT,M10.1.0,M4.1.0/3', '+11:00', '+10:00'],
  ['IST-5:30', '+05:30', '+05:30'],
  ['<-03>3', '-03:00', '-03:00'],
])('TZ=%s is the zone that it spells out', (zone, january, july) => {
  const input = logOf('2026-01-10 12:00:00 INFO a', '2026-07-10 12:00:00 INFO b');
  expect(inZone(zone, 'SELECT time FROM log', input)).toBe(
    `2026-01-10T12:00:00${january}\n2026-07-10T12:00:00${july}\n`,
  );
});

test.each(['2026-03-10 00:00:00', '2026-03-10T00:00:00.000'])('%s is a date, beside a clock', async (date) => {
  expect(await valuesOf('SELECT time FROM log', logOf('date,time,n', `${date},12:00:00,1`))).toEqual([[NOON]]);
});

test(".NET's Timestamp is found after records that have none", async () => {
  const input = logOf(...new Array(5000).fill('{"msg":"up"}'), '{"Timestamp":"2026-03-10T12:00:00Z"}');
  expect(await valuesOf('SELECT max(time) FROM log', input)).toEqual([[NOON]]);
});

test('a file whose dates could be in either order takes the order of the others', async () => {
  const input = [logOf('time,n', '12/01/2025 10:00,1'), logOf('time,n', '01/25/2026 10:00,2')];
  expect(await valuesOf('SELECT n FROM log', input, { since: '2025-11-01' })).toEqual([['1'], ['2']]);
});

test.each([
  ['2026-03-10 12:00:00.25 INFO up', '13:00:00.25'],
  ['2026-03-10 17:29:59 INFO up', '12:59:59'],
  ['{"time":"2026-03-10 07:00:00"}', '13:00:00'],
  ['time="Mar 10, 2026 12:00:00 PM" msg=up', '13:00:00'],
  // These have an offset, no clock, or another moment than the stamp's.
  ['2026-03-10 11:00:00Z INFO up', '12:00:00'],
  ['{"time":"March 10, 2026"}', '00:00:00'],
  ['2026-03-10 09:10:00 INFO up', '09:10:00'],
])("a container's stamp shows the zone of %s", (text, shown) => {
  const stamp = '2026-03-10T12:00:00.5Z';
  for (const line of [docker(text, stamp), `${stamp} stdout F ${text}`])
    expect(logfold(['sql', 'SELECT time FROM log', logOf(line), '--tz', 'Europe/Berlin']).stdout).toBe(
      `2026-03-10T${shown}+01:00\n`,
    );
});
