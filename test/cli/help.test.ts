import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readersFolder } from '../docs/readers-folder.ts';
import { logfold } from '../support/helpers.ts';
import { shell } from './shell.ts';

const COMPLETION_FOLDERS = ['.local/share/bash-completion/completions', '.zfunc', '.config/fish/completions'];
const LISTED = logfold(['--help']).stdout.split('Commands:')[1].split('Examples:')[0];
const COMMANDS = [...LISTED.matchAll(/^ {2}(?!help)(\w+)/gm)].map(([, name]) => name);

test('the help lists the commands', () => {
  expect(COMMANDS).toEqual(expect.arrayContaining(['summary', 'status', 'etl', 'sql', 'run', 'completion']));
});

test.each(['', ...COMMANDS])('the examples of `logfold %s --help` run', (name) => {
  const cwd = readersFolder();
  for (const folder of COMPLETION_FOLDERS) mkdirSync(join(cwd, folder), { recursive: true });
  const help = logfold([name || [], '--help'].flat()).stdout.split('Examples:')[1];
  const examples = help.match(/^ {2}logfold (?:\\\n|.)*/gm);
  expect(examples.length).toBeGreaterThan(1);
  for (const line of examples) {
    const { status, stderr } = shell(line.replace('/var/log/nginx', 'logs'), cwd);
    expect(status, `${line}\n${stderr}`).toBe(0);
  }
});
