import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../support/helpers.ts';
import {
  expectSame,
  jobFolder,
  LOGS,
  logfold,
  namesOnHdfs,
  newFolder,
  RUNNERS,
  script,
  succeeding,
} from './helpers.ts';

const job = (name) => join(import.meta.dirname, '../../examples/jobs', name);
const SHARED_MERGE = ['--merge-tasks', '3'];
const toFolder = { toFolder: true };

describe.each(['hadoop', 'spark'])('on %s', (name) => {
  const on = RUNNERS[name];

  test('status accounts for the lines of a folder with archives, CRLF and faults', async () => {
    const { counters } = await expectSame(['status'], 'access', on);
    expect(counters.skipped_lines).toBeGreaterThan(0);
  });
  test('traffic gives the same parts', () =>
    expectSame(['traffic', '--reducers', '2'], 'traffic.dat', [...on, ...SHARED_MERGE], toFolder));
  test('stations keeps the order of the input', () => expectSame(['stations'], 'router 100%+é.log', on));
  test('pageviews', () => expectSame(['pageviews'], 'shop.txt', on));
  test('provinces has the IP data', () => expectSame(['provinces', '--lang', 'zh'], 'shop.txt', on));
  test('etl writes the parts of its map tasks', () => expectSame(['etl'], 'shop.txt', on, toFolder));
  test('top merges the largest groups of each reducer', () =>
    expectSame(['top', 'url', '--to', 'table'], 'access', [...on, ...SHARED_MERGE]));

  test('patterns learns its templates in a job of its own', () =>
    expectSame(['patterns'], 'router 100%+é.log', [...on, ...SHARED_MERGE]));

  test('a sort of many groups is a second job, and any bytes are a key', async () => {
    const sql = `SELECT line, count(*), count(DISTINCT regexp_extract(line, '[0-9]+')) FROM log GROUP BY 1 ORDER BY 2, 1 DESC`;
    const { result } = await expectSame(
      ['sql', sql, '--format', 'lines'],
      'bytes.txt',
      [...on, ...SHARED_MERGE],
      toFolder,
    );
    expect(result['part-r-00000']).toContain('\xff\xfe key number 7\t');
  });

  test('a CSV record that crosses a split is read whole', () =>
    expectSame(['sql', 'SELECT kind, sum(amount), max(note) FROM log GROUP BY 1'], 'notes.csv', on));

  test('an aggregate is fed by the scan and by another aggregate, and a WITH is read twice', () => {
    const sql = `WITH pages AS (SELECT path, count(*) AS n FROM log GROUP BY 1)
      SELECT path, sum(n) FROM (SELECT path, 1 AS n FROM log UNION ALL SELECT path, n FROM pages) GROUP BY 1
      UNION ALL SELECT 'most', max(n) FROM pages`;
    return expectSame(['sql', sql], 'access', [...on, ...SHARED_MERGE]);
  });

  test("a table's later header, totals and floats are read alike, and its times in the client's zone", async () => {
    vi.stubEnv('TZ', 'Asia/Kolkata');
    onTestFinished(() => void vi.unstubAllEnvs());
    // These tasks would inherit the client's zone, as those on other machines do not.
    const node = script(`TZ=America/Denver exec '${process.execPath}' "$@"`);
    const sql = `SELECT date_trunc('hour', time), min(epoch(time)), sum(items), sum(price / 7) FROM log GROUP BY 1`;
    const { result, counters } = await expectSame(['sql', sql], 'orders.csv', [...on, '--node', node]);
    expect(result).toContain(`\t${Date.parse('2026-03-05T00:00+05:30') / 1000}\t`);
    expect(counters).toMatchObject({ header_lines: 3, skipped_lines: 0 });
  });

  test('a W3C log may change its fields in any split', () =>
    expectSame(['sql', 'SELECT status, sum(size) FROM log GROUP BY 1'], 'iis.log', on));

  test("a user's job with a secondary sort", () =>
    expectSame(['run', job('sessions.ts'), '--reducers', '2'], 'access', [...on, ...SHARED_MERGE], toFolder));

  test("a task's failure reaches the user, and leaves nothing behind", async () => {
    const outDir = newFolder();
    const sql = 'SELECT sum(CAST(line AS INTEGER)) FROM log';
    const { status, stderr } = await logfold(['sql', sql, `hdfs://${LOGS}/shop.txt`, '--out-dir', outDir, ...on]);
    expect(stderr).toMatch(/shop\.txt, line 1: .*TRY_CAST/s);
    expect(status).toBe(1);
    expect(await namesOnHdfs(outDir.slice('hdfs://'.length))).toBeUndefined();
    expect([...(await namesOnHdfs(LOGS)), ...((await namesOnHdfs(`${LOGS}/out`)) ?? [])].join()).not.toContain(
      '.logfold',
    );
  });
});

