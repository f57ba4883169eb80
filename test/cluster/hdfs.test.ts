import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/helpers.ts';
import { expectSame, jobFolder, LOGS, logfold, NAME_NODE, namesOnHdfs, newFolder, succeeding } from './helpers.ts';

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `127.0.0.1:${server.address().port}`;
}

function refuse(response, exception, message) {
  response.writeHead(403).end(JSON.stringify({ RemoteException: { exception, message } }));
}

const localStatus = async (log) => (await logfold(['status', join(LOGS, log)])).stdout;

test('a folder is listed in pages and read in ranges, oldest rotation first', () =>
  expectSame(['sql', 'SELECT line FROM log', '--threads', '2'], 'access', []));

test('globs and --exclude pick the same files', () =>
  expectSame(['status', '--exclude', '*.7.gz'], 'acc*/**/*.gz', []));

test('a job folder is written whole, and never over another', async () => {
  await expectSame(['traffic', '--reducers', '3'], 'traffic.dat', [], { toFolder: true });
  const outDir = `${newFolder()}/below`;
  await succeeding(logfold(['status', join(LOGS, 'access'), '--out-dir', outDir]));
  const { status, stderr } = await logfold(['count', join(LOGS, 'access'), '--out-dir', outDir]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('already exists')]);
  expect(await jobFolder(outDir)).toEqual({ _SUCCESS: '', 'part-r-00000': await localStatus('access') });
});

/** Writes a job folder through a gateway that, like HttpFS, knows no `renameoptions`. `rename` plays that operation. */
async function throughGateway(rename) {
  const path = newFolder().slice('hdfs://'.length);
  const gateway = await serve(async (request, response) => {
    const url = new URL(request.url, `http://${NAME_NODE}`);
    url.searchParams.delete('renameoptions');
    const forward = () => fetch(url, { method: request.method, redirect: 'manual' });
    const user = `user.name=${url.searchParams.get('user.name')}`;
    const makeTarget = () => fetch(`http://${NAME_NODE}/webhdfs/v1${path}?op=MKDIRS&${user}`, { method: 'PUT' });
    const answer = await (url.searchParams.get('op') === 'RENAME' ? rename({ forward, makeTarget }) : forward());
    if (!answer) return response.destroy();
    const location = answer.headers.get('location');
    response.writeHead(answer.status, location ? { location } : {}).end(await answer.bytes());
  });
  const result = await logfold(['status', join(LOGS, 'access'), '--out-dir', `webhdfs://${gateway}${path}`]);
  return { ...result, names: await namesOnHdfs(path) };
}

test("a gateway's refusal to rename, which has status 200, fails the run", async () => {
  const { status, stderr, names } = await throughGateway(() => Response.json({ boolean: false }));
  expect([status, stderr, names]).toEqual([1, expect.stringContaining('refused to move'), undefined]);
});

test('a folder that appears at the last moment is left as it is, behind a gateway too', async () => {
  const { status, stderr, names } = await throughGateway(({ forward, makeTarget }) => makeTarget().then(forward));
  expect([status, stderr, names]).toEqual([1, expect.stringContaining('already exists'), []]);
});

test('a rename whose answer is lost has still happened', async () => {
  let tries = 0;
  const { status, names } = await throughGateway(async ({ forward }) => {
    const answer = await forward();
    return tries++ > 0 ? answer : undefined;
  });
  expect([status, tries, names]).toEqual([0, 2, ['_SUCCESS', 'part-r-00000']]);
});

test('a missing input is named', async () => {
  const { status, stderr } = await logfold(['status', `webhdfs://${NAME_NODE}/absent`]);
  expect([status, stderr]).toEqual([1, `logfold: cannot read webhdfs://${NAME_NODE}/absent: no such file or folder\n`]);
});

test('a standby name node is passed over', async () => {
  let refusals = 0;
  const standby = await serve((_request, response) => {
    refusals++;
    refuse(response, 'StandbyException', 'Operation category READ is not supported in state standby');
  });
  const site = Object.entries({
    'dfs.ha.namenodes.pair': 'one, two',
    'dfs.namenode.http-address.pair.one': standby,
    'dfs.namenode.http-address.pair.two': NAME_NODE,
  }).map(([name, value]) => `<property><name>${name}</name><value>${value}</value></property>`);
  const env = { HADOOP_CONF_DIR: scratch({ 'hdfs-site.xml': `<configuration>${site.join('')}</configuration>` }) };
  const { stdout } = await succeeding(logfold(['status', `hdfs://pair${LOGS}/access`, '--threads', '1'], env));
  expect(stdout).toBe(await localStatus('access'));
  expect(refusals).toBe(1);
});

test('a read that breaks off goes on where it broke', async () => {
  let breaks = 0;
  const flaky = await serve(async (request, response) => {
    const answer = await fetch(`http://${NAME_NODE}${request.url}`);
    const bytes = Buffer.from(await answer.arrayBuffer());
    response.writeHead(answer.status, { 'content-length': bytes.length });
    if (bytes.length < 500_000) return response.end(bytes);
    breaks++;
    response.write(bytes.subarray(0, 400_000), () => response.socket.end());
  });
  const { stdout } = await succeeding(logfold(['status', `webhdfs://${flaky}${LOGS}/access/access.log`]));
  expect(stdout).toBe(await localStatus('access/access.log'));
  expect(breaks).toBeGreaterThan(1);
});

test('retries end, and no message holds the token', async () => {
  const urls = [];
  const busy = await serve((request, response) => {
    urls.push(request.url);
    refuse(response, 'RetriableException', `cannot serve ${request.url} with s3cret`);
  });
  const { status, stderr } = await logfold(['status', `webhdfs://${busy}/logs`], { LOGFOLD_HDFS_TOKEN: 's3cret' });
  expect(urls).toEqual(Array(5).fill('/webhdfs/v1/logs?op=GETFILESTATUS&delegation=s3cret'));
  expect([status, stderr]).toEqual([1, expect.stringContaining('cannot serve')]);
  expect(stderr).not.toContain('s3cret');
});
