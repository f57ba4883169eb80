// Starts HDFS and YARN on this machine, runs a command beside them (by default a shell), and stops everything.

import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { Daemons, javaHome, writeCommands } from './daemons.ts';
import { hadoopJars, sparkHome } from './fetch.ts';
import { writeSite } from './site.ts';

const ONLY_LOOPBACK = ['sh', '-c', 'ip link set lo up && hostname localhost && exec "$@"', 'sh'];

let running: ChildProcess | undefined;

async function run([program, ...args]: string[]): Promise<number> {
  running = spawn(program as string, args, { stdio: 'inherit' });
  return (await once(running, 'exit'))[0] ?? 1;
}

/** The words that run a command in a network of its own, where the system allows one. */
function isolation(): string[] | undefined {
  const options = [...(process.getuid?.() === 0 ? [] : ['--map-root-user']), '--net', '--uts', ...ONLY_LOOPBACK];
  return spawnSync('unshare', [...options, 'true']).status === 0 ? ['unshare', ...options] : undefined;
}

async function withCluster(command: string[], jars: string, spark: string): Promise<number> {
  await using atEnd = new AsyncDisposableStack();
  const home = mkdtempSync(join(tmpdir(), 'logfold-cluster-'));
  atEnd.defer(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const site = await writeSite(home, jars);
  writeCommands(home, site);
  symlinkSync(resolve(import.meta.dirname, '../../dist/cli.cjs'), join(home, 'bin/logfold'));
  Object.assign(process.env, {
    JAVA_HOME: javaHome(),
    HADOOP_HOME: home,
    HADOOP_CONF_DIR: site.folder,
    SPARK_HOME: spark,
    SPARK_LOCAL_IP: '127.0.0.1',
    PATH: [join(home, 'bin'), join(spark, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
  });
  const daemons = atEnd.use(new Daemons(home, site));
  console.error(`Starting HDFS and YARN in ${home}`);
  await daemons.start();
  console.error(`HDFS is at http://${site.nameNode} and YARN at http://${site.resourceManager}.`);
  if (command.length === 0) console.error('This shell has hdfs, mapred, yarn and logfold. Leave it to stop them.');
  return isStopped ? 1 : await run(command.length > 0 ? command : [process.env.SHELL ?? 'sh']);
}

const [jars, spark] = [hadoopJars(), sparkHome()];
let isStopped = false;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    isStopped = true;
    // The terminal sends Ctrl-C to the command as well.
    if (signal !== 'SIGINT') running?.kill(signal);
  });
}

const prefix = process.env.LOGFOLD_CLUSTER_ISOLATED ? [] : isolation();
if (prefix?.length) {
  process.env.LOGFOLD_CLUSTER_ISOLATED = '1';
  process.exitCode = await run([...prefix, process.execPath, ...process.execArgv, ...process.argv.slice(1)]);
} else {
  if (!prefix) {
    console.error(
      'No network namespace can be made here (that takes Linux, unshare and ip). ' +
        "YARN's shuffle port and the ports of running jobs will listen on every interface.",
    );
  }
  process.exitCode = await withCluster(process.argv.slice(2), jars, spark);
}