test('a LIMIT takes the first rows of a local file, with no HDFS in between', async () => {
  const args = ['sql', 'SELECT line FROM log LIMIT 3 OFFSET 15000', join(LOGS, 'traffic.dat'), '--split-bytes', '1M'];
  const { stdout } = await succeeding(logfold([...args, ...RUNNERS.spark]));
  expect(stdout.split('\n')).toHaveLength(4);
  expect(stdout).toBe((await logfold(args)).stdout);
});

test('a report is the same page, with all its panels and no address of the cluster', async () => {
  const pageOf = async (flags) => {
    const page = join(scratch(), 'report.html');
    await succeeding(logfold(['report', `hdfs://${LOGS}/access`, '-o', page, ...flags]));
    return readFileSync(page, 'utf8').split('id="overview"').at(-1);
  };
  expect(await pageOf([...RUNNERS.hadoop, ...SHARED_MERGE])).toBe(await pageOf([]));
});

test('days follow a change to summer time that only a task sees', async () => {
  const sql = 'SELECT time::DATE, count(*) FROM log GROUP BY 1';
  const { result } = await expectSame(['sql', sql], 'summer.log.gz', RUNNERS.hadoop);
  expect(result).toContain(`2026-03-29\t${23 * 60}\n2026-03-30\t${24 * 60}\n`);
});

test('an empty file may have a task to itself, and archives of any kind are read', () =>
  expectSame(['sql', 'SELECT count(DISTINCT url), count(*), max(browser) FROM log'], 'rotated', [
    ...RUNNERS.spark,
    ...SHARED_MERGE,
  ]));

test("--partition-by joins the map tasks' rows, even where HDFS cannot", async () => {
  const args = ['sql', 'SELECT phone, up_bytes FROM log', '--reducers', '2', '--partition-by', 'up_bytes % 2'];
  const [here, there] = [join(scratch(), 'out'), `hdfs://${LOGS}/a,b/out`];
  await succeeding(logfold([...args, join(LOGS, 'traffic.dat'), '--out-dir', here]));
  const remote = [`hdfs://${LOGS}/traffic.dat`, '--out-dir', there, '--split-bytes', '1M', ...RUNNERS.hadoop];
  await succeeding(logfold([...args, ...remote]));
  expect(await jobFolder(there)).toEqual(await jobFolder(here));
});

test('the constants of a plan that JSON lacks reach the tasks', () => {
  const constants = `9007199254740993 + count(*), max(0 / 0), min(-1e999 + length(line)), max(-0.0 * length(line))`;
  return expectSame(['sql', `SELECT ${constants} FROM log`], 'shop.txt', RUNNERS.hadoop);
});

test('a task is given its job as JSON', async () => {
  const copy = join(scratch(), 'job.json');
  const node = script(`cp logfold-job.json '${copy}'; exec '${process.execPath}' "$@"`);
  await succeeding(logfold(['count', join(LOGS, 'shop.txt'), ...RUNNERS.hadoop, '--node', node]));
  expect(JSON.parse(readFileSync(copy, 'utf8')).flat()).toContain(join(LOGS, 'shop.txt'));
});
