// Runs that are stopped from outside or from within. None may leave a result, or more than it must.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { jobFolder } from '../mapreduce/helpers.ts';
import { COMMAND } from '../support/helpers.ts';
import { request, shell } from './shell.ts';

const LOG = `${request().repeat(20_000)}not a request\n`;
const SIDE_FILES = ['--counters', 'counters.json', '--rejects', 'rejects'];
const PATIENCE = { timeout: 60_000, interval: 10 };
const STUCK = "{ console.log('stuck'); for (;;); }";

/** A folder with a job, a log and an older result. `leftovers` names all else in it, and in its folder for spills. */
function workplace(definition = 'key: text, value: int, map() {}') {
  const { cwd } = jobFolder(definition, LOG, { 'old.tsv': 'old' });
  mkdirSync(join(cwd, 'spill'));
  const before = readdirSync(cwd);
  function leftovers() {
    expect(readFileSync(join(cwd, 'old.tsv'), 'utf8').slice(0, 80)).toBe('old');
    return [...readdirSync(cwd).filter((name) => !before.includes(name)), ...readdirSync(join(cwd, 'spill'))];
  }
  function start(args) {
    const child = spawn(process.execPath, [COMMAND, ...args], { cwd, env: { ...process.env, TMPDIR: 'spill' } });
    child.stdin.on('error', () => {});
    onTestFinished(() => child.kill('SIGKILL'));
    return child;
  }
  return { cwd, leftovers, start, run: (script) => shell(`export TMPDIR=spill; ${script}`, cwd) };
}

const fed = (child, text) => new Promise((resolve) => child.stdin.write(text, resolve));
/** The skipped lines are whole once the scan is over. */
const leftAfter = (phase) => (/merge|reduce/.test(phase) ? ['rejects'] : []);
const stuck = (child) => once(child.stderr, 'data');

describe.each(['SIGINT', 'SIGKILL'])('%s', (signal) => {
  async function stop(child) {
    child.kill(signal);
    await vi.waitFor(() => expect(child.signalCode).toBe(signal), PATIENCE);
  }

  const EMITS = 'key: text, value: int, map(line, job) { for (let n = 0; n < 15; n++) job.emit(line, n); }';
  const JOB = ['run', 'job.ts', 'a.log', '--memory', '96M'];

  // A pipe holds far less than is written to it here, so the command has begun to read.
  test.each([
    ['the sample', undefined, ['status', '-o', 'old.tsv'], (child) => fed(child, 'x'.repeat(1 << 20))],
    ['the scan', undefined, ['status', '--out-dir', 'new/out'], (child) => fed(child, LOG)],
    ["a report's scan", undefined, ['report', '-o', 'old.tsv'], (child) => fed(child, LOG)],
    ['a map', `key: text, value: int, map() ${STUCK}`, [...JOB, '-o', 'old.tsv'], stuck],
    ['a reduce from spilled runs', `${EMITS}, reduce() ${STUCK}`, [...JOB, '--out-dir', 'out'], stuck],
  ])('in %s leaves nothing', async (phase, definition, args, reached) => {
    const { start, leftovers } = workplace(definition);
    const child = start([...args, ...SIDE_FILES]);
    await reached(child);
    await stop(child);
    expect(leftovers()).toEqual(leftAfter(phase));
  });

  test.each([
    ['scan', 'SELECT line FROM log'],
    ['merge', 'SELECT line FROM log ORDER BY 1'],
  ])('stops a %s that waits for its reader', async (phase, sql) => {
    const { start, leftovers } = workplace();
    const child = start(['sql', sql, 'a.log', ...SIDE_FILES]);
    await once(child.stdout, 'readable');
    await stop(child);
    expect(leftovers()).toEqual(leftAfter(phase));
  });

  test.each(['-o old.tsv', '--out-dir new/out'])('while %s is written', async (output) => {
    const { start, leftovers } = workplace();
    const child = start(['sql', 'SELECT line FROM log', ...output.split(' '), ...SIDE_FILES]);
    await fed(child, LOG);
    await vi.waitFor(() => expect(leftovers()).toHaveLength(1), PATIENCE);
    await stop(child);
    expect(leftovers()).toEqual(signal === 'SIGKILL' ? [expect.stringMatching(/^\.logfold-.*\.tmp$/)] : []);
  });
});

// Which of the two the command sees first is a race, hence the repeats.
test('Ctrl-C that also ends the program before the pipe is not the end of the input', { repeats: 4 }, async () => {
  const { cwd, leftovers } = workplace();
  const script = `(head -n 1000 a.log; exec sleep 600) | "$0" "$1" sql 'SELECT line FROM log' -o old.tsv`;
  const pipeline = spawn('bash', ['-c', script, process.execPath, COMMAND], { cwd, detached: true });
  try {
    await vi.waitFor(() => expect(leftovers()).toHaveLength(1), PATIENCE);
    await sleep(100);
  } finally {
    process.kill(-pipeline.pid, 'SIGINT');
  }
  await once(pipeline, 'close');
  expect(leftovers()).toEqual([]);
});

test.each([
  ['-o', 'logfold sql "SELECT line FROM log" a.log -o old.tsv', 'old.tsv'],
  ['Parquet', 'logfold sql "SELECT line FROM log" a.log --to parquet -o old.tsv', 'old.tsv'],
  ['--out-dir', 'logfold status a.log --out-dir new/out', 'new/out'],
  ['--rejects', 'logfold status a.log --rejects old.tsv', 'old.tsv'],
  ['--counters', 'logfold status a.log --counters old.tsv', 'old.tsv'],
  ['a report', 'logfold report a.log -o old.tsv', 'old.tsv'],
])('a full disk fails %s, and leaves nothing', (_what, command, place) => {
  const { run, leftovers } = workplace();
  const { status, stderr } = run(`ulimit -f 0; ${command}`);
  expect([status, stderr.split('\n').at(-2), leftovers()]).toEqual([
    1,
    `logfold: cannot write ${place}: file too large`,
    [],
  ]);
});

describe('a thread that dies fails the run', () => {
  test.each([
    ['in a map', 'map() { process.exit(0); }', 'a.log', /a worker thread stopped: it exited with 0/],
    ['in a reduce', 'map: (line, job) => job.emit(line, 1), reduce() { process.exit(0); }', 'a.log', /thread stopped/],
    [
      'in a map of a pipe, which runs on the main thread',
      'map() { process.exit(0); }',
      '< a.log',
      /stopped before its end/,
    ],
  ])('%s', (_where, functions, input, message) => {
    const { run, leftovers } = workplace(`key: text, value: int, ${functions}`);
    const { status, stderr } = run(`logfold run job.ts ${input} -o old.tsv`);
    expect([status, stderr, leftovers()]).toEqual([1, expect.stringMatching(message), []]);
  });

  test('in a query', () => {
    const { run, leftovers } = workplace();
    const preload = "process.on('worker', (worker) => worker.terminate())";
    const command = `logfold status ${'a.log '.repeat(100)} --threads 2 -o old.tsv`;
    const { status, stderr } = run(`echo "${preload}" > kill.cjs; NODE_OPTIONS='--require ./kill.cjs' ${command}`);
    expect([status, stderr, leftovers()]).toEqual([1, expect.stringMatching(/a worker thread stopped/), ['kill.cjs']]);
  });
});
