// Which time a record has, in which zone it is read and shown, and what a run says of those that have none.

import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { fileWith, logfold, scratch } from '../support/helpers.ts';

const lines = (...texts) => texts.map((text) => `${text}\n`).join('');
const json = (...objects) => lines(...objects.map((object) => JSON.stringify(object)));
const hit = (time) => `192.0.2.1 - - [${time}] "GET / HTTP/1.1" 200 5\n`;
const DULL = json({ msg: 'start' }).repeat(5000);
const NOON = Date.UTC(2026, 2, 10, 12);

/** Runs a query on a machine in some zone. The log is a file, or else piped. */
function sql(query, log, { args = [], zone = 'UTC', name = 'a.log', piped = false } = {}) {
  const options = { env: { ...process.env, TZ: zone }, input: piped ? log : undefined };
  const { status, stdout, stderr } = logfold(['sql', query, piped ? '-' : fileWith(log, name), ...args], options);
  return { status, stderr, rows: stdout.split('\n').slice(0, -1) };
}
const times = (log, options) => sql('SELECT time FROM log WHERE time IS NOT NULL', log, options).rows;

describe('a column and a literal read the same forms', () => {
  const FORMS = {
    '2026-03-05T13:02:03+00:00': [
      '2026-03-05 13:02:03',
      '2026/3/5 13:2:3',
      '2026-03-05T14:02:03+1',
      '2026-03-05 1:02:03 PM',
      '2026-03-05 14:02:03 CET',
      '2026-03-05 08:02:03 America/New_York',
      '2026-03-05T14:02:03+01:00[Europe/Paris]',
      '2026-03-05 14:02:03 +0100 CET',
      '05/Mar/2026:08:02:03 -0500',
      '5.3.2026 13:02:03',
      'Thu, 05 Mar 2026 13:02:03 GMT',
      'Thu Mar  5 05:02:03 PST 2026',
      'Thu Mar 5 08:02:03 2026 -0500',
      'Thu Mar 05 2026 14:02:03 GMT+0100 (Central European Standard Time)',
      'March 5th, 2026 at 1:02:03 pm',
      '05-Mar-26 13:02:03',
      '2026年3月5日 13:02:03',
      '20260305130203',
      '20260305130203000',
      '20260305T130203Z',
      '1772715723',
      '1772715723000',
    ],
    '2026-03-05T00:00:00+00:00': [
      '20260305',
      '2026-03-04 24:00:00',
      '5 March 2026',
      '2026-03-05 12:00 AM',
      '202603050000',
    ],
    '2026-03-05T13:02:03.25+00:00': ['20260305130203.25', '1772715723.25', '2026-3-5 13:02:03,25'],
  };
  test.each(Object.entries(FORMS))('%s', (shown, forms) => {
    const log = json(...forms.map((t) => ({ t })));
    expect(sql('SELECT t::TIMESTAMP FROM log', log).rows).toEqual(forms.map(() => shown));
    const literals = forms.map((form) => `TIMESTAMP '${form}'`);
    expect(sql(`SELECT ${literals} FROM log LIMIT 1`, log).rows).toEqual([forms.map(() => shown).join('\t')]);
  });

  test('and refuse the same', () => {
    const wrong = [
      '03/05/2026',
      '2026-02-30',
      '13:02:03',
      '2026-03-05 25:00',
      '2026-03-05 soon',
      '192.0.2.1',
      '1234',
      'Mar 5',
      '/2026/03/05',
      '5 3 2026',
    ];
    const log = json(...wrong.map((t) => ({ t })));
    const literals = wrong.map((form) => `TRY_CAST('${form}' AS TIMESTAMP)`);
    const query = `SELECT count(TRY_CAST(t AS TIMESTAMP)), count(coalesce(${literals})) FROM log`;
    expect(sql(query, log).rows).toEqual(['0\t0']);
  });
});

