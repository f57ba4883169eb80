import { describe, expect, test } from 'vitest';
import { hasTerminal, onTerminal, request, shell } from '../cli/shell.ts';
import { scratch } from '../support/helpers.ts';

const lines = (...texts) => `${texts.join('\n')}\n`;

test('a table aligns Chinese text and draws bars', () => {
  const folder = scratch({ 'a.log': request('/广东省').repeat(4) + request('/a') });
  expect(shell('logfold top path a.log --to table', folder).stdout).toBe(
    lines('path     hits', '───────  ────', `/广东省     4  ${'█'.repeat(30)}`, '/a          1  ███████▌'),
  );
});

test('a long table has one header and every row', () => {
  const { stdout } = shell("seq 25000 | logfold sql 'SELECT line FROM log' --format lines --to table", scratch({}));
  expect(stdout.trimEnd().split('\n').slice(2)).toEqual(Array.from({ length: 25_000 }, (_, index) => `${index + 1}`));
});

test('a table spells out a control at any place in a value, also in a file', () => {
  const spellings = { '\x01': '\\x01', '\x1f': '\\x1f', '\x7f': '\\u007f', '\x9b': '\\u009b', '\t': '\\t' };
  const placed = (middle) => Array.from({ length: 9 }, (_, at) => `${'~'.repeat(at)}${middle}${'!'.repeat(at % 5)}.`);
  const folder = scratch({ 'a.log': lines(...Object.keys(spellings).flatMap(placed)) });
  const sql = 'SELECT line, nullif(1, 1) AS n FROM log';
  const { stdout } = shell(`logfold sql '${sql}' a.log --format lines --to table`, folder);
  const shown = Object.values(spellings).flatMap(placed);
  expect(stdout.trimEnd().split('\n').slice(2)).toEqual(shown.map((text) => `${text.padEnd(18)}  -`));
});

describe.skipIf(!hasTerminal)('on a terminal', () => {
  test('text is cut to the width, and that is said', () => {
    const folder = scratch({ 'a.log': request(`/${'路'.repeat(40)}`) });
    const shown = onTerminal("logfold sql 'SELECT path, status FROM log' a.log", folder, 30).split('\n');
    expect(shown[2]).toBe(`/${'路'.repeat(10)}…     200`);
    expect(shown[3]).toContain('--to tsv');
  });

  test('columns that cannot fit get a line each', () => {
    const shown = onTerminal("logfold sql 'SELECT time, status FROM log' a.log", scratch({ 'a.log': request() }), 30);
    expect(shown).toBe(lines('time    2026-03-09T10:00:00+08:00', 'status  200'));
  });

  test('no control character gets through, by any route', () => {
    const acting = '\x1b[31m\x07\u009b\u202e';
    const folder = scratch({ [`${acting}.log`]: `${request('/', 200, `red${acting}`).repeat(2)}junk${acting}\n` });
    const script = `for to in table tsv csv json jsonl; do logfold top agent . --to $to; done
      logfold top agent . -o /dev/tty --rejects /dev/stderr; logfold inspect .; logfold status --${JSON.stringify('x')}$'\\e[31m'`;
    const shown = onTerminal(script, folder, 200);
    expect(shown.match(/red\\(x1b|u001b)\[31m/g).length).toBeGreaterThanOrEqual(7);
    expect([...acting].filter((character) => !'[31m'.includes(character) && shown.includes(character))).toEqual([]);
  });

  test('a long run shows its progress, and takes it away before the result', () => {
    const folder = scratch({ 'a.log': request().repeat(20_000) });
    const shown = onTerminal('(cat a.log; sleep 1.2; cat a.log) | logfold count', folder);
    expect(shown).toMatch(/MB read/);
    expect(shown.split('\r\x1b[K').at(-1)).toBe(lines('records', '───────', '  40000'));
  });

  test('--quiet shows no progress', () => {
    const folder = scratch({ 'a.log': request().repeat(20_000) });
    const shown = onTerminal('(cat a.log; sleep 1.2; cat a.log) | logfold count -q', folder);
    expect(shown).toBe(lines('records', '───────', '  40000'));
  });

  test.each(['table', 'tsv'])('an empty result as %s says so, but not into a pipe', (type) => {
    const folder = scratch({ 'a.log': request().repeat(2) });
    const command = `logfold status a.log -w 'status = 500' --to ${type}`;
    expect(onTerminal(command, folder)).toContain('logfold: no rows, from 2 records\n');
    expect(shell(command, folder).stderr).toBe('');
  });

  test('it does not wait for a log to be typed, nor print Parquet', () => {
    const shown = onTerminal('logfold status; logfold status a.log --to parquet', scratch({ 'a.log': request() }));
    expect(shown).toMatch(/no input.*\n.*-o FILE\.parquet/);
  });
});
