import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { query, runJob } from '../../dist/index.js';
import { logfold, scratch } from '../support/helpers.ts';

const example = (path) => fileURLToPath(new URL(`../../examples/${path}`, import.meta.url));
const run = (job, log, ...args) => logfold(['run', example(`jobs/${job}.ts`), example(`logs/${log}`), ...args]);

test.each([
  ['status', 'status', 'access.log'],
  ['status-lines', 'status', 'access.log'],
  ['page-views', 'pageviews', 'access.log'],
  ['stations', 'stations', 'router.log'],
])('%s gives what `logfold %s` does', (job, builtIn, log) => {
  const { stdout } = logfold([builtIn, example(`logs/${log}`)]);
  expect(stdout).not.toBe('');
  expect(run(job, log)).toMatchObject({ stdout, stderr: expect.stringMatching(/^logfold: job succeeded/) });
});

test('stations counts the lines with no address', async () => {
  const input = example('logs/router.log');
  const { rows } = await query('SELECT count(*) AS lines FROM log WHERE mac IS NULL', { input });
  expect((await runJob(example('jobs/stations.ts'), { input })).counters.LINESKIP).toBe(rows[0].lines);
});

test.each(['traffic', 'traffic-array', 'traffic-text'])('%s gives the part files of `logfold traffic`', (job) => {
  const folder = scratch();
  const into = (name) => ['--out-dir', join(folder, name), '--reducers', '2'];
  const partition = 'CASE WHEN is_mobile(phone) THEN 0 ELSE 1 END';
  logfold(['traffic', example('logs/traffic.dat'), ...into('sql'), '--partition-by', partition]);
  run(job, 'traffic.dat', ...into('job'));
  for (const part of ['part-r-00000', 'part-r-00001']) {
    const expected = readFileSync(join(folder, 'sql', part), 'utf8');
    expect(expected).not.toBe('');
    expect(readFileSync(join(folder, 'job', part), 'utf8')).toBe(expected);
  }
});

test.each([
  [30, {}],
  [1, { gap: 1 }],
])('sessions end after a pause of over %d minutes', async (minutes, params) => {
  const input = example('logs/access.log');
  const expected = [];
  let before = {};
  for (const { ip, time } of (await query('SELECT ip, time FROM log ORDER BY ip, time', { input })).rows) {
    if (ip !== before.ip || time - before.time > minutes * 60_000)
      expected.push({ key: ip, start: time.toISOString(), seconds: 0, views: 0 });
    const session = expected.at(-1);
    session.views++;
    session.seconds = (time - new Date(session.start)) / 1000;
    before = { ip, time };
  }
  expect((await runJob(example('jobs/sessions.ts'), { input, params })).rows).toEqual(expected);
});
