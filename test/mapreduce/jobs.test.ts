import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runJob } from '../../dist/index.js';
import { request } from '../cli/shell.ts';
import { logfold } from '../support/helpers.ts';
import { jobFolder, lines, SUM } from './helpers.ts';

const COUNT_LINES = `key: text, value: long, map: (line, job) => job.emit(line, 1), reduce: ${SUM}`;
const JOIN = `(key, values, job) => job.emit(key, [...values].join(','))`;

function partsOf(folder) {
  const names = readdirSync(folder).filter((name) => name.startsWith('part-'));
  return names.map((name) => readFileSync(join(folder, name), 'latin1'));
}

describe('map and reduce', () => {
  test('a job gets every line as it is, and ends by printing its counters', () => {
    const log = 'a-1 | b\n\na-1 | b\r\n  \n';
    const { cwd, run } = jobFolder(
      `key: text, value: long, map(line, job) { job.count('BYTES', line.length); job.emit(line, 1); }, reduce: ${SUM}`,
      log,
    );
    const { stdout, stderr } = run(['--counters', 'c.json']);
    expect(stdout).toBe(lines(['', 1], ['  ', 1], ['a-1 | b', 2]));
    expect(stderr).toMatch(/job succeeded[\s\S]*BYTES +16\n/);
    expect(JSON.parse(readFileSync(join(cwd, 'c.json'), 'utf8'))).toMatchObject({
      input_lines: 4,
      records: 4,
      output_rows: 3,
      map_output_records: 4,
      reduce_input_groups: 3,
      BYTES: 16,
    });
  });

  test.each([
    ['without', ''],
    ['with', `combine: ${JOIN},`],
  ])('values arrive in input order, %s a combiner, whatever the threads and splits', async (_with, combine) => {
    const keys = Array.from({ length: 150_000 }, (_key, index) => `k${(index * index) % 1009}`);
    const { job, input } = jobFolder(
      `key: text, value: text, map: (line, job) => job.emit(...line.split(' ')), ${combine} reduce: ${JOIN}`,
      keys.map((key, index) => `${key} ${index}\n`).join(''),
    );
    const expected = new Map([...new Set(keys)].sort().map((key) => [key, []]));
    for (const [index, key] of keys.entries()) expected.get(key).push(index);
    for (const options of [{ threads: 1 }, { threads: 3, splitBytes: 20_000, chunkBytes: 3000 }]) {
      const { rows } = await runJob(job, { input, ...options });
      expect(rows).toEqual([...expected].map(([key, values]) => ({ key, value: values.join() })));
    }
  });

  test('a secondary sort gives each group to one call, in key order, however the merge is cut', async () => {
    const name = (index) => (index % 3 === 0 ? 'x'.repeat(300) : '') + (index % 7);
    const pairs = Array.from({ length: 60_000 }, (_pair, index) => [name(index), ((index * 7919) % 60_013) - 30_000]);
    const { job, input } = jobFolder(
      `key: record({ name: text, rank: int }), groupBy: 'name', value: int, output: { key: text, value: text },
      map(line, job) { const [name, rank] = line.split('\\t'); job.emit({ name, rank: +rank }, +rank); },
      reduce: ({ name }, ranks, job) => job.emit(name, [...ranks].join())`,
      pairs.map((pair) => lines(pair)).join(''),
    );
    const ranksOf = (key) =>
      pairs.flatMap(([own, rank]) => (own === key ? rank : [])).sort((one, other) => one - other);
    const names = [...new Set(pairs.map(([key]) => key))].sort();
    const { rows } = await runJob(job, { input, threads: 2, splitBytes: 100_000 });
    expect(rows).toEqual(names.map((key) => ({ key, value: ranksOf(key).join() })));
  });

  test('a reduce may leave values unread', () => {
    const { run } = jobFolder(
      'key: text, value: int, map(line, job) { for (let n = 0; n < 5000; n++) job.emit(line, n); }, reduce(key, [, second], job) { job.emit(key, second); }',
      'b\na\nb\n',
    );
    expect(run().stdout).toBe(lines(['a', 1], ['b', 1]));
  });

  test('a job with no reduce writes in input order, unescaped, to map parts', () => {
    const { cwd, run } = jobFolder(
      `key: text, value: none, map: (line, job) => job.emit(line + '\\t\\\\\\n', null)`,
      'b\na\n',
    );
    expect(run(['--out-dir', 'out']).status).toBe(0);
    expect(readFileSync(join(cwd, 'out/part-m-00000'), 'utf8')).toBe('b\t\\\n\na\t\\\n\n');
  });

  test('a job may only count', () => {
    const { run } = jobFolder(`key: none, value: none, map: (_line, job) => job.count('SEEN')`, 'a\nb\n');
    for (const type of ['tsv', 'table', 'jsonl'])
      expect(run(['--to', type])).toMatchObject({ status: 0, stderr: expect.stringMatching(/SEEN +2/) });
  });

  test('counters stay right when a quoted line break makes the scan start over', async () => {
    const rows = Array.from({ length: 9000 }, (_row, index) =>
      index > 6000 ? `a,"x${'\ny,z'.repeat(9)}"` : 'a,bcdef',
    );
    const { job, input } = jobFolder(
      `format: 'csv', key: text, value: long, map(row, job) { job.count('ROWS'); job.emit(row.name, 1); }, combine: ${SUM}, reduce: ${SUM}`,
      `name,note\n${rows.join('\n')}\n`,
    );
    const result = await runJob(job, { input, threads: 2, splitBytes: 5000 });
    expect(result).toMatchObject({ rows: [{ key: 'a', value: 9000 }], counters: { ROWS: 9000, records: 9000 } });
  });
});