describe("a record's time", () => {
  const AT_NOON = '2026-03-10T12:00:00+00:00';

  test.each([
    ['json', json({ time: NOON }), `${NOON}`],
    ['logfmt', lines('time=2026-03-10T12:00:00Z n=1'), '2026-03-10T12:00:00Z'],
    ['csv', lines('n,Time', '1,2026-03-10 12:00'), '2026-03-10 12:00'],
    ['tsv', lines('Date\tTime\tn', '10.03.2026\t12:00:00\t1'), '12:00:00'],
  ])('is a time in %s, and its text is at hand', (format, log, text) => {
    expect(sql(`SELECT time, ${format}.time FROM log`, log).rows).toEqual([`${AT_NOON}\t${text}`]);
  });

  test('comes from the first known key that it has, whatever the sample held', () => {
    const log = json(
      { time: '2026-03-10T12:00:00Z', ts: 1e9 },
      { time: 0.5, ts: NOON / 1000 },
      { '@timestamp': '2026-03-10T13:00:00+01:00' },
      { date: '2026-03-10', time: '12:00' },
      { time: null, t: { $date: NOON } },
    );
    for (const whole of [log, DULL + log]) expect(times(whole)).toEqual(Array(5).fill(AT_NOON));
  });

  test.each([
    ['nginx', json({ ts: AT_NOON, remote_addr: '192.0.2.1', request_uri: '/', status: 200 })],
    ['CloudFront', lines('#Fields: timestamp x-edge-location c-ip sc-status', `${NOON / 1000}\tLAX1\t192.0.2.1\t200`)],
    ['IIS', lines('#Fields: date-local time-local c-ip sc-status', '2026-03-10 12:00:00.000 192.0.2.1 200')],
  ])('is found in the log of %s', (_server, log) => {
    expect(times(log)).toEqual([AT_NOON]);
  });

  test('leaves a column of durations a value, and --since goes by the other', () => {
    const log = lines('timestamp,time', '2026-03-09 12:00,100', '2026-03-10 12:00,0.5', '2026-03-11 12:00,2');
    expect(sql('SELECT avg(time) FROM log', log, { args: ['--since', '2026-03-10'] }).rows).toEqual(['1.25']);
  });

  test('is a number where the query needs one, however late the key comes', () => {
    expect(sql('SELECT avg(time) FROM log WHERE time > 0.1', DULL + json({ time: 0.5 }, { time: 2 })).rows).toEqual([
      '1.25',
    ]);
    expect(sql("SELECT 1 FROM log WHERE time > 'soon'", DULL)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/used as a time/),
    });
  });

  test('is what a late key holds', () => {
    const MAX = 'SELECT max(time) FROM log';
    const durations = DULL + json({ time: 0.5 }, { time: 2 });
    for (const log of [durations, `${lines('msg=a n=1').repeat(5000)}time=0.5\ntime=2\n`])
      expect(sql(MAX, log)).toEqual({ status: 0, stderr: '', rows: ['2'] });
    expect(sql(MAX, durations, { piped: true }).stderr).toContain('json.time');
    const dates = json({ time: '09/03/2026 12:00' }).repeat(5000) + json({ time: '25/02/2026' }, { ts: NOON });
    expect(sql(MAX, DULL + dates)).toEqual({ status: 0, stderr: '', rows: [AT_NOON] });
  });

  test('has its day and month in the order that some date shows, and is otherwise refused', () => {
    const args = ['--since', '2026-03-10'];
    for (const dates of [
      ['10/03/2026', '25/02/2026'],
      ['3/10/2026', '2/25/2026'],
      ['3/10/26', '2/25/26'],
      ['10/3/26', '25/2/26'],
    ])
      expect(
        sql('SELECT time FROM log', lines('date,n', ...dates.map((date) => `${date} 12:00,1`)), { args }).rows,
      ).toEqual([AT_NOON]);
    const unclear = sql('SELECT n FROM log', lines('date,n', '10/03/2026,1'), { args });
    expect(unclear).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/line 2: '10\/03\/2026' may have its day or its month first/),
    });
  });

  describe('whose first dates fit both orders', () => {
    const unclear = lines('03/04/2026 10:00,1').repeat(5000);
    const RANGE = 'SELECT min(time), max(time) FROM log';

    test.each([
      ['last', `time,n\n${unclear}25/04/2026 10:00,2`],
      ['in the middle', `time,n\n${unclear}25/04/2026 10:00,2\n${unclear}${unclear}`],
      ['packed', gzipSync(`time,n\n${unclear}25/04/2026 10:00,2\n`)],
      ['under another key', `date,n\n${unclear}25/04/2026 10:00,2\n`],
      [
        'in JSON',
        json({ time: '03/04/2026 10:00', due: '12/31/2026' }).repeat(5000) + json({ time: '25/04/2026 10:00' }),
      ],
    ])('takes the order from one date that is %s', (_where, log) => {
      expect(sql(RANGE, log)).toEqual({
        status: 0,
        stderr: '',
        rows: ['2026-04-03T10:00:00+00:00\t2026-04-25T10:00:00+00:00'],
      });
    });

    test('reads a year of two digits, unless that may come first', () => {
      const saved = `time,n\n${lines('3/9/26 9:00,1').repeat(5000)}3/25/26 1:00 PM,2\n`;
      expect(sql(RANGE, saved).rows).toEqual(['2026-03-09T09:00:00+00:00\t2026-03-25T13:00:00+00:00']);
      expect(sql('SELECT time FROM log', lines('time,n', '26/03/05 10:00:00,1'))).toMatchObject({
        rows: ['26/03/05 10:00:00'],
        stderr: expect.stringContaining('strptime'),
      });
    });

    test.each([false, true])('stays text if no date shows it, and names a remedy (piped: %s)', (piped) => {
      const log = `time,n\n${unclear}`;
      const { rows, stderr } = sql(RANGE, log, { piped });
      expect(rows).toEqual(['03/04/2026 10:00\t03/04/2026 10:00']);
      const [remedy] = /strptime\(.*\)/.exec(stderr);
      expect(sql(`SELECT max(${remedy}) FROM log`, log, { piped })).toMatchObject({
        stderr: '',
        rows: ['2026-04-03T10:00:00+00:00'],
      });
    });
  });

  test('is NULL where it cannot be read, and the first such text is named', () => {
    const { rows, stderr } = sql('SELECT time FROM log', json({ time: NOON }, { time: '' }, { time: 'soon' }));
    expect(rows).toEqual([AT_NOON, '-', '-']);
    expect(stderr).toMatch(/line 3: 'soon' is in no known form/);
  });

  test("is read from each line of a program's log on its own", () => {
    const log = lines(
      '2026-03-10 12:00:00 INFO a',
      '2026-03-10 13:00:00 +0100 WARN b',
      '[2026-03-10 08:00:00.000 EDT] [error] c',
    );
    const query = 'SELECT time, level FROM log WHERE time IS NOT NULL';
    for (const whole of [log, lines('starting').repeat(5000) + log])
      expect(sql(query, whole, { args: ['--format', 'lines'] }).rows).toEqual(
        ['INFO', 'WARN', 'ERROR'].map((level) => `${AT_NOON}\t${level}`),
      );
  });
});

