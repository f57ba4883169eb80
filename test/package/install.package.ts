// Installs the package as a user does, in an empty folder outside the checkout. LOGFOLD_TEST_NODE names the folder of
// another Node to install and run it with.

import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { logfold } from '../support/helpers.ts';

const ROOT = resolve(import.meta.dirname, '../..');
const HOME = mkdtempSync(join(tmpdir(), 'logfold test-'));
const CLONE = mkdtempSync(join(tmpdir(), 'logfold-test-'));
const GIT_URL = `git+${pathToFileURL(CLONE)}`;
const CALLS = [
  'status logs/access.log',
  'traffic logs/traffic.dat',
  'stations logs/router.log',
  'pageviews logs/shop.txt',
  'provinces logs/shop.txt',
  'etl logs/shop.txt',
  'top browser,bot logs/access.log',
  'status logs/access.log --threads 2 --to parquet',
  'summary logs/access.log',
  'run jobs/traffic.ts logs/traffic.dat',
];
const PROGRAM = `import { query, runJob } from 'logfold';
  const { rows, counters } = await query<{ hits: number }>('SELECT count(*) AS hits FROM log', { input: 'logs/access.log' });
  const job = await runJob('jobs/status.ts', { input: 'logs/access.log' });
  console.log(rows[0].hits === counters.records, job.rows.length > 1);
  // @ts-expect-error
  counters.records satisfies string;`;
let tarball: string;

/** Without what `npm run` adds, which would lead back to the checkout's own packages. */
function run(cwd, command, args, node = process.env.LOGFOLD_TEST_NODE) {
  const own = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name));
  const path = [node ?? [], process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'))];
  const env = { ...Object.fromEntries(own), PATH: path.flat().join(delimiter) };
  return execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

beforeAll(() => {
  const packed = run(ROOT, 'npm', ['pack', '--silent', '--pack-destination', HOME], dirname(process.execPath));
  tarball = join(HOME, packed.trim());
  // A repository of the files as they are now, committed or not.
  const files = run(ROOT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  const deleted = run(ROOT, 'git', ['ls-files', '-z', '--deleted']).split('\0');
  for (const file of files.filter((name) => !deleted.includes(name))) cpSync(join(ROOT, file), join(CLONE, file));
  for (const args of ['init', 'add .', '-c user.name=test -c user.email=test@example.com commit -m test'])
    run(CLONE, 'git', args.split(' '));
});
afterAll(() => {
  for (const folder of [HOME, CLONE]) rmSync(folder, { recursive: true });
});

test('the packed file is under 15 MB, and has the notices of what it bundles', () => {
  expect(statSync(tarball).size).toBeLessThan(15e6);
  const notices = run(HOME, 'tar', ['-xzOf', tarball, 'package/dist/LICENSES.txt']);
  for (const name of ['commander', 'picomatch', 'echarts', 're2js', 'assemblyscript'])
    expect(notices).toMatch(new RegExp(`^${name} \\d.*\\n\\n\\S`, 'm'));
});

test('a global install from git that would leave no command says what to add', () => {
  const args = ['install', '-g', '--prefix', join(HOME, 'refused'), GIT_URL];
  expect(() => run(HOME, 'npm', args)).toThrow(/Add --install-links/);
});

describe.each([
  ['the packed file, in a project', () => [tarball], false],
  ['the packed file, globally', () => [tarball], true],
  ['a git URL, in a project', () => [GIT_URL], false],
  ['a git URL, globally', () => ['--install-links', GIT_URL], true],
])('from %s', (name, source, isGlobal) => {
  const cwd = join(HOME, name);
  const command = join(cwd, isGlobal ? 'global/bin' : 'node_modules/.bin', 'logfold');

  beforeAll(() => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    const place = isGlobal ? ['-g', '--prefix', join(cwd, 'global')] : [];
    run(cwd, 'npm', ['install', '--no-audit', '--prefer-offline', ...place, ...source()]);
    cpSync(join(cwd, isGlobal ? 'global/lib' : '', 'node_modules/logfold/examples'), cwd, { recursive: true });
  });

  test.each(CALLS)('logfold %s', (call) => {
    const { stdout, status } = logfold(call.split(' '), { cwd });
    expect([status, stdout.length > 0]).toEqual([0, true]);
    expect(run(cwd, command, call.split(' '))).toBe(stdout);
  });

  test('logfold report', () => {
    run(cwd, command, ['report', 'logs/access.log', '-o', 'report.html']);
    expect(readFileSync(join(cwd, 'report.html'), 'utf8')).toContain('logs/access.log');
  });

  test.runIf(!isGlobal)('a TypeScript program imports the library with its types', () => {
    writeFileSync(join(cwd, 'main.ts'), PROGRAM);
    const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022'];
    run(cwd, 'node', [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, 'main.ts', 'jobs/sessions.ts']);
    expect(run(cwd, 'node', ['main.js'])).toBe('true true\n');
  });
});