describe('keys', () => {
  test('any bytes pass through unchanged, and sort unsigned', async () => {
    const { cwd, job, input } = jobFolder(`${COUNT_LINES}, combine: ${SUM}`);
    const pieces = ['\0', '\x01', '\t', 'a', '\x80', '\xff', '\xc3', '\xc3\xa9', '\xed\xb2\x80', '\xef\xbf\xbd'];
    const piece = fc.constantFrom(...pieces, '\xf0\x9f\x92\xa9', 'long'.repeat(20));
    const key = fc.array(piece, { maxLength: 4 }).map((parts) => `k${parts.join('')}`);
    const keys = await fc.sample(key, { seed: 5, numRuns: 3000 });
    writeFileSync(input, lines(...keys), 'latin1');
    await runJob(job, { input, output: join(cwd, 'out.tsv') });
    const counted = [...new Set(keys)].sort().map((own) => [own, keys.filter((other) => other === own).length]);
    expect(readFileSync(join(cwd, 'out.tsv'), 'latin1')).toBe(lines(...counted));
  });

  test.each([
    ['int', 'Number', ['-2147483648', '-1', '0', '9', '10', '2147483647']],
    ['long', 'Number', ['-9007199254740991', '-4294967296', '-1', '0', '4294967295', '9007199254740991']],
    ['bigLong', 'BigInt', ['-9223372036854775808', '-1', '0', '9007199254740993', '9223372036854775807']],
    [
      'double',
      'Number',
      [
        '-Infinity',
        '-1.0E7',
        '-2.5',
        '-0.0',
        '0.0',
        '9.9E-4',
        '0.001',
        '1.0',
        '9999999.0',
        '1.5E300',
        'Infinity',
        'NaN',
      ],
    ],
  ])('%s keys sort and print as in Java', (type, parse, sorted) => {
    const { run } = jobFolder(
      `key: ${type}, value: none, map: (line, job) => job.emit(${parse}(line), null), reduce: (key, _, job) => job.emit(key, null)`,
      lines(...sorted.toReversed(), ...sorted),
    );
    expect(run().stdout).toBe(lines(...sorted));
  });

  test.each([
    ['text', 'line', ['200', 'key', '\xff'], ['', '9', '\xe4\xb8\xad'], ['10', '301', 'a']],
    ['int', '+line', ['3'], ['-1', '4'], ['-3', '2']],
    ['long', '+line', ['4294967296'], ['-1', '4294967297'], ['2']],
    ['double', '+line', ['1.0', '2.5'], ['1.0000000000000002'], ['0.1']],
    ['record({ a: int, b: int })', '{ a: +line[0], b: +line[2] }', ['1\t2'], ['1\t0'], ['0\t2', '1\t1']],
  ])('%s keys go to the parts that HashPartitioner picks', (type, key, ...parts) => {
    const { cwd, run } = jobFolder(
      `key: ${type}, value: none, map: (line, job) => job.emit(${key}, null), reduce: (key, _, job) => job.emit(key, null)`,
      Buffer.from(lines(...parts.flat()), 'latin1'),
    );
    run(['--out-dir', 'out', '--reducers', '3']);
    expect(partsOf(join(cwd, 'out'))).toEqual(parts.map((keys) => lines(...keys)));
  });
});

