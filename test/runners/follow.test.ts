import { spawn } from 'node:child_process';
import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  renameSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hasTerminal, request, shell } from '../cli/shell.ts';
import { COMMAND, logfold, scratch } from '../support/helpers.ts';

const PATHS = ['sql', 'SELECT path FROM log'];

const requests = (...names) => names.map((name) => request(`/${name}`)).join('');
const paths = (...names) => names.map((name) => `/${name}\n`).join('');

function start(program, args, cwd) {
  const child = spawn(program, args, { cwd, env: { ...process.env, TERM: 'xterm', SHELL: '/bin/bash' } });
  onTestFinished(() => child.kill('SIGKILL'));
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      seen[name] += text;
    });
  }
  const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...seen })));
  const wait = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
  return {
    child,
    ended,
    prints: (text) => wait(() => expect(seen.stdout).toBe(text)),
    shows: (pattern) => wait(() => expect(seen.stdout + seen.stderr).toMatch(pattern)),
    stop() {
      child.kill('SIGINT');
      return ended;
    },
  };
}

const follow = (args, cwd) => start(process.execPath, [COMMAND, ...args, '--follow'], cwd);

function logIn(files) {
  const cwd = scratch(files);
  const at = (name) => join(cwd, name);
  return { cwd, at, add: (text, name = 'a.log') => appendFileSync(at(name), text) };
}

test('rows stream as they are written, and a half-written line waits', async () => {
  const [head, tail] = [request('/half').slice(0, 50), request('/half').slice(50)];
  const { cwd, add, at } = logIn({ 'a.log': requests(1, 2) + head });
  const run = follow([...PATHS, 'a.log', '--counters', 'counters.json'], cwd);
  await run.prints(paths(1, 2));
  add(`${tail}junk\n${requests(3)}${head}`);
  await run.prints(paths(1, 2, 'half', 3));
  const { status, stdout, stderr } = await run.stop();
  expect([status, stdout]).toEqual([0, paths(1, 2, 'half', 3)]);
  expect(stderr).toMatch(/last 50 bytes of a.log are not yet a whole line.*\n.*skipped 1 of 5 lines.*a.log, line 4/);
  expect(JSON.parse(readFileSync(at('counters.json'), 'utf8'))).toMatchObject({ input_lines: 5, records: 4 });
});

test.each(['a.log', '-'])('templates are learned from what %s holds at the start', async (input) => {
  const logins = (...users) => users.map((user) => `login of ${user} failed\n`).join('');
  const first = logins('ann', 'bo', 'cy', 'dee');
  const { cwd, add } = logIn({ 'a.log': first });
  const run = follow(['sql', 'SELECT template FROM log', input], cwd);
  const write = input === '-' ? (text) => run.child.stdin.write(text) : add;
  if (input === '-') write(first);
  await run.prints(logins('<*>').repeat(4));
  write(`${logins('eli')}job 7 done\n`);
  await run.prints(`${logins('<*>').repeat(5)}job <*> done\n`);
  expect((await run.stop()).status).toBe(0);
});

test('rotation by rename loses no line, even one that is written to the old file late', async () => {
  const { cwd, add, at } = logIn({ 'a.log.2.gz': gzipSync(requests(1)), 'a.log.1': requests(2), 'a.log': requests(3) });
  const run = follow([...PATHS, '.'], cwd);
  await run.prints(paths(1, 2, 3));
  add(requests(4));
  renameSync(at('a.log.1'), at('a.log.2'));
  renameSync(at('a.log'), at('a.log.1'));
  add(requests(5));
  await run.prints(paths(1, 2, 3, 4, 5));
  add(requests(6), 'a.log.1');
  await run.prints(paths(1, 2, 3, 4, 5, 6));
  add(requests(7));
  expect((await run.stop()).stdout).toBe(paths(1, 2, 3, 4, 5, 6, 7));
});

test('rotation by truncation is seen though the file has grown back, and the copy gives what was missed', async () => {
  const { cwd, add, at } = logIn({ 'a.log': requests(1) });
  const run = follow([...PATHS, 'a.log'], cwd);
  await run.prints(paths(1));
  run.child.kill('SIGSTOP');
  add(requests(2));
  copyFileSync(at('a.log'), at('a.log.1'));
  writeFileSync(at('a.log'), requests(3, 4, 5));
  run.child.kill('SIGCONT');
  await run.prints(paths(1, 2, 3, 4, 5));
  // A writer that does not append leaves NULs where the old lines were.
  truncateSync(at('a.log'));
  add('\0'.repeat(5000) + requests(6));
  await run.prints(paths(1, 2, 3, 4, 5, 6));
  const stderr = expect.stringMatching(/^.*a.log was emptied, and no copy.*may be missing.\n$/);
  expect(await run.stop()).toEqual({ status: 0, stdout: paths(1, 2, 3, 4, 5, 6), stderr });
});

