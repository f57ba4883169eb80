import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { statSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { query } from '../../dist/index.js';
import { readRange } from '../../src/storage/byte-source.ts';
import { local } from '../../src/storage/local.ts';
import { scratch } from '../support/helpers.ts';

/** Plays WebHDFS for a folder of this machine. A file's id is `idOf` its path. */
async function served(folder, idOf = (_path) => 1) {
  const described = async (path, pathSuffix = '') => {
    const { kind, size, modified } = await local.stat(path);
    const type = kind === 'file' ? 'FILE' : 'DIRECTORY';
    return { pathSuffix, type, length: size, modificationTime: modified, fileId: idOf(path) };
  };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const path = join(folder, decodeURIComponent(pathname.slice('/webhdfs/v1'.length)));
    const { op, offset, length } = Object.fromEntries(searchParams);
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (!local.stat(path)) return answer(404, { RemoteException: { exception: 'FileNotFoundException' } });
    if (op === 'OPEN') return response.end(await readRange(path, Number(offset), Number(offset) + Number(length)));
    if (op === 'GETFILESTATUS') return answer(200, { FileStatus: await described(path) });
    const FileStatus = await Promise.all((await local.list(path)).map((entry) => described(entry.path, entry.name)));
    answer(200, { DirectoryListing: { partialListing: { FileStatuses: { FileStatus } }, remainingEntries: 0 } });
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `webhdfs://127.0.0.1:${server.address().port}`;
}

const FILES = {
  'new/a.log': 'now\n',
  'new/a.log.bak': 'now\n',
  'new/a.log.1': 'before\n',
  'new/a.log.2.gz': gzipSync('first\n'),
  'new/_SUCCESS': 'marker\n',
  'old/deep/b.log': 'deep\n',
  'x.log': 'top\n',
};

test.each(['tar cf a.tar', 'tar czf a.tgz', 'tar cJf a.txz', 'zip -r a.zip'])(
  '%s makes a folder in every storage',
  async (command) => {
    const folder = scratch(FILES);
    const [program, ...args] = command.split(' ');
    execFileSync(program, [...args, 'new', 'x.log'], { cwd: folder });
    for (const root of [folder, await served(folder)])
      expect(await linesAt(root, args.slice(-1))).toBe('first before now top');
  },
);

async function linesAt(root, inputs, exclude = []) {
  const input = inputs.map((path) => `${root}/${path}`);
  const { rows } = await query('SELECT line FROM log', { input, exclude, format: 'lines' });
  return rows.map(({ line }) => line).join(' ');
}

test.each([
  [['new'], [], 'first before now'],
  [['**/*.log', 'new/a.log'], [], 'top deep now'],
  [['*/'], ['*.gz'], 'before now deep'],
  [['*/deep/b.{log,txt}', 'old'], [], 'deep'],
  [['old', 'x.log', 'x.log'], ['b.log'], 'top top'],
])('%j without %j is the same lines in every storage', async (inputs, exclude, lines) => {
  const folder = scratch(FILES);
  for (const root of [folder, await served(folder)]) expect(await linesAt(root, inputs, exclude)).toBe(lines);
});

test.each(['new/a.log.1', 'new/a.log.2.gz'])('%s fails the run if it is replaced on HDFS', async (path) => {
  let id = 0;
  const root = await served(scratch(FILES), () => ++id);
  await expect(linesAt(root, [path])).rejects.toThrow(`${path} was replaced while it was being read`);
});

test('the local storage writes, renames to a free name only, and removes', async () => {
  const folder = join(scratch(), 'private');
  const [first, second] = [join(folder, 'first'), join(folder, 'second')];
  await local.makeFolder(folder, true);
  expect(statSync(folder).mode & 0o077).toBe(0);
  await local.write(first, async function* () {
    yield* [Buffer.from('one '), Buffer.from('two')];
  });
  await local.rename(first, second);
  await local.write(first, async function* () {});
  expect(() => local.rename(first, second)).toThrow('already exists');
  expect(String(await readRange(second, 2, 5))).toBe('e t');
  await local.remove(folder);
  expect(local.stat(folder)).toBeUndefined();
});

test('old files are left unread in every storage', async () => {
  const day = (date) => `${date}T12:00:00Z INFO the import goes on\n`.repeat(2000);
  const folder = scratch({ 'a.log.2.gz': gzipSync(day('2020-01-01')), 'a.log.1': day('2020-01-02'), 'a.log': '' });
  for (const name of ['a.log.2.gz', 'a.log.1']) utimesSync(join(folder, name), 0, new Date('2020-01-03'));
  for (const root of [folder, await served(folder)]) {
    for (const input of [`${root}/`, `${root}/a.log.1`]) {
      const { rows, counters, notices } = await query('SELECT count(*) AS n FROM log', { input, since: '1d' });
      expect([rows, counters.input_bytes]).toEqual([[{ n: 0 }], 0]);
      expect(notices).toEqual([expect.stringMatching(/^left (2 files|1 file) unread/)]);
    }
  }
});