describe('a condition on time', () => {
  const log = json({ time: NOON, n: 1 }, { n: 2 }, { n: 3 });

  test.each([
    ['SELECT n FROM log', ['--until', '2027-01-01']],
    ['SELECT n FROM log', ['-w', 'hour(time) = 12']],
    ["SELECT n FROM (SELECT n, time::DATE AS day FROM log) WHERE day > '2026-01-01'", []],
  ])('counts the records that have none: %s %s', (query, args) => {
    expect(sql(query, log, { args })).toMatchObject({
      rows: ['1'],
      stderr: expect.stringMatching(/2 records with no time/),
    });
    expect(sql(query, json({ n: 2 }), { args })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/no record has a time/),
    });
  });

  test.each(['time IS NULL', "time IS NULL OR time > '2027-01-01'", 'n > 1'])('is not what %s is', (condition) => {
    expect(sql(`SELECT n FROM log WHERE ${condition}`, log)).toMatchObject({ rows: ['2', '3'], stderr: '' });
  });
});

describe('zones', () => {
  const zone = 'America/Los_Angeles';

  test("a time with no offset is in the machine's zone, but W3C's is in UTC", () => {
    const log = lines('2026-03-10 12:00:00,000 INFO up');
    expect(times(log, { zone })).toEqual(['2026-03-10T12:00:00-07:00']);
    expect(times(log, { zone: 'CST-8' })).toEqual(['2026-03-10T12:00:00+08:00']);
    expect(times(log, { zone, args: ['--tz', 'UTC'] })).toEqual(['2026-03-10T12:00:00+00:00']);
    const w3c = lines('#Fields: date time c-ip', '2026-03-10 12:00:00 192.0.2.1');
    expect(times(w3c, { zone })).toEqual(['2026-03-10T12:00:00+00:00']);
    expect(times(w3c, { zone, args: ['--tz', 'local'] })).toEqual(['2026-03-10T05:00:00-07:00']);
  });

  test("among times with offsets it is still the machine's, while other columns go as literals do", () => {
    const log = json(
      { time: '2026-03-10T12:00:00+01:00', due: '2026-03-10 12:00' },
      { time: '2026-03-10 04:00', due: '2026-03-10 12:00' },
    );
    const query = "SELECT time, due::TIMESTAMP = '2026-03-10 12:00' FROM log";
    expect(sql(query, log, { zone }).rows).toEqual(Array(2).fill('2026-03-10T12:00:00+01:00\ttrue'));
  });

  test('an abbreviation is honoured unless it has several meanings', () => {
    const log = (name) => lines(`Tue 2026-07-07 10:00:00 ${name} gw sshd[7]: up`);
    expect(times(log('CEST'), { zone })).toEqual(['2026-07-07T10:00:00+02:00']);
    expect(times(log('PST'), { zone: 'Asia/Manila' })).toEqual(['2026-07-07T10:00:00+08:00']);
    const cisco = lines('<189>1: Jul  7 10:00:00.000 EDT: %LINK-3-UPDOWN: up');
    expect(times(cisco, { args: ['--year', '2026', '--tz', 'UTC'] })).toEqual(['2026-07-07T14:00:00+00:00']);
    expect(sql('SELECT time FROM log', log('CST'), { zone: 'Asia/Shanghai' })).toMatchObject({
      rows: ['2026-07-07T10:00:00+08:00'],
      stderr: expect.stringMatching(/several meanings/),
    });
  });

  test.each(['Pacific/Kiritimati', 'Pacific/Pago_Pago'])(
    "today and yesterday are on the log's clock, not that of %s",
    (zone) => {
      // It is about noon on this clock, so that the day cannot end during the test.
      const hours = 12 - new Date().getUTCHours();
      const offset = `${hours < 0 ? '-' : '+'}${String(Math.abs(hours)).padStart(2, '0')}:00`;
      const today = Temporal.Now.plainDateISO(offset);
      const log = json(
        ...[2, 1, 0].flatMap((days) =>
          ['00:00', '23:59'].map((clock) => ({ time: `${today.subtract({ days })}T${clock}${offset}`, days })),
        ),
      );
      expect(
        sql('SELECT days FROM log', log, { zone, args: ['--since', 'yesterday', '--until', 'Today'] }).rows,
      ).toEqual(['1', '1']);
    },
  );
});