/** Follows a.log, and runs each script while the run is held up. `add N` logs a request. */
async function throughRotations(...scripts) {
  const { cwd } = logIn({ 'a.log': requests(1), 'a.log.1': requests('old'), line: request('/N') });
  const run = follow([...PATHS, 'a.log'], cwd);
  await run.prints(paths(1));
  const helpers = `set -e; add() { sed "s|/N|/$1|" line >> a.log; }; empty() { : > a.log; }`;
  for (const script of scripts) {
    run.child.kill('SIGSTOP');
    expect(shell(`${helpers}; ${script}`, cwd)).toMatchObject({ status: 0, stderr: '' });
    run.child.kill('SIGCONT');
    await sleep(300);
  }
  return run.stop();
}

test.each([
  ...['gzip', 'zstd -q --rm', 'bzip2', 'xz'].map((pack) => [
    `add 2; add 3; mv a.log.1 a.log.2; ${pack} a.log.2; cp a.log a.log.1; empty; ${pack} a.log.1; add 4`,
  ]),
  ['add 2; mv a.log a.log.1; add 3; mv a.log.1 a.log.2; mv a.log a.log.1; add 4'],
  ['add 2; mv a.log a.log.1; add 3; add 4; mv a.log.1 a.log.2; mv a.log a.log.1; empty', 'gzip a.log.1 a.log.2'],
  ['mv a.log a.log.3; add 2; mv a.log a.log.2; add 3; mv a.log a.log.1; gzip a.log.?; add 4'],
  ['add 2; gzip < a.log > a.log-20260309.gz; empty; add 3; gzip < a.log > a.log-20260310.gz; empty; add 4'],
  ['cp a.log a.log.1; empty', 'add 2; add 3; mv a.log.1 a.log.2; cp a.log a.log.1; empty', 'gzip a.log.?; add 4'],
  ['add 2; head -c 99 a.log > a.log.1', 'add 3; cp a.log a.log.1', 'empty; add 4'],
  ['mv a.log a.log.2; add 2; add 3; xz < a.log > z; rm a.log; head -c 3 z > a.log.1.xz', 'cp z a.log.1.xz; add 4'],
  ['mv a.log a.log.1; add 2', 'sed s/N/3/ line >> a.log.1; gzip a.log.1', 'add 4'],
  ['add 2; add 3; gzip < a.log > a.log-20260309.gz', 'empty; add 4'],
  ['add 2; mv a.log a.log.2026-03-09; add 3; mv a.log a.log.2026-03-10; add 4'],
  ['add 2; add 3; cp a.log a.log.bak; empty; add 4'],
])('each line is read once, in order, through: %s', async (...scripts) => {
  expect(await throughRotations(...scripts)).toEqual({ status: 0, stdout: paths(1, 2, 3, 4), stderr: '' });
});

test.each([
  ['mkdir old; add lost; cp a.log old; empty; add 2', /a.log was emptied, and no copy/],
  ['mv a.log a.log.2; add lost; rm a.log a.log.1; add 2', /a.log was rotated more than once/],
  ['mv a.log a.log.1; add lost; mv a.log a.log.1; add 2; mv a.log a.log.1', /a.log was rotated more than once/],
  [
    'mv a.log a.log.2; add lost; gzip < a.log | head -c 40 > a.log.1.gz; rm a.log a.log.1; add 2',
    /a.log.1.gz: .*cut short/,
  ],
])('lines that cannot be had are told of: %s', async (script, message) => {
  expect(await throughRotations(script)).toEqual({
    status: 0,
    stdout: paths(1, 2),
    stderr: expect.stringMatching(message),
  });
});

test('an older rotation, or another followed log, is not taken for the copy though it starts alike', async () => {
  const { cwd, add, at } = logIn({ 'a.log': requests(1), 'a.log-20260301': requests(1, 2), 'a2.log': requests(1, 3) });
  utimesSync(at('a.log-20260301'), 0, 0);
  const run = follow([...PATHS, 'a.log', 'a2.log'], cwd);
  await run.prints(paths(1, 1, 3));
  truncateSync(at('a.log'));
  add(requests(4));
  expect((await run.stop()).stdout).toBe(paths(1, 1, 3, 4));
});

