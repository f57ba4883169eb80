import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { request, shell } from '../cli/shell.ts';
import { fileWith, scratch } from '../support/helpers.ts';
import { withWorkers } from '../support/workers.ts';

const PATHS = "logfold sql 'SELECT file, path FROM log'";
const LONG_NAME = `${'long-'.repeat(30)}é.log`;
const FOLDER = {
  'logs/a.log': request('/4'),
  'logs/a.log.bak': request('/4'),
  'logs/a.log.1': Buffer.from(`\uFEFF${request('/3')}`, 'utf16le'),
  'logs/a.log.2.gz': gzipSync(request('/2')),
  'logs/a.log.10': request('/1'),
  'logs/empty.log': '',
  'logs/notes.txt': 'no log\n',
  'logs/.hidden/a.log': request('/hidden'),
  'logs/old/a.log': request('/old'),
  [`logs/z/${LONG_NAME}`]: request('/5'),
};

/** Text that hardly compresses. */
const noise = (seed, bytes) => createHash('shake128', { outputLength: bytes }).update(String(seed)).digest('base64');

describe.each([
  'tar cf A logs',
  'tar cf A --format=pax ./logs',
  'tar czf A logs',
  'tar cjf A logs',
  'tar cJf A logs',
  'tar --zstd -cf A logs',
  'zip -qr - logs | cat > A',
  'zip -qr0 A.zip logs; mv A.zip A',
  'zip -qr -fz -Z bzip2 A.zip logs; mv A.zip A',
])('%s', (pack) => {
  test('is read as the folder is, also from a pipe', () => {
    const cwd = scratch(FOLDER);
    const folder = shell(`${pack}; ${PATHS} logs --exclude old`, cwd);
    expect(folder.stdout.match(/\/\w+$/gm).join('')).toBe('/1/2/3/4/5');
    expect(folder.stderr).toMatch(/left out logs\/a.log.bak.*\n.*left out logs\/notes.txt/);
    for (const [name, before] of [
      ['A', ''],
      ['-', 'cat A |'],
    ]) {
      const { stdout, stderr } = shell(`${before} TMPDIR=/none ${PATHS} ${name} --exclude old`, cwd);
      expect(stdout + stderr).toBe((folder.stdout + folder.stderr).replaceAll('logs/', `${name}/logs/`));
    }
  });

  test('fails where it is cut', () => {
    const { status, stderr } = shell(`${pack}; head -c $(($(wc -c < A) / 2)) A > B; ${PATHS} B`, scratch(FOLDER));
    expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot read B: the \w+ data is (cut short|damaged)/)]);
  });
});

test.each(['tar cf', 'tar czf', 'zip -q'])("%s keeps a member's time, which gives syslog its year", (pack) => {
  const cwd = scratch({ 'a.log': 'Mar  5 10:00:00 gw sshd[7]: up\n' });
  const script = `touch -d 2019-06-01 a.log; ${pack} a.x a.log; logfold sql 'SELECT year(time) FROM log' a.x`;
  expect(shell(script, cwd).stdout).toBe('2019\n');
});

test.each([
  ['beside it', 'tar czf logs.tgz logs'],
  ['in a folder of its name', 'cd logs; zip -q ../logs.zip *; cd ..'],
])('an archive that is also unpacked %s counts each line once', (_where, pack) => {
  const cwd = scratch({ 'logs/a.log': request('/a'), 'logs/b.log': request('/old'), 'logs/c.log': request('/c') });
  writeFileSync(join(cwd, '.new'), request('/new'));
  const { stdout, stderr } = shell(
    `${pack}; cat .new >> logs/a.log; cp .new logs/b.log; gzip logs/c.log; logfold top path .`,
    cwd,
  );
  expect(stdout).toBe('/new\t2\n/a\t1\n/c\t1\n/old\t1\n');
  expect(stderr).toMatch(/left out \S+a\.log: its lines are all in \S*logs\/a\.log,/);
});

test('archives in a folder and in one another are opened, up to a limit', () => {
  const cwd = scratch({ 'a.log': request(), 'in/b.log': request('/b') });
  const pack = 'zip -q 1.zip a.log; tar czf 2.tgz 1.zip; zip -q in/3.zip 2.tgz; tar cf 4.tar in; zip -q in/c.jar a.log';
  expect(shell(`${pack}; ${PATHS} in`, cwd)).toMatchObject({
    stdout: 'in/3.zip/2.tgz/1.zip/a.log\t/\nin/b.log\t/b\n',
    stderr: expect.stringContaining('left out in/c.jar: it is a binary file'),
  });
  expect(shell(`${PATHS} 4.tar`, cwd).stderr).toContain('1.zip: it is an archive within 3 others');
});

test('joined tars are one, and links and replaced members are named', () => {
  const cwd = scratch({ '.app/a.log': request('/old'), b: request('/new') });
  const pack = 'ln -s /nowhere .app/link; tar cf 1.tar .app; mv b .app/a.log; tar cf 2.tar .app/a.log';
  const { stdout, stderr } = shell(`${pack}; cat 1.tar 2.tar > A; ${PATHS} A`, cwd);
  expect(stdout).toBe('A/.app/a.log\t/new\n');
  expect(stderr).toMatch(/a.log: it is replaced by a later member.*\n.*link: it is a link/);
});

