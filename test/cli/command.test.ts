import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { logfold, scratch } from '../support/helpers.ts';
import { replay, request, shell } from './shell.ts';

const LOG = request('/a') + request('/b', 404) + request('/a');
const run = (script, others = {}) => shell(script, scratch({ 'a.log': LOG, ...others }));

const PAGE = readFileSync(resolve(import.meta.dirname, '../../docs/jobs.md'), 'utf8');

test.each([...PAGE.matchAll(/^## (\w+)$.*?^```console\n(.*?)^```/gms)].map(([, job, session]) => [job, session]))(
  'the example of %s in the docs shows what it prints',
  (_, session) => {
    const { shown, printed } = replay(session);
    expect(printed).toBe(shown);
  },
);

test.each([['top', 'message'], ['patterns']])(
  '%s --show-sql gives the query for the log that is named',
  (...command) => {
    const cwd = scratch({ 'a.log': 'Mar  5 10:00:00 gw app[7]: message repeated 5 times: [ down]\n' });
    const { stdout } = logfold(['sql', logfold([...command, '--show-sql', 'a.log'], { cwd }).stdout, 'a.log'], { cwd });
    expect(stdout).toContain('5');
    expect(stdout).toBe(logfold([...command, 'a.log'], { cwd }).stdout);
  },
);

test('--show-sql gives a query that sql -f runs', () => {
  const script = 'logfold top path,status -n 1 --show-sql | logfold sql -f - a.log';
  expect(run(script).stdout).toBe('/a\t200\t2\n');
});

test.each([
  ['stats a.log', /status/],
  ['status', /no input/],
  ['status a.log --thread 2', /--threads/],
  ['status a.log --threads 0', /1 or more/],
  ['status a.log --memory 512', /512M/],
  ['status a.log --max-skipped 101%', /5%/],
  ['status a.log --to xml', /parquet/],
  ['status a.log --reducers 2', /--out-dir/],
  ['status a.log --out-dir out --to csv', /TSV/],
  ['top path a.log --out-dir out --reducers 2', /ORDER BY|LIMIT/],
  ['sql', /no query/],
  ['sql -f missing.sql a.log', /missing\.sql/],
  ['sql -f query.sql a.log -o query.sql', /both an input/],
])('%s is a wrong call', (args, message) => {
  const { status, stdout, stderr } = run(`logfold ${args}`, { 'query.sql': 'SELECT 1 FROM log' });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^logfold: .*\n(.*\n)?$/);
});

test('every --where must hold', () => {
  expect(run(`logfold count a.log -w "path = '/b' OR path = '/a'" -w 'status = 404'`).stdout).toBe('1\n');
});

test('a closed pipe ends even an endless run, quietly', () => {
  const script = "yes | logfold sql 'SELECT line FROM log' --format lines | head -n 1; echo $((PIPESTATUS[1]))";
  expect(run(script)).toMatchObject({ stdout: 'y\n0\n', stderr: '' });
});

test('a slow reader on a non-blocking pipe gets every row', () => {
  // Node makes the pipe non-blocking, and a process that is killed does not set it back.
  const unblock = `"${process.execPath}" -e 'process.stdout.write(""); process.kill(process.pid, "SIGKILL")'`;
  const script = `seq 200000 > n; (${unblock}; logfold sql 'SELECT line FROM log' --format lines n) | (sleep 0.6; cmp - n)`;
  expect(run(script).status).toBe(0);
});

test('--counters accounts for every line, even under a LIMIT', () => {
  const log = `${LOG}\njunk\n`;
  const { stdout } = run("logfold sql 'SELECT path FROM log LIMIT 1' b.log --counters c -o out && cat c", {
    'b.log': log,
  });
  expect(JSON.parse(stdout)).toEqual({
    input_bytes: log.length,
    input_lines: 5,
    records: 3,
    blank_lines: 1,
    header_lines: 0,
    skipped_lines: 1,
    continued_lines: 0,
    output_rows: 1,
  });
});

test('inspect shows the format, the columns, and a caret at the fault', () => {
  const { stdout } = run('logfold inspect b.log', { 'b.log': LOG + request('/商品', 'abc') });
  expect(stdout).toMatch(/Format +access[\s\S]*Time zone +\+08:00[\s\S]*status +integer +200, 404[\s\S]*b\.log:4: /);
  const [line, caret] = stdout.trimEnd().split('\n').slice(-2);
  // Each of the two Chinese characters takes two columns.
  expect(caret.indexOf('^')).toBe(line.indexOf('abc') + 2);
});

test('a log that is piped in with no command gets its summary', () => {
  expect(run('cat a.log | logfold').stdout).toMatch(/^standard input \(access\), 3 lines/);
  expect(run('logfold').stderr).toMatch(/^Usage: logfold/);
});

test.each(['status -q', '-q status', '--quiet', 'status -q --out-dir out', 'report -q -o a.html'])(
  'logfold %s tells of errors and nothing else',
  (args) => {
    const files = { 'd/b.log': `${LOG}junk\n`, 'd/notes.txt': 'not a log\n' };
    expect(run(`logfold ${args.replace(/-q\b|--quiet/, '')} d`, files).stderr).toMatch(/notes\.txt/);
    expect(run(`logfold ${args} d`, files)).toMatchObject({ status: 0, stderr: '' });
    expect(run(`logfold ${args} missing.log`).stderr).toMatch(/missing\.log/);
  },
);
