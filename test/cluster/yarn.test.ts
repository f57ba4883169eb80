import { readdirSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { hadoopJar, javaTraffic } from '../../bench/cluster-peer.ts';
import { array, bigLong, double, int, long, record, serialize, text } from '../../dist/index.js';
import { fileWith, scratch } from '../support/helpers.ts';
import {
  expectSame,
  jobFolder,
  LOGS,
  logfold,
  namesOnHdfs,
  newFolder,
  RUNNERS,
  script,
  setting,
  start,
  succeeding,
} from './helpers.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
const eventually = (check) => vi.waitFor(check, { timeout: 300_000, interval: 250 });
const idIn = (stderr) => /application_(\d+_\d+)/.exec(stderr)[1];

async function application(id) {
  const address = setting('yarn', 'yarn.resourcemanager.webapp.address');
  return (await (await fetch(`http://${address}/ws/v1/cluster/apps/application_${id}`)).json()).app;
}

async function hadoopCounters(id) {
  const address = setting('mapred', 'mapreduce.jobhistory.webapp.address');
  const { jobCounters } = await (
    await fetch(`http://${address}/ws/v1/history/mapreduce/jobs/job_${id}/counters`)
  ).json();
  const { counter } = jobCounters.counterGroup.find(({ counterGroupName }) => counterGroupName === 'logfold');
  return Object.fromEntries(counter.map(({ name, totalCounterValue }) => [name, totalCounterValue]));
}

/** A Node.js whose tasks are killed once, and the folder in which they note it. */
function dyingNode() {
  const killed = scratch();
  const node = script(`KILLED='${killed}' exec '${process.execPath}' -r '${fixture('die-once.cjs')}' "$@"`);
  return { killed, flags: ['--node', node] };
}

test('traffic on YARN gives the part files of a Java job, in the queue that was asked for', async () => {
  const flags = [...RUNNERS.yarn, '--queue', 'reports', '--ship-node'];
  const { result, stderr } = await expectSame(['traffic', '--reducers', '3'], 'traffic.dat', flags, { toFolder: true });
  expect((await application(idIn(stderr))).queue).toMatch(/reports$/);
  const output = newFolder();
  const settings = ['-D', 'mapreduce.job.reduces=3', '-D', 'mapreduce.framework.name=local'];
  await succeeding(start('hadoop', [...javaTraffic(scratch()), ...settings, `${LOGS}/traffic.dat`, output]));
  expect(Object.keys(result)).toHaveLength(4);
  expect(result).toEqual(await jobFolder(output));
});

test("killed and broken tasks change neither the result nor the counters, which are also Hadoop's", async () => {
  const { killed, flags } = dyingNode();
  const jar = hadoopJar(scratch(), [fixture('BreakOnce.java')]);
  const classPath = 'mapreduce.application.classpath';
  flags.push('-D', `${classPath}=${setting('mapred', classPath)},${jar}`);
  flags.push('-D', 'mapreduce.job.output.group.comparator.class=BreakOnce');
  const { counters, stderr } = await expectSame(['status'], 'access/access.log', [...RUNNERS.yarn, ...flags], {
    toFolder: true,
  });
  expect(readdirSync(killed).sort()).toEqual(['map-1', 'reduce-0']);
  await eventually(async () => expect(await hadoopCounters(idIn(stderr))).toMatchObject(counters));
});

test('Spark on YARN gives the same, though tasks are killed, in a container with room for a Node on each core', async () => {
  const { killed, flags } = dyingNode();
  const settings = [
    'spark.master=yarn',
    'spark.driver.host=127.0.0.1',
    'spark.ui.enabled=false',
    'spark.executor.instances=1',
    'spark.executor.memory=512m',
    `spark.yarn.jars=local:${process.env.SPARK_HOME}/jars/*`,
  ];
  const onYarn = ['--on', 'spark', ...settings.flatMap((text) => ['-D', text]), ...flags];
  const env = { SPARK_CONF_DIR: scratch({ 'spark-defaults.conf': 'spark.executor.cores 2\n' }) };
  const { stderr } = await expectSame(['top', 'country'], 'access/access.log', onYarn, { env });
  // The heap, Java's overhead and two Nodes, of 512 MiB each.
  expect(readFileSync(join(process.env.HADOOP_HOME, 'logs/ResourceManager.log'), 'utf8')).toMatch(
    new RegExp(`Assigned container container_${idIn(stderr)}\\S+ of capacity <memory:2048,`),
  );
  expect(readdirSync(killed).sort()).toEqual(['map-1', 'reduce-0']);
  expect((await application(idIn(stderr))).applicationType).toBe('SPARK');
});

test('Ctrl-C kills the application and removes what it wrote', async () => {
  const running = logfold(['run', fixture('endless-job.ts'), `hdfs://${LOGS}/shop.txt`, ...RUNNERS.yarn]);
  let stderr = '';
  running.child.stderr.on('data', (text) => {
    stderr += text;
  });
  const id = await eventually(() => idIn(stderr));
  running.child.kill('SIGINT');
  expect((await running).signal).toBe('SIGINT');
  await eventually(async () => expect((await application(id)).finalStatus).toBe('KILLED'));
  expect((await namesOnHdfs(`/user/${userInfo().username}`)).join()).not.toContain('.logfold');
});

test("Hadoop's classes read logfold's Writables", async () => {
  const type = record({ name: text, count: int, total: bigLong, share: double, list: array(long) });
  const name = '日志😀'.repeat(30);
  const file = fileWith(serialize(type, { name, count: -7, total: -(2n ** 63n), share: 0.25, list: [1, -2] }));
  const jar = hadoopJar(scratch(), [fixture('ReadWritables.java')]);
  const { stdout } = await succeeding(start('hadoop', ['jar', jar, 'ReadWritables', file]));
  expect(Buffer.from(stdout, 'latin1').toString()).toBe(`${name}\n-7\n-9223372036854775808\n0.25\n1,-2\n0\n`);
});
