// Inputs that change, cannot be read, or are no ordinary logs.

import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { request, shell } from '../cli/shell.ts';
import { jobFolder } from '../mapreduce/helpers.ts';
import { COMMAND, PEAK_MEMORY, scratch } from '../support/helpers.ts';

const LINES = 50_000;
/** Several reads long, also as an archive. */
const LOG = Array.from({ length: LINES }, (_line, index) => request(`/${index}`)).join('');
const STORED = gzipSync(LOG, { level: 0 });

const failed = (message) => ({ status: 1, stdout: '', stderr: expect.stringMatching(message) });

describe.each([
  ['a plain file', LOG, []],
  ['an archive', STORED, []],
  ['a file in another encoding', LOG, ['--encoding', 'latin1']],
])('%s', (_kind, content, flags) => {
  /** The job itself makes the change, when it meets its first line. */
  function changedWhileRead(change, ...more) {
    const { cwd, run } = jobFolder(
      `key: text, value: int, map() { globalThis.done ??= require('node:child_process').execSync(${JSON.stringify(change)}); }`,
      content,
      { 'new.log': request('/new').repeat(2 * LINES) },
    );
    const result = run([...more, ...flags, '--threads', '1', '-o', 'out']);
    expect(readdirSync(cwd).filter((name) => /^out|^\./.test(name))).toEqual(result.status === 0 ? ['out'] : []);
    return result;
  }

  test.each([
    ['cut', 'truncate -s 3000000 a.log', /^logfold: a\.log was cut short while it was being read\. Run again\.\n$/],
    ['emptied while its writer goes on', ': > a.log; truncate -s 9000000 a.log', /a\.log was (emptied|cut)/],
    ['overwritten', 'cat new.log > a.log', /a\.log was (emptied or overwritten|cut)/],
  ])('that is %s fails the run', (_how, change, message) => {
    expect(changedWhileRead(change)).toMatchObject(failed(message));
  });

  test('that is rotated before its turn fails the run', () => {
    expect(changedWhileRead('mv a.log a.log.1; mv new.log a.log', 'a.log')).toMatchObject(
      failed(/a\.log was replaced/),
    );
    expect(changedWhileRead('mv a.log a.log.1', 'a.log')).toMatchObject(failed(/a\.log was moved or removed/));
  });

  test('that grows, or is rotated once it is open, is read as it was', () => {
    const { status, stderr } = changedWhileRead('cat new.log >> a.log; mv a.log a.log.1');
    expect([status, /input_lines +(\d+)/.exec(stderr)?.[1]]).toEqual([0, `${LINES}`]);
  });
});

test('a rotation between the listing and the sample fails the run', () => {
  const folder = scratch({ 'a.log': request(), 'new.log': LOG });
  const script = 'mkfifo p; { mv new.log a.log; } > p & logfold count p a.log';
  expect(shell(script, folder)).toMatchObject(failed(/a\.log was replaced/));
});

test('a run does not read the output that the shell puts in its folder', () => {
  const script = "ulimit -f 50000; logfold sql 'SELECT line FROM log' . > out && cmp a.log out";
  expect(shell(script, scratch({ 'a.log': LOG }))).toMatchObject({ status: 0, stderr: '' });
});

test.runIf(process.platform === 'linux')("the kernel's files are read though their size is 0", () => {
  expect(shell("logfold sql 'SELECT line FROM log' /proc/sys/kernel/ostype").stdout).toBe('Linux\n');
});

describe('without permission', () => {
  /** Root may do anything, so it becomes nobody once the program is loaded, which nobody may be unable to read. */
  function asUser(locked, mode, args) {
    const cwd = scratch({ 'logs/a/x.log': request(), 'logs/b/x.log': request() });
    const start = `require(process.argv[1]); if (process.getuid() === 0) { process.setgid(65534); process.setuid(65534); }`;
    chmodSync(cwd, 0o777);
    chmodSync(join(cwd, locked), mode);
    const command = ['-e', start, COMMAND, 'count', '--threads', '1', ...args];
    const result = spawnSync(process.execPath, command, { cwd, encoding: 'utf8' });
    chmodSync(join(cwd, locked), 0o700);
    return result;
  }

  test.each([
    ['logs/b/x.log', 'logs/b/x.log'],
    ['logs/b/x.log', 'logs'],
    ['logs/b', 'logs'],
    ['logs/b', 'logs/*/*.log'],
  ])('to read %s, the input %s fails until that is excluded', (locked, input) => {
    const message = `^logfold: cannot read ${locked}: permission denied. Leave it out with --exclude.\n$`;
    expect(asUser(locked, 0, [input])).toMatchObject(failed(new RegExp(message)));
    expect(asUser(locked, 0, ['logs/a', input, '--exclude', locked]).stdout).toBe('1\n');
  });

  test.each(['-o', '--out-dir', '--rejects', '--counters'])('to write, %s fails', (option) => {
    const args = ['logs', option, 'logs/b/out'];
    expect(asUser('logs/b', 0o555, args)).toMatchObject(failed(/cannot write logs\/b\/out: permission denied\n$/));
  });
});

