import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identityOf } from '../../src/storage/identity.ts';
import { shell } from '../cli/shell.ts';
import { scratch } from '../support/helpers.ts';

const logs = (...names) => scratch(Object.fromEntries(names.map((name) => [name, 'text\n'])));
const read = (args, folder) => shell(`logfold sql 'SELECT file FROM log' --format lines ${args}`, folder);
const filesRead = (args, folder) => read(args, folder).stdout.split('\n').slice(0, -1);

test('a folder is read in name order, with rotations oldest first', () => {
  const names = [
    ...['a.log.10.gz', 'a.log.2', 'a.log.1', 'a.log'],
    ...['b.log-20251231.gz', 'b.log-20260101', 'b.log'],
    ...['c-2026-01-01.2.log', 'c-2026-01-01.10.log', 'c-2026-01-02.1.log', 'c.log'],
    ...['d.1/x', 'd.2/x', 'piece.001', 'piece.002'],
  ].map((name) => `logs/${name}`);
  expect(filesRead('logs', logs(...names, 'logs/.hidden', 'logs/_SUCCESS', 'logs/_temporary/x'))).toEqual(names);
});

test('each real file is read once, and a loop of links ends', () => {
  const folder = logs('logs/a.log', 'logs/b.log');
  symlinkSync('a.log', join(folder, 'logs/current'));
  symlinkSync('.', join(folder, 'logs/loop'));
  expect(filesRead("logs 'logs/**/*.log' logs/b.log", folder)).toEqual(['logs/a.log', 'logs/b.log']);
});

test.each([
  ["'*/a.log*'", ['new/a.log.1', 'new/a.log', 'old/a.log']],
  ["'**/b.{log,txt}'", ['old/deep/b.log']],
  ["'[x].log'", ['[x].log']],
  ["'[!o]*/'", ['new/a.log.1', 'new/a.log']],
  ["new old --exclude '*.1' --exclude deep", ['new/a.log', 'old/a.log']],
  ["./old new/a.log x.log --exclude 'old/*.log' --exclude ./x.log", ['./old/deep/b.log', 'new/a.log']],
])('%s', (args, expected) => {
  const folder = logs('new/a.log', 'new/a.log.1', 'old/a.log', 'old/deep/b.log', '[x].log', 'x.log');
  expect(filesRead(args, folder)).toEqual(expected);
});

test.each([
  ['missing.log', /missing\.log: no such file/],
  ["'*.gz'", /no file matches \*\.gz/],
  ['empty', /empty has no files/],
  ["logs --exclude '*.log'", /--exclude leaves no file/],
])('%s is an error, not an empty result', (args, message) => {
  expect(read(args, logs('logs/a.log', 'empty/_SUCCESS'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
});

test('a broken link fails the run until it is excluded', () => {
  const folder = logs('logs/a.log');
  symlinkSync('gone', join(folder, 'logs/b.log'));
  expect(read('logs', folder).stderr).toMatch(/logs\/b\.log.*--exclude/);
  expect(filesRead('logs --exclude b.log', folder)).toEqual(['logs/a.log']);
});

test('pipes are read when named, and passed over in a folder', () => {
  const script = `mkfifo logs/p; (sleep 0.3; echo late > logs/p) &
    echo piped | logfold sql 'SELECT line FROM log' --format lines logs logs/p <(echo substituted) -`;
  expect(shell(script, logs('logs/a.log')).stdout).toBe('text\nlate\nsubstituted\npiped\n');
});

test('files that a drive gives no numbers are still told apart', () => {
  const folder = scratch({ 'a.log': '', 'b.log': '' });
  const [one, other, again] = ['a.log', 'b.log', './a.log'].map((name) =>
    identityOf({ dev: 1n, ino: 0n }, `${folder}/${name}`),
  );
  expect([one === other, one === again]).toEqual([false, true]);
});