describe('records', () => {
  test('a record has typed and derived fields, and the filters apply', async () => {
    const { job, input } = jobFolder(
      `format: 'access', key: text, value: text,
      map: ({ path, time, status, referer, bot }, job) => job.emit(path, JSON.stringify([time, status, referer, bot]))`,
      `${request('/é?q', 404, 'Googlebot/2.1')}junk\n${request('/b', 200)}`,
    );
    const { rows, counters, notices } = await runJob(pathToFileURL(job), { input, where: 'status = 404' });
    expect(rows).toEqual([{ key: '/é', value: '["2026-03-09T02:00:00.000Z",404,null,true]' }]);
    expect(counters).toMatchObject({ records: 2, skipped_lines: 1 });
    expect(notices).toEqual([expect.stringContaining('line 2')]);
  });
});

describe('output and loading', () => {
  test('fields become columns in the other output types', () => {
    const { cwd, run } = jobFolder(
      `key: record({ name: text }), value: record({ name: text, n: bigLong, list: array(int), gone: none }),
      map: (line, job) => job.emit({ name: line }, { name: 'v', n: 2n ** 60n, list: [1, 2], gone: null })`,
      '=a\n',
    );
    expect(run().stdout).toBe('=a\tv\t1152921504606846976\t1\t2\n');
    expect(run(['--to', 'jsonl']).stdout).toBe(
      '{"name":"=a","value.name":"v","n":1152921504606846976,"list":"[1,2]"}\n',
    );
    run(['-o', 'out.csv']);
    expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toBe(
      `name,value.name,n,list\n"'=a",v,1152921504606846976,"[1,2]"\n`,
    );
  });

  test('a job imports files, packages and Node modules, takes parameters, and logs to stderr', () => {
    const { cwd } = jobFolder('', 'a\n', {
      'jobs/own.ts': `import { readFileSync } from 'node:fs';
        import { defineJob, text } from 'logfold';
        import twice from 'twice';
        import { mark } from './mark.ts';
        const side = readFileSync(new URL('side.txt', import.meta.url), 'utf8');
        export default defineJob({ params: { n: 1, on: false, name: 'x' }, key: text, value: text,
          map(line, job) { console.log('seen', line); console.count('calls'); job.emit(twice(line) + mark + side, JSON.stringify(job.params)); } });`,
      'jobs/mark.ts': `export const mark: string = '!';`,
      'jobs/side.txt': '?',
      'jobs/node_modules/twice/index.js': 'module.exports = (text) => text + text;',
    });
    const { stdout, stderr } = logfold(['run', 'jobs/own.ts', '-p', 'n=2.5', '--param', 'on=true'], {
      cwd,
      input: 'a\n',
    });
    expect(stderr).toMatch(/^seen a\ncalls: 1\nlogfold: job succeeded/);
    expect(stdout).toBe('aa!?\t{"n":2.5,"on":true,"name":"x"}\n');
  });
});

