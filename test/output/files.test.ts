import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { request, shell } from '../cli/shell.ts';
import { COMMAND, scratch } from '../support/helpers.ts';

const LOG = request('/a') + request('/b', 404) + request('/a');
const withLog = (others = {}) => scratch({ 'a.log': LOG, ...others });
const contentOf = (folder, name) => readFileSync(join(folder, name), 'utf8');

describe('-o', () => {
  test.each([
    ['out.txt', '200\t2\n404\t1\n'],
    ['out.CSV', 'status,hits\n200,2\n404,1\n'],
    ['out.ndjson', '{"status":200,"hits":2}\n{"status":404,"hits":1}\n'],
    ['out.json', '[\n{"status":200,"hits":2},\n{"status":404,"hits":1}\n]\n'],
  ])('%s', (name, expected) => {
    expect(shell(`logfold status a.log -o ${name} && cat ${name}`, withLog()).stdout).toBe(expected);
  });

  test('no rows still make valid CSV and JSON', () => {
    const script = "for to in csv json; do logfold status a.log -w 'status = 500' --to $to; done";
    expect(shell(script, withLog()).stdout).toBe('status,hits\n[]\n');
  });

  test("a column name from a log's header starts no formula", () => {
    const folder = scratch({ 'a.csv': '=1+1,"b,c"\n1,2\n' });
    expect(shell("logfold sql 'SELECT * FROM log' a.csv --format csv --to csv", folder).stdout).toBe(
      `'=1+1,"b,c"\n1,2\n`,
    );
  });

  test('a link is followed, and a private file stays private', () => {
    const folder = withLog({ real: 'old' });
    shell('chmod 600 real; ln -s real link; logfold count a.log -o link', folder);
    expect(contentOf(folder, 'real')).toBe('3\n');
    expect(statSync(join(folder, 'real')).mode & 0o777).toBe(0o600);
  });

  test('/dev/stdout adds to a file that the shell opened', () => {
    const script = 'echo first > out; logfold count a.log -o /dev/stdout >> out; cat out';
    expect(shell(script, withLog()).stdout).toBe('first\n3\n');
  });

  test.skipIf(!existsSync('/dev/full'))('a full disk fails the run', () => {
    const result = shell('logfold status a.log > /dev/full', withLog());
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('no space left') });
  });

  test.each([
    'a.log -o a.log',
    '. -o ./a.log',
    'a.log --rejects link',
    'a.log --counters a.log',
    'a.log >> a.log',
    '-o a.log < a.log',
    'a.log -o out --counters ./out',
    'a.log --out-dir out --counters out/counters.json',
    'a.log -o out.tsv.gz',
  ])('%s is refused', (args) => {
    const folder = withLog();
    expect(shell(`ln -s a.log link; logfold status ${args}`, folder).status).toBe(2);
    expect(contentOf(folder, 'a.log')).toBe(LOG);
    expect(readdirSync(folder)).toEqual(['a.log', 'link']);
  });
});

describe('--out-dir', () => {
  test('more parts than descriptors are written, empty ones too', () => {
    const keys = Array.from({ length: 300 }, (_, index) => index);
    const folder = scratch({ 'a.log': keys.map((key) => request(`/${key}`)).join('') });
    const sql = 'SELECT path, count(*) FROM log GROUP BY path';
    const { stderr } = shell(`ulimit -n 100; logfold sql '${sql}' a.log --out-dir new/out --reducers 500`, folder);
    const names = readdirSync(join(folder, 'new/out'));
    expect([names.length, names[0], names[500]]).toEqual([501, '_SUCCESS', 'part-r-00499']);
    const rows = names.flatMap((name) => contentOf(folder, `new/out/${name}`).split('\n').slice(0, -1));
    expect(rows.sort()).toEqual(keys.map((key) => `/${key}\t1`).sort());
    expect(stderr).toMatch(/succeeded[\s\S]*output_rows +300/);
  });

  test('rows that are not grouped go to a map part', () => {
    const script = "logfold sql 'SELECT path FROM log' a.log --out-dir out && cat out/part-m-*";
    expect(shell(script, withLog()).stdout).toBe('/a\n/b\n/a\n');
  });

  test('an existing folder stays untouched, even an empty one', () => {
    const folder = withLog();
    expect(shell('mkdir out; logfold status a.log --out-dir out', folder).status).toBe(1);
    expect(readdirSync(join(folder, 'out'))).toEqual([]);
  });
});

describe.each(['-o old.tsv', '--out-dir new/out'])('with %s, nothing changes', (output) => {
  const args = ['sql', 'SELECT path FROM log', '--counters', 'counters.json', ...output.split(' ')];

  test('when the run fails late', () => {
    const folder = scratch({ 'cut.gz': gzipSync(LOG.repeat(20_000)).subarray(0, -20), 'old.tsv': 'old' });
    expect(shell(`logfold ${args.map((arg) => `'${arg}'`).join(' ')} cut.gz`, folder).status).toBe(1);
    expect(readdirSync(folder)).toEqual(['cut.gz', 'old.tsv']);
    expect(contentOf(folder, 'old.tsv')).toBe('old');
  });

  test.each(['SIGTERM', 'SIGHUP'])('on %s', async (signal) => {
    const folder = scratch({ 'old.tsv': 'old' });
    const child = spawn(process.execPath, [COMMAND, ...args], { cwd: folder });
    await new Promise((resolve) => child.stdin.write(LOG.repeat(5000), resolve));
    await vi.waitFor(() => expect(readdirSync(folder)).toHaveLength(2), 60_000);
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([null, signal]);
    expect(readdirSync(folder)).toEqual(['old.tsv']);
    expect(contentOf(folder, 'old.tsv')).toBe('old');
  });
});
