// The package as a user gets it: only its listed files, and beside them only the libraries that it says it needs.

import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { transformSync } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';

const ROOT = resolve(import.meta.dirname, '../..');
const { bin, dependencies, files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const PAGE = readFileSync(join(ROOT, 'docs/library.md'), 'utf8');
const EXAMPLES = [...PAGE.matchAll(/^```ts\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)].map(([, code, shown]) => ({
  code,
  shown,
}));
let cwd: string;

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  return { status, stdout, stderr };
}

beforeAll(() => {
  cwd = mkdtempSync(join(tmpdir(), 'logfold-test-'));
  for (const name of ['package.json', ...files])
    cpSync(join(ROOT, name), join(cwd, 'node_modules/logfold', name), { recursive: true });
  for (const name of Object.keys(dependencies)) {
    const path = join('node_modules', name);
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    symlinkSync(join(ROOT, path), join(cwd, path));
  }
  symlinkSync('node_modules/logfold/examples', join(cwd, 'examples'));
});
afterAll(() => rmSync(cwd, { recursive: true }));

test.each(EXAMPLES)('example %# in the docs shows what it prints', ({ code, shown }) => {
  const program = transformSync(code, { loader: 'ts' }).code;
  expect(node('--input-type=module', '-e', program)).toEqual({ status: 0, stdout: shown, stderr: '' });
});

test("the examples and the declarations type-check without Node's types", () => {
  const wrong = `import { query } from 'logfold';
    // @ts-expect-error
    await query('SELECT 1 FROM log', { input: 'a.log', memory: '1G' });`;
  const names = [...EXAMPLES, { code: wrong }].map(({ code }, index) => {
    writeFileSync(join(cwd, `${index}.mts`), code);
    return `${index}.mts`;
  });
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
  expect(node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, ...names)).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
});

test('the command runs, with its table of places', () => {
  const command = join('node_modules/logfold', bin.logfold);
  expect(node(command, 'top', 'province', '-n', '1', 'examples/logs/shop.txt').stdout).toBe('Guangdong\t44\n');
});