test.each([
  ['zip -q -P secret a.zip a.log; logfold count a.zip', 1, 'a.zip/a.log: it is encrypted'],
  ['truncate -s 1M a.log; tar cSf A a.log; logfold count A', 1, 'A/a.log: it is stored as a sparse file'],
  ['truncate -s 1M a.log; tar cSf A --format=pax a.log; logfold count A', 1, 'it is stored as a sparse file'],
  ['tar cf A a.log; head -c 1024 A > B; logfold count B', 1, 'B: the tar data is cut short'],
  ['tar cf A a.log; seq 999 >> A; logfold count A', 1, 'A: the tar data is damaged'],
  ['zip -q a.zip a.log; cat a.zip a.zip > A; logfold count A', 1, 'A: the zip data is damaged'],
  ['mkdir d; tar cf A d; logfold count A', 1, 'A has no files to read'],
  ['tar cf A a.log; logfold count A --exclude a.log', 1, '--exclude leaves no file to read'],
  ['tar cf A a.log; logfold count A -o A', 2, 'A is both an input and'],
  ['tar cf A a.log; logfold count A --on hadoop', 2, 'a cluster cannot read the tar or zip file A'],
])('%s is refused', (script, status, message) => {
  expect(shell(script, scratch({ 'a.log': request() }))).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test.each(['-0', '-6'])("a changed byte in a zip's member is found, %s", async (level) => {
  const cwd = scratch({ 'a.log': request(`/${noise(1, 200)}`).repeat(9) });
  shell(`zip -qX ${level} a.zip a.log`, cwd);
  const input = join(cwd, 'a.zip');
  const bytes = readFileSync(input);
  bytes[200] ^= 1;
  writeFileSync(input, bytes);
  await expect(query('SELECT count(*) FROM log', { input })).rejects.toThrow('a.zip/a.log: the zip data is damaged');
});

/** Members of many sizes, whose text and gzip files make each kind of deflate block. Gives their lines in order. */
function manyMembers(count, lineBytes) {
  const texts = Array.from({ length: count }, (_, index) =>
    Array.from({ length: 1 + ((index * 37) % 300) }, (_, line) => request(`/${noise([index, line], lineBytes)}`)).join(
      '',
    ),
  );
  const packed = (text, index) => (index % 40 < 10 ? gzipSync(text) : text);
  const files = texts.map((text, index) => [`logs/a.log.${count - index}`, packed(text, index)]);
  return { cwd: scratch(Object.fromEntries(files)), lines: texts.join('') };
}

test.each(['cat', 'gzip -1', 'split -b 300k --filter=gzip', 'zstd'])(
  'threads read the members of a tar in rotation order, under %s',
  async (compress) => {
    const { cwd, lines } = manyMembers(200, 30);
    shell(`tar c logs --sort=name | ${compress} > A`, cwd);
    const { rows } = await withWorkers(() => query('SELECT line FROM log', { input: join(cwd, 'A'), threads: 3 }));
    expect(rows.map(({ line }) => `${line}\n`).join('') === lines).toBe(true);
  },
);

test.each([{ level: 0 }, { strategy: constants.Z_FIXED }, { memLevel: 1 }])(
  'a member is reached from within any deflate block, %j',
  async (options) => {
    const { cwd, lines } = manyMembers(60, 30);
    shell('tar cf A logs', cwd);
    const input = fileWith(gzipSync(readFileSync(join(cwd, 'A')), options));
    const { rows } = await query('SELECT line FROM log', { input });
    expect(rows.map(({ line }) => `${line}\n`).join('') === lines).toBe(true);
  },
);

test('too many members are refused, with the memory that all would take', () => {
  const script = 'yes a.log | head -n 12000 | tar czf A --hard-dereference -T -; logfold count A --memory 96M';
  expect(shell(script, scratch({ 'a.log': request() })).stderr).toContain('too little to read 12001 files');
});

test('past the memory for members, a gzip file is still read, and others only while that is not slow', () => {
  const { cwd, lines } = manyMembers(200, 600);
  shell(
    'tar c logs | tee >(zstd -1 > many.zst) | gzip -1 > many.gz; zcat -f logs/* > all; tar --zstd -cf one.zst all',
    cwd,
  );
  const count = (script) => shell(`${script} --memory 96M`, cwd);
  const total = `${lines.split('\n').length - 1}\n`;
  expect(count('TMPDIR=/none logfold count many.gz').stdout).toBe(total);
  expect(count('TMPDIR=/none logfold count one.zst').stdout).toBe(total);
  expect(count('logfold count many.zst').stderr).toContain('over 8 MiB of it would have to be kept in memory');
  expect(count('cat many.gz | logfold count').stderr).toContain('raise --memory, or save it as a file first');
});