describe("a log's own clock", () => {
  const winter = hit('28/Mar/2026:23:30:00 +0100').repeat(5000) + hit('29/Mar/2026:01:30:00 +0100');
  const summer = hit('29/Mar/2026:12:00:00 +0200') + hit('30/Mar/2026:00:30:00 +0200').repeat(5000);
  const DAYS =
    "SELECT date_trunc('day', time), count(*), count_if(time >= '2026-03-30'), count_if(time::DATE = '2026-03-30') FROM log GROUP BY 1";
  const EXPECTED = [
    '2026-03-28T00:00:00+01:00\t5000\t0\t0',
    '2026-03-29T00:00:00+01:00\t2\t0\t0',
    '2026-03-30T00:00:00+02:00\t5000\t5000\t5000',
  ];
  const newestFirst = `${(winter + summer).trimEnd().split('\n').toReversed().join('\n')}\n`;

  test.each([
    ['a file', winter + summer, {}],
    ['splits', winter + summer, { args: ['--split-bytes', '1M'] }],
    ['gzip', gzipSync(winter + summer), {}],
    ['a pipe', winter + summer, { piped: true }],
    ['a followed pipe', winter + summer, { piped: true, args: ['--follow', '-q'] }],
    [
      'gzip, newest first',
      gzipSync(hit('29/Mar/2026:12:00:00 +0200') + newestFirst.replace(/^.*12:00:00.*\n/m, '')),
      {},
    ],
  ])('moves to summer time in %s', (_name, log, options) => {
    expect(sql(DAYS, log, { zone: 'Asia/Tokyo', ...options })).toMatchObject({ rows: EXPECTED, stderr: '' });
  });

  test('rows that stream, and a table of them, show each record as it was written', () => {
    const { rows } = sql('SELECT time FROM log', winter + summer, { piped: true, args: ['--to', 'table'] });
    expect([rows[2], rows.at(-1)]).toEqual(['2026-03-28T23:30:00+01:00', '2026-03-30T00:30:00+02:00']);
  });

  test('a pipe that was cut into days before it showed the change fails, and names the zone', () => {
    const log = hit('29/Mar/2026:12:00:00 +0200').repeat(50_000) + winter;
    expect(sql(DAYS, log, { piped: true })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/--tz Europe\/Berlin/),
    });
    expect(sql(DAYS, log).rows).toEqual([EXPECTED[0], '2026-03-29T00:00:00+01:00\t50001\t0\t0']);
  });

  test('stays where the log has no summer time, or the other offset is from another zone', () => {
    expect(times(winter + hit('30/Mar/2026:23:30:00 +0100')).at(-1)).toBe('2026-03-30T23:30:00+01:00');
    const mixed = sql(
      'SELECT max(time) FROM log',
      hit('10/Jan/2026:10:00:00 +0100') + hit('11/Jan/2026:00:30:00 +0200'),
    );
    expect(mixed).toMatchObject({
      rows: ['2026-01-10T23:30:00+01:00'],
      stderr: expect.stringMatching(/shown in \+01:00/),
    });
  });

  test('is set by the first record with a time, however late that comes', () => {
    const log = DULL + json({ time: '2026-03-10T00:30:00+08:00' }, { time: '2026-03-10T00:30:00Z' });
    for (const piped of [false, true])
      expect(sql("SELECT min(time), count(*) FROM log WHERE time >= '2026-03-10'", log, { piped }).rows).toEqual([
        '2026-03-10T00:30:00+08:00\t2',
      ]);
  });
});

