// The manual, held against the product.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { replay, shell } from '../cli/shell.ts';
import { logfold } from '../support/helpers.ts';
import { readersFolder } from './readers-folder.ts';

const ROOT = resolve(import.meta.dirname, '../..');
const MANUAL = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'CONTRIBUTING.md', ...MANUAL.map((name) => `docs/${name}`)];
const COMMAND_LINE = /^(?:npm ci && )?(?:npx )?(logfold (?:'[^']*'|"[^"]*"|\\\n|#.*|[^'"\n])*)$/gm;
const CANNOT_RUN_HERE = /--follow|hdfs:|--on /;

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const blocksOf = (page, kind) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${kind}\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text);
const commandsOf = (page) =>
  blocksOf(page, 'sh')
    .flatMap((block) => [...block.matchAll(COMMAND_LINE)].map(([, command]) => command))
    .filter((command) => !CANNOT_RUN_HERE.test(command));

test('the README has examples to run', () => {
  expect(commandsOf('README.md').length).toBeGreaterThan(2);
});

test.each(PAGES.flatMap((page) => commandsOf(page).map((command) => [page, command])))('%s: %s', (_, command) => {
  const { status, stderr } = shell(command.replace('/var/log/nginx', 'logs'), readersFolder());
  expect(status, stderr).toBe(0);
});

test.each(PAGES.flatMap((page) => blocksOf(page, 'sql').map((sql) => [page, sql])))('a query in %s runs', (_, sql) => {
  expect(logfold(['sql', sql, 'access.log'], { cwd: readersFolder() })).toMatchObject({ status: 0, stderr: '' });
});

const SESSIONS = ['docs/quick-start.zh.md', 'docs/events.md'].flatMap((page) =>
  blocksOf(page, 'console').map((text) => [page, text]),
);

test.each(SESSIONS)('%s shows what it prints, %#', (_, text) => {
  const { shown, printed, status } = replay(text);
  expect(shown).not.toBe('');
  expect({ printed, status }).toEqual({ printed: shown, status: 0 });
});

test.each(['docs/mapreduce.md', 'docs/quick-start.zh.md'])('the job in %s is the example file', (page) => {
  expect(blocksOf(page, 'ts')[0]).toBe(read('examples/jobs/words.ts').replace(/^\/\*\*.*\n/m, ''));
});

test.each(PAGES)('the links of %s lead to files', (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#\s]+)/g)].map(([, path]) => path);
  expect(links.filter((path) => !existsSync(join(ROOT, dirname(page), path)))).toEqual([]);
});

test('every command, flag and format is in the manual', () => {
  const script = logfold(['completion', 'fish']).stdout;
  const missing = (names, text) => names.filter((name) => !new RegExp(`[\` ]${name}\\b`).test(text));
  const commands = script.match(/(?<=subcommand -a )\S+/g);
  const flags = script.match(/(?<=' (-s . )?-l )\S+/g).map((name) => `--${name}`);
  const formats = /-l format -x -a '(.*?)'/.exec(script)[1].split(' ');
  expect(missing([...commands, ...flags], read('docs/command.md') + read('docs/cluster.md'))).toEqual([]);
  expect(missing(formats, read('docs/formats.md'))).toEqual([]);
});