test('a file that is replaced by a longer copy is not counted twice', async () => {
  const { cwd, at } = logIn({ 'a.log': requests(1, 2), next: requests(1, 2, 3) });
  const run = follow([...PATHS, 'a.log'], cwd);
  await run.prints(paths(1, 2));
  renameSync(at('next'), at('a.log'));
  await run.prints(paths(1, 2, 3));
  expect((await run.stop()).stdout).toBe(paths(1, 2, 3));
});

test('several logs are followed at once, and a dated one into its next file', async () => {
  const { cwd, add } = logIn({ 'a.log': '', 'b-2026-03-08.log': requests(1), 'b-2026-03-09.log': requests(2) });
  const run = follow([...PATHS, '.'], cwd);
  await run.prints(paths(1, 2));
  add(requests(3));
  await run.prints(paths(1, 2, 3));
  add(requests(4), 'b-2026-03-10.log');
  await run.prints(paths(1, 2, 3, 4));
  add(requests(5), 'b-2026-03-11.log');
  add(requests(6), 'b-2026-03-12.log');
  expect((await run.stop()).stdout).toBe(paths(1, 2, 3, 4, 5, 6));
});

test("a table's header is read again after a rotation, and one with other names stops the run", async () => {
  const { cwd, add, at } = logIn({ 'a.csv': 'name,size\nant,1\nbee,2\n' });
  const run = follow(['sql', 'SELECT name FROM log', 'a.csv'], cwd);
  await run.prints('ant\nbee\n');
  renameSync(at('a.csv'), at('a.csv.1'));
  add('name,size\ncat,3\n', 'a.csv');
  await run.prints('ant\nbee\ncat\n');
  writeFileSync(at('a.csv'), 'dog,4\n');
  await run.prints('ant\nbee\ncat\ndog\n');
  writeFileSync(at('a.csv'), 'size;name\n5;eel\n');
  await run.prints('ant\nbee\ncat\ndog\neel\n');
  writeFileSync(at('a.csv'), '6;fox\n');
  await run.prints('ant\nbee\ncat\ndog\neel\nfox\n');
  writeFileSync(at('a.csv'), 'weight,name\n7,gnu\n');
  expect(await run.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/header of a.csv has changed/) });
});

test('a piped aggregate is written at Ctrl-C, with every line up to then', async () => {
  const { cwd, add } = logIn({ 'a.log': request('/', 200) });
  const run = follow(['status', 'a.log'], cwd);
  await run.shows(/written at Ctrl-C/);
  add(request('/', 404) + request('/', 200));
  expect(await run.stop()).toMatchObject({ status: 0, stdout: '200\t2\n404\t1\n' });
});

test('a pipe is followed until Ctrl-C, and a LIMIT ends the run by itself', async () => {
  const { cwd, add } = logIn({ 'a.log': requests(1) });
  const piped = follow(['count'], cwd);
  piped.child.stdin.write(requests(1, 2, 3));
  const limited = follow(['sql', 'SELECT path FROM log LIMIT 2', 'a.log'], cwd);
  await Promise.all([piped.shows(/written at Ctrl-C/), limited.shows(/written at Ctrl-C/)]);
  add(requests(2, 3));
  expect(await piped.stop()).toMatchObject({ status: 0, stdout: '3\n' });
  expect(await limited.ended).toMatchObject({ status: 0, stdout: paths(1, 2) });
});

function onScreen(command, cwd) {
  const script = `stty cols 100 rows 50; exec "${process.execPath}" "${COMMAND}" ${command} --follow`;
  const run = start('script', ['-qec', script, '/dev/null'], cwd);
  async function finalText() {
    run.child.stdin.write('\x03');
    const { status, stdout } = await run.ended;
    expect(status).toBe(0);
    return stdout.split('\x1b[?1049l')[1].replaceAll('\r\n', '\n');
  }
  return { ...run, finalText };
}

test.skipIf(!hasTerminal)('Ctrl-Z leaves the screen, which is painted again when the run goes on', async () => {
  const run = onScreen('status a.log', logIn({ 'a.log': request() }).cwd);
  await run.shows(/Following/);
  // With no shell above it the run cannot be stopped, and so goes on at once.
  run.child.stdin.write('\x1a');
  await run.shows(/1049l.*1049h.*Following/s);
  await run.finalText();
});