describe("syslog's year", () => {
  const syslog = (dates) =>
    lines(...dates.map((date) => `${date.length > 6 ? date : `${date} 10:00:00`} gw ntpd[1]: up`));
  function yearsOf(files, changed, ...args) {
    const cwd = scratch(Object.fromEntries(files.map((dates, index) => [`x${index}`, syslog(dates)])));
    for (const index of files.keys()) utimesSync(join(cwd, `x${index}`), new Date(changed), new Date(changed));
    return logfold(['sql', 'SELECT year(time) FROM log', cwd, ...args])
      .stdout.trim()
      .split('\n')
      .map(Number);
  }

  test.each([
    [['Nov 20', 'Jan  1', 'Nov 20'], '2025-11-20T12:00Z', [2025, 2025, 2025]],
    [['Jan  1', 'Dec 30', 'Jan  2'], '2026-01-02T12:00Z', [2026, 2025, 2026]],
    [['Jan  2', 'Dec 30', 'Oct  2'], '2026-01-02T12:00Z', [2026, 2025, 2025]],
    [['2019-05-01T10:00:00Z', 'Nov 20', 'Nov 23'], '2025-11-20T12:00Z', [2019, 2025, 2024]],
    [['Feb 29'], '2026-03-01T12:00Z', [2024]],
  ])('of %j, last changed at %s, is never in the future', (dates, changed, years) => {
    expect(yearsOf([dates], changed)).toEqual(years);
  });

  test.each([
    [[['Dec 30', 'Jan  2', 'Nov  5']], [2020, 2021, 2021]],
    [[['Feb  5', 'Nov  5']], [2020, 2020]],
    [[['Nov 20', 'Oct  2', 'Jan  5']], [2020, 2020, 2020]],
    [[['Jan  2', 'Dec 30', 'Dec  1']], [2020, 2019, 2019]],
    [[['Jun  1', 'Mar  5', 'Aug  9', 'Feb  2']], [2020, 2020, 2020, 2020]],
    [[['Dec 30', 'Jan  2', 'Dec  1', 'Jan 20']], [2020, 2021, 2020, 2021]],
    [
      [['Dec 30'], ['Jan  2'], ['Jan 20']],
      [2020, 2021, 2021],
    ],
    [
      [['Mar  5'], ['Jan  2', 'Apr  1']],
      [2020, 2020, 2020],
    ],
  ])('of %j follows from that of the first record', (files, years) => {
    expect(yearsOf(files, '2026-01-01', '--year', '2020')).toEqual(years);
  });
});

test.each(['0001-01-01T00:00:00Z', '0001-01-01T00:00:00', '1970-01-01T00:00:00Z', '9999-12-31T00:00:00Z'])(
  'the unset time %s does not set the clock',
  (unset) => {
    const log = json({ time: unset, n: 0 }, { time: '2026-03-10T23:30:00-05:00', n: 1 });
    expect(sql('SELECT time FROM log WHERE n = 1', log)).toEqual({
      status: 0,
      stderr: '',
      rows: ['2026-03-10T23:30:00-05:00'],
    });
    expect(sql('SELECT day(time) FROM log WHERE year(time) = 2026', log).rows).toEqual(['10']);
  },
);