describe('failures', () => {
  const MAP = 'key: text, value: long, map: (line, job) =>';

  test("an exception names the job's line and the input's, and leaves no output", async () => {
    const { cwd, job, input, run } = jobFolder(
      `key: text, value: long,\nmap(line: string) {\n  if (line === 'bad') JSON.parse(line);\n}`,
      `${'good\n'.repeat(5000)}bad\nbad\n`,
    );
    const { status, stderr } = run(['-o', 'out.tsv']);
    expect(stderr).toMatch(/^logfold: a\.log, line 5001: map failed at job\.ts:4: SyntaxError: .*\n$/);
    expect([status, readdirSync(cwd)]).toEqual([1, ['a.log', 'job.ts']]);
    await expect(runJob(job, { input, splitBytes: 1000 })).rejects.toThrow(/line 5001: map failed at .*job\.ts:4/);
  });

  test.each([
    [`${MAP} job.emit(line, 0.5)`, 1, /line 1: map failed at job.ts:2: the emitted value: 0.5 is not a long/],
    [`${MAP} job.emit(null, 1), reduce: ${SUM}`, 1, /the emitted key: null is not text/],
    [`${MAP} job.emit(line, 2 ** 52), reduce: ${SUM}`, 1, /key 'a': reduce failed at job.ts:2: .*bigLong/],
    [`${MAP} job.emit(line, 2 ** 52), combine: ${SUM}, reduce: ${SUM}`, 1, /key 'a': combine failed at job.ts:2/],
    [`${MAP} job.emit(line, 1), reduce(key, values) { [...values]; [...values]; }`, 1, /only once/],
    [`${MAP} job.count('records')`, 1, /a counter cannot be 'records'/],
    [`${MAP} { throw 'plain'; }`, 1, /map failed at job.ts: 'plain'/],
    [`${COUNT_LINES}, partition: () => 2`, 1, /partition failed .* 0 to 1/, '--out-dir', 'out', '--reducers', '2'],
    [`${COUNT_LINES}, params: { n: 1 }`, 2, /n takes a number/, '-p', 'n=x'],
    [`${COUNT_LINES}, params: { n: 1 }`, 2, /no parameter 'm'/, '-p', 'm=1'],
    [COUNT_LINES, 2, /job.ts is both an input and the output/, '-o', 'job.ts'],
    [`${COUNT_LINES}, combiner() {}`, 2, /Did you mean 'combine'/],
    [`${COUNT_LINES}, groupBy: 'name'`, 2, /first fields of a record key/],
    [`${COUNT_LINES}, format: 'acess'`, 2, /unknown format 'acess'/],
    ['key: text, value: long, async map() {}', 2, /not async/],
    ['key: array(int), value: long, map() {}, reduce() {}', 2, /array cannot be part of a key/],
    ['key: text value', 2, /job.ts:2:\d+: Expected/],
    ['key: missing', 2, /loading failed at job.ts:2: ReferenceError/],
  ])('%s', (definition, exit, message, ...args) => {
    const { status, stdout, stderr } = jobFolder(definition, 'a\na\n').run(args);
    expect(stderr).toMatch(message);
    expect([status, stdout, stderr.trimEnd().split('\n').length]).toEqual([exit, '', 1]);
  });

  test('a pair that is emitted after its call fails the run', () => {
    const { run } = jobFolder(`${MAP} void Promise.resolve().then(() => job.emit(line, 1)), reduce: ${SUM}`, 'a\n');
    expect(run()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/emitted after its function had returned/),
    });
  });

  test('a refused pair leaves no trace when the job catches the error', () => {
    const map = "map(line, job) { try { job.emit('bad', NaN); } catch {} job.emit(line, 1); }";
    for (const reduce of ['', `reduce: ${SUM}`])
      expect(jobFolder(`key: text, value: long, ${map}, ${reduce}`, 'a\n').run().stdout).toBe('a\t1\n');
  });
});