test.each(['logs', 'logs/x', "'logs/*'", 'logs/a.log -o logs/x', 'logs/a.log --out-dir logs/x/out'])(
  'links that lead to each other fail %s',
  (args) => {
    const script = `ln -s y logs/x; ln -s x logs/y; logfold count ${args}`;
    expect(shell(script, scratch({ 'logs/a.log': request() }))).toMatchObject(
      failed(/logs\/x.*too many symbolic links/),
    );
  },
);

describe('pipes', () => {
  const run = (script) => shell(`mkfifo p q r; ${script}`, scratch({ 'a.log': LOG, 'a.gz': STORED }));

  test.each([
    ['one whose writer leaves without a word', ': > p & logfold count p', 0],
    ['one that is named twice', 'cat a.log > p & logfold count p ./p', LINES],
    ['standard input under two names', 'cat a.log | logfold count - /dev/stdin', LINES],
    ['an archive behind /dev/stdin', 'logfold count /dev/stdin < a.gz', LINES],
    ['one that is followed, to a last line with no end', 'head -c -1 a.log | logfold count --follow 2> notes', LINES],
    ['one for the output', 'cat p & logfold count a.log -o p; wait', LINES],
  ])('%s', (_what, script, records) => {
    expect(run(script)).toMatchObject({ status: 0, stdout: `${records}\n`, stderr: '' });
  });

  const IN_TURN = '(cat a.log > p; cat a.gz > q; cat a.log > r) 2> /dev/null &';

  test('several that one program fills in turn', () => {
    const script = `${IN_TURN} logfold sql 'SELECT line FROM log' p q r | cmp - <(cat a.log a.log a.log)`;
    expect(run(script)).toMatchObject({ status: 0, stderr: '' });
  });

  test('the same, with no room to set the first aside', () => {
    const script = 'cat a.log > p 2> /dev/null & ulimit -f 100; logfold count p q';
    expect(run(script)).toMatchObject(failed(/cannot spill/));
  });

  test('one that is both the input and the output is refused', () => {
    expect(run('logfold count p -o p')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('both an input'),
    });
  });
});

describe('a binary file', () => {
  const binary = Buffer.from(Array.from({ length: 100_000 }, (_byte, index) => Math.imul(index, 0x9e3779b1) >>> 24));
  const run = (script) => shell(script, scratch({ 'logs/a.log': request(), 'logs/core': binary }));

  test.each(['logfold status logs/core', 'logfold summary < logs/core', 'gzip < logs/core | logfold count'])(
    'fails %s',
    (script) => expect(run(script)).toMatchObject(failed(/^logfold: .*binary file.*\n$/)),
  );

  test('is left out of a folder, and named', () => {
    expect(run('logfold count logs')).toMatchObject({
      stdout: '1\n',
      stderr: expect.stringContaining('logs/core'),
    });
  });
});

describe('a line of 1 GiB', () => {
  /** The file is sparse, so it takes no room. */
  function run(before, script) {
    const folder = scratch({ 'a.log': before });
    truncateSync(join(folder, 'a.log'), 2 ** 30);
    appendFileSync(join(folder, 'a.log'), `\n${request().repeat(3)}`);
    const result = shell(`export NODE_OPTIONS='--require "${PEAK_MEMORY}"'; ${script} --threads 2 3> peak`, folder);
    const peak = Number(readFileSync(join(folder, 'peak'), 'utf8'));
    expect(peak > 0 && peak < 400 << 10, `${peak} KiB`).toBe(true);
    return result;
  }
  const skipped = (line) => expect.stringMatching(`^logfold: skipped 1 of .* line ${line}: longer than 16 MiB\n$`);

  test('is skipped at the start of a file', () => {
    expect(run('x', 'logfold status a.log')).toMatchObject({ status: 0, stdout: '200\t3\n', stderr: skipped(1) });
  });

  test('is skipped in a pipe', () => {
    const result = run(`${LOG}x`, 'cat a.log | logfold count');
    expect(result).toMatchObject({ status: 0, stdout: `${LINES + 3}\n`, stderr: skipped(LINES + 1) });
  });

  test('of NULs is dropped from a pipe', () => {
    expect(run('', 'cat a.log | logfold status')).toMatchObject({ status: 0, stdout: '200\t3\n', stderr: '' });
  });
});
