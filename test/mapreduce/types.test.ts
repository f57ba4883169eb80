import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { array, bigLong, deserialize, double, int, long, none, record, serialize, text } from '../../dist/index.js';
import { scratch } from '../support/helpers.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

test.each([
  [text, '200', '03323030'],
  [text, '', '00'],
  [text, '中', '03e4b8ad'],
  [text, 'a'.repeat(127), `7f${'61'.repeat(127)}`],
  [text, 'a'.repeat(128), `8f80${'61'.repeat(128)}`],
  [text, 'a'.repeat(256), `8e0100${'61'.repeat(256)}`],
  [text, 'a'.repeat(65_536), `8d010000${'61'.repeat(65_536)}`],
  [int, -2, 'fffffffe'],
  [long, 2 ** 32 + 5, '0000000100000005'],
  [long, 2 ** 31, '0000000080000000'],
  [long, 1 - 2 ** 53, 'ffe0000000000001'],
  [bigLong, -(2n ** 63n), '8000000000000000'],
  [double, 1.5, '3ff8000000000000'],
  [none, null, ''],
  [array(int), [1, 2], '000000020000000100000002'],
  [record({ 'a "b"': text, c: array(text) }), { 'a "b"': 'x', c: [] }, '017800000000'],
])('value %# serializes as its Writable does', (type, value, hex) => {
  expect(Buffer.from(serialize(type, value)).toString('hex')).toBe(hex);
  expect(deserialize(type, Buffer.from(hex, 'hex'))).toEqual(value);
});

test.each([
  [int, 2 ** 31],
  [int, 1.5],
  [int, '1'],
  [long, 2 ** 53],
  [long, Number.NaN],
  [bigLong, 2n ** 63n],
  [double, null],
  [text, 1],
  [array(long), [1, undefined]],
  [record({ up: long }), { down: 1 }],
])('misfit %# is refused', (type, value) => {
  expect(() => serialize(type, value)).toThrow(/ is not /);
});

// Each line that is marked must fail to compile, and no other.
const TYPED_JOBS = `
import { array, bigLong, defineJob, int, long, none, record, runJob, text } from 'logfold';

defineJob({
  key: text,
  value: record({ up: long, all: array(bigLong) }),
  params: { least: 3 },
  output: { key: none, value: int },
  map(line, job) {
    job.emit(line.trim(), { up: job.params.least, all: [1n] });
    // @ts-expect-error
    job.emit(1, { up: 1, all: [] });
    // @ts-expect-error
    job.emit(line, { up: 1 });
    // @ts-expect-error
    job.emit(line, { up: 1, all: [1] });
    // @ts-expect-error
    job.params.most;
  },
  combine(key, values, job) {
    for (const value of values) job.emit(key, value);
    // @ts-expect-error
    job.emit(null, 1);
  },
  reduce(key, values, job) {
    for (const value of values) {
      job.emit(null, value.up + key.length);
      // @ts-expect-error
      job.emit(key, value);
    }
  },
  partition: (key, reducers) => key.length % reducers,
});

defineJob({
  format: 'access',
  key: record({ ip: text, time: long }),
  // @ts-expect-error
  groupBy: 'address',
  value: long,
  map(request, job) {
    job.emit({ ip: request.ip ?? '-', time: request.time.getTime() }, request.status);
    // @ts-expect-error
    job.emit({ ip: '', time: 0 }, request.bytes);
    // @ts-expect-error
    request.phone;
  },
});

// @ts-expect-error
defineJob({ key: record({ list: array(int) }), value: none, map() {} });

const { rows, counters } = await runJob<{ key: string }>('job.ts', { input: 'a.log', params: { least: 1 } });
export const sum: number = counters.records + (counters.OWN ?? 0) + rows.map((row) => row.key).length;
`;

test('the examples compile, and a wrong emit does not', () => {
  const examples = join(ROOT, 'examples/jobs');
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    module: 'nodenext',
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  };
  const files = ['typed.mts', ...readdirSync(examples).map((name) => join(examples, name))];
  const cwd = scratch({ 'typed.mts': TYPED_JOBS, 'tsconfig.json': JSON.stringify({ compilerOptions, files }) });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/logfold'));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(spawnSync(process.execPath, [tsc], { cwd, encoding: 'utf8' })).toMatchObject({ stdout: '', status: 0 });
});