test.skipIf(!hasTerminal)('a table is redrawn, and showing it leaves distinct counts and quantiles exact', async () => {
  const lines = (from, count) =>
    Array.from({ length: count }, (_, index) => request(`/${((from + index) * 7919) % 9000}`, 200 + (index % 3))).join(
      '',
    );
  const sql =
    'SELECT status, count(*) AS n, count(DISTINCT path) AS paths, median(length(path)), max(path) FROM log GROUP BY 1';
  const { cwd, add } = logIn({ 'a.log': '', 'query.sql': sql });
  const run = onScreen('sql -f query.sql a.log', cwd);
  for (const round of [1, 2, 3]) {
    add(lines(round * 5000, 6000));
    await run.shows(new RegExp(`202 +${round * 2000} [^]*Following: ${round * 6},000 lines`));
  }
  const cells = (text) => text.match(/^ *20\d.*/gm).map((line) => line.trim().split(/\s+/).slice(0, 5));
  expect(cells(await run.finalText())).toEqual(cells(logfold(['sql', sql, 'a.log'], { cwd }).stdout));
});

test.skipIf(!hasTerminal)('a summary is redrawn, and ends as an ordinary one does', async () => {
  const { cwd, add } = logIn({ 'a.log': requests(1, 2) });
  const run = onScreen('a.log', cwd);
  await run.shows(/Requests 2 /);
  add(requests('\x1b[2Jgone'));
  await run.shows(/Requests 3 [\s\S]*\/\\x1b\[2Jgone/);
  const { stdout, stderr } = logfold(['a.log'], { cwd });
  expect(await run.finalText()).toBe(stdout + stderr);
});

test('cat merges what is there, and then prints each new record once, also of a file that was empty', async () => {
  const event = (second, level = 50) => `{"time":"2026-03-09T02:00:0${second}Z","level":${level}}\n`;
  const failed = request('/', 502);
  const { cwd, at, add } = logIn({ 'a.log': event(1), 'b.log': request() + failed, 'c.log': '' });
  const run = follow(['cat', '--level', 'error', 'a.log', 'b.log', 'c.log', '--counters', 'counters.json'], cwd);
  await run.prints(failed + event(1));
  add(event(2, 30) + event(3), 'c.log');
  await run.prints(failed + event(1) + event(3));
  renameSync(at('a.log'), at('a.log.1'));
  add(event(4));
  await run.prints(failed + event(1) + event(3) + event(4));
  add(failed, 'b.log');
  expect(await run.stop()).toEqual({ status: 0, stdout: failed + event(1) + event(3) + event(4) + failed, stderr: '' });
  expect(JSON.parse(readFileSync(at('counters.json'), 'utf8'))).toMatchObject({ records: 7, output_rows: 5 });
});

test.each([0, 3600])("cat puts a log's last event in its place, %i seconds after it was written", async (age) => {
  const event = '2026-03-09 01:00:00,100 ERROR [main] App - failed\n\tat App.run(App.java:3)\n';
  const { cwd, at } = logIn({ 'a.log': request(), 'b.log': event });
  utimesSync(at('b.log'), Date.now() / 1000 - age, Date.now() / 1000 - age);
  await follow(['cat', '--tz', 'UTC', 'a.log', 'b.log'], cwd).prints(event + request());
});

test('a JSON document, UTF-16 and a zip are followed or read once', async () => {
  const utf16 = (text) => Buffer.from(text, 'utf16le');
  const { cwd, add, at } = logIn({ 'a.json': utf16('\uFEFF[{"n":2},\n{\n "n": 3\n},{"n"'), 'old.json': '[{"n":1}]' });
  shell('zip -m old.zip old.json', cwd);
  const run = follow(['sql', 'SELECT n FROM log', 'old.zip', 'a.json'], cwd);
  await run.prints('1\n2\n3\n');
  add(utf16(':4}]'), 'a.json');
  await run.prints('1\n2\n3\n4\n');
  renameSync(at('a.json'), at('a.json.1'));
  add(utf16('\uFEFF{"n":5}{"n":6}').swap16(), 'a.json');
  await run.prints('1\n2\n3\n4\n5\n6\n');
  expect(await run.stop()).toMatchObject({ status: 0, stderr: '' });
});
