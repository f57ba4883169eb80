import { appendFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { open, query } from '../../dist/index.js';
import { shell } from '../cli/shell.ts';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const USERS = ['ann', 'bo', 'cy', 'dee', 'eli', 'fay'];
const BY_TEMPLATE = 'SELECT template, count(*) AS hits, min(line) AS example FROM log GROUP BY 1';

const text = (lines) => lines.map((line) => `${line}\n`).join('');
const forEach = (words, line) => words.split(' ').map((word) => line.replace('#', word));
/** A made-up word for each number, which no digit gives away. */
const wordFor = (number) =>
  `z${((number * 2654435761) % 2 ** 32).toString(20).replace(/\d/g, (digit) => 'klmnopqrst'[digit])}z`;

async function templatesOf(lines) {
  const { rows } = await query('SELECT template FROM log', { input: fileWith(text(lines)), format: 'lines' });
  return rows.map(({ template }) => template);
}

test.each([
  ['took 12 ms, 3.5% of job-7.', 'took <*> ms, <*>% of <*>.'],
  ['from 192.0.2.1:50000 via [2001:db8::1] and aa:bb:0c:dd:1e:ff', 'from <*> via [<*>] and <*>'],
  ['I/O error on /var/lib/shop, C:\\shop\\a.txt and logs/a.txt: closed', 'I/O error on <*>, C:<*> and <*>: closed'],
  ['GET https://example.com/a?b=c&d=e for ann@example.com', 'GET <*> for <*>'],
  ['db.example.com threw java.io.IOException', '<*> threw java.io.IOException'],
  ['expires Thu Mar  5 10:00:00 UTC 2026 (flags=ffffffff)', 'expires <*> (flags=<*>)'],
  ['\x1b[1;31mdisk\x1b[0m\tfull  on \x1b[2msda1\x1b[0m', 'disk full on <*>'],
  ['用户1024登录失败，Größe7 zu groß', '用户<*>登录失败，<*> zu groß'],
  [`${'1 '.repeat(600)}end`, `${'<*> '.repeat(256)}<*>`],
  ['so '.repeat(70), `${'so '.repeat(64)}<*>`],
  ['字'.repeat(400), `${'字'.repeat(341)}<*>`],
])('what is a value by its looks is masked, %#', async (line, template) => {
  expect(await templatesOf([line])).toEqual([template]);
});

test.each([
  ['login of <*> failed', forEach('ann bo cy dee', 'login of # failed')],
  ['denied: user=<*>, role=guest', forEach('ann bo cy dee', 'denied: user=#, role=guest')],
  ['session opened for user <*>', forEach('ann bo', 'session opened for user #')],
  ['no route to host <*>', forEach('192.0.2.1 gateway', 'no route to host #')],
  ['no route to host <*>', forEach('192.0.2.1:80 localhost:80', 'no route to host #')],
  ['freed <*> of cache', ['freed 12 KB of cache', 'freed 3 MB of cache']],
  ['deleting blocks [<*>]', ['deleting blocks [7]', 'deleting blocks [7, 8, 9]']],
  ['<*> wrote to <*>', USERS.flatMap((one) => USERS.map((other) => `${one} wrote to ${other}`))],
  ['<*> wrote to <*>', Array.from({ length: 40 }, (_, index) => `${wordFor(index)} wrote to ${wordFor(index + 99)}`)],
])('lines that differ in a value are %s', async (template, lines) => {
  expect(new Set(await templatesOf(lines))).toEqual(new Set([template]));
});

test.each([
  [forEach('ann bo cy', 'login of # failed')],
  [forEach('started paused resumed stopped', 'the worker has #')],
  [forEach('GET PUT POST DELETE', 'served a # request')],
  [forEach('read write bind listen', 'failed to # here')],
  [forEach('one two three four', '#')],
])('lines that tell of different events stay apart, %#', async (lines) => {
  expect(await templatesOf(lines)).toEqual(lines);
});

const LOGINS = text([
  ...USERS.flatMap((user) => [1, 2].map((n) => `login of ${user} from 192.0.2.${n}`)),
  ...USERS.map((user) => `wrote /var/${user}/a.txt`),
  'cache cleared',
]);
const PATTERNS = text([
  '12\tlogin of <*> from <*>\tlogin of ann from 192.0.2.1',
  '6\twrote <*>\twrote /var/ann/a.txt',
  '1\tcache cleared\tcache cleared',
]);

test.each([
  'logfold patterns a.log',
  'tac a.log | logfold patterns',
  'logfold patterns a.log.gz',
  'logfold patterns <(head -n 5 a.log) <(tail -n +6 a.log)',
  'split -l 2 a.log part- && logfold patterns part-*',
  'cat a.log | logfold patterns --follow -q',
])('%s', (command) => {
  const folder = scratch({ 'a.log': LOGINS, 'a.log.gz': gzipSync(LOGINS) });
  expect(shell(command, folder)).toMatchObject({ stdout: PATTERNS, stderr: '', status: 0 });
});

test('patterns gives 20 rows unless told otherwise', () => {
  const log = fileWith(text(Array.from({ length: 30 }, (_, index) => wordFor(index))));
  const rows = (...flags) =>
    logfold(['patterns', log, '--to', 'csv', ...flags])
      .stdout.trimEnd()
      .split('\n');
  expect(rows()).toHaveLength(21);
  expect(rows('-n', '1')).toEqual(['hits,template,example', expect.stringMatching(/^1,/)]);
});

test('templates are learned before any filter, and lines are counted once', () => {
  const command = `cat a.log | logfold patterns --where "line LIKE '%fay from%'" --counters c.json && cat c.json`;
  const [row, ...counters] = shell(command, scratch({ 'a.log': LOGINS })).stdout.split('\n');
  expect(row).toBe('2\tlogin of <*> from <*>\tlogin of fay from 192.0.2.1');
  expect(JSON.parse(counters.join(''))).toMatchObject({ input_lines: 19, input_bytes: LOGINS.length });
});

test('a template is of the message, or else of the line, and a log may have a key of that name', () => {
  const log = fileWith(text(['{"message":"job 7 done","template":"a.html"}', '{"message":"job 8 done"}', '{"n":1}']));
  expect(logfold(['patterns', log]).stdout).toBe('2\tjob <*> done\tjob 7 done\n1\t{"n":<*>}\t{"n":1}\n');
  expect(logfold(['sql', 'SELECT max(template) FROM log', log]).stdout).toBe('a.html\n');
});

test("syslog's repeated messages count as often as they came", () => {
  const lines = ['bad key 7', 'message repeated 5 times: [ bad key 7]'].map(
    (message) => `Mar  5 10:00:00 gw sshd[7]: ${message}`,
  );
  expect(logfold(['patterns', fileWith(text(lines))]).stdout).toBe('6\tbad key <*>\tbad key 7\n');
});

test('a job that names the template gets it', () => {
  const job = `import { defineJob, int, text } from 'logfold';
    export default defineJob({ format: 'lines', key: text, value: int, map: (record, job) => job.emit(record.template, 1) });`;
  const { stdout, stderr } = shell('logfold run job.ts a.log | uniq', scratch({ 'a.log': LOGINS, 'job.ts': job }));
  expect(stdout, stderr).toMatch(/^login of <\*> from <\*>\t1\n/);
});

test('where nearly every line differs, neither order nor threads nor memory changes the result', async () => {
  const kinds = ['login of # from 192.0.2.1', '# wrote to # again', 'search for # took 3 ms'];
  let words = 0;
  const lines = Array.from({ length: 30_000 }, (_, index) => kinds[index % 3].replaceAll('#', () => wordFor(words++)));
  const options = (all) => ({ input: fileWith(text(all)), format: 'lines', splitBytes: 100_000 });
  const { rows } = await query(BY_TEMPLATE, { ...options(lines), threads: 1, memory: 96 << 20 });
  expect(rows.map(({ template, hits }) => [template, hits])).toEqual([
    ['<*> wrote to <*> again', 10_000],
    ['login of <*> from <*>', 10_000],
    ['search for <*> took <*> ms', 10_000],
  ]);
  expect((await withWorkers(() => query(BY_TEMPLATE, { ...options(lines.toSorted()), threads: 2 }))).rows).toEqual(
    rows,
  );
});

test('a session learns once, and again when its files have changed', async () => {
  const input = fileWith(text(forEach('ann bo cy', 'login of # failed')));
  await using log = await open({ input });
  async function run() {
    const ends = [];
    const { rows } = await log.query(BY_TEMPLATE, {
      onProgress: ({ bytes, totalBytes }) => ends.push(bytes / totalBytes),
    });
    return { templates: rows.length, hasLearned: ends.some((share) => share > 0.45 && share <= 0.5) };
  }
  const together = await Promise.all([run(), run()]);
  expect(together.filter(({ hasLearned }) => hasLearned)).toHaveLength(1);
  expect(await run()).toEqual({ templates: 3, hasLearned: false });
  appendFileSync(input, 'login of dee failed\n');
  expect(await run()).toEqual({ templates: 1, hasLearned: true });
});

test("a long message's example is its start", () => {
  const message = 'word '.repeat(2000);
  const { stdout } = logfold(['patterns', fileWith(`2024-03-05 10:00:00 INFO ${message}\n`)]);
  expect(stdout.split('\t')[2]).toBe(`${message.slice(0, 4096)}\n`);
});
