import { describe, expect, test } from 'vitest';
import { logfold } from '../support/helpers.ts';
import { jobFolder, lines } from './helpers.ts';

const PAIRS = 'key: text, value: text';

describe('a derived field that the text of the job does not name', () => {
  const log = '192.0.2.1 - - [09/Mar/2026:10:00:00 +0000] "GET /a/7?b=1 HTTP/1.1" 200 5 "-" "curl/8.5.0"\n';

  test.each([
    ['put together', "request['bro' + 'wser']", 'curl'],
    ['a place', "request['coun' + 'try']", 'null'],
    ['in a copy', "({ ...request })['que' + 'ry']", 'b=1'],
    ['from a file', "request[require('node:fs').readFileSync('name', 'utf8')]", '/a/7'],
  ])('%s', (_how, read, value) => {
    const map = `map: (request, job) => job.emit('k', String(${read}))`;
    const { run } = jobFolder(`format: 'access', ${PAIRS}, ${map}`, log, { name: 'path' });
    expect(run().stdout).toBe(lines(['k', value]));
  });
});

describe.each([
  ['json', '{"a":"1"}\n', '{"a":"2","late":"h\\u00e9 \\"x\\"","deep":{"er":7}}\n'],
  ['logfmt', 'a=1 b=1\n', 'a=2 late="hé \\"x\\"" deep.er=7\n'],
])('a %s key that the first lines lack', (format, dull, late) => {
  const log = `${dull.repeat(20_000)}\n${late}${dull}${late}`;
  const job = (map, more = '') => jobFolder(`format: '${format}', ${PAIRS}, ${more} map: (event, job) => ${map}`, log);
  const found = lines(['hé "x"', 7], ['hé "x"', 7]);
  const MAP = "event.late !== null && job.emit(event.late, event['deep.er'])";

  test('is read, listed or not, and from a pipe', () => {
    const { cwd, run } = job(MAP);
    expect(run()).toMatchObject({ status: 0, stdout: found });
    expect(run(['--where', 'a = 2']).stdout).toBe(found);
    expect(logfold(['run', 'job.ts', '-'], { cwd, input: log }).stdout).toBe(found);
    expect(job(MAP, "fields: ['late'],").run().stdout).toBe(found);
  });

  test('fails the run if it never has a value', () => {
    const { status, stderr } = job('event.lost').run();
    expect(status).toBe(2);
    expect(stderr).toMatch(/reads 'lost', but no record/);
  });
});
