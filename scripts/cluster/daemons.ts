// Starts and stops the daemons of a one-node Hadoop.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { QUICK_JAVA, type Site } from './site.ts';

const START_MS = 300_000;
const STOP_MS = 20_000;
const POLL_MS = 200;
const JAVA_OPTIONS = [
  ...QUICK_JAVA.split(' '),
  '-Xmx512m',
  '-Djava.net.preferIPv4Stack=true',
  '--add-opens=java.base/java.lang=ALL-UNNAMED',
  // Hadoop uses both, and Java 25 would warn of them at each start.
  '--enable-native-access=ALL-UNNAMED',
  '--sun-misc-unsafe-memory-access=allow',
];

/** Maven has Hadoop's jars but not its shell scripts, so these stand in for the commands that logfold and users need. */
const COMMANDS = {
  hadoop: { fs: 'fs.FsShell', jar: 'util.RunJar' },
  hdfs: { dfs: 'fs.FsShell' },
  mapred: { streaming: 'streaming.HadoopStreaming', job: 'mapred.JobClient' },
  yarn: { application: 'yarn.client.cli.ApplicationCLI' },
};

export function writeCommands(home: string, { classPath }: Site): void {
  mkdirSync(join(home, 'bin'));
  for (const [name, classes] of Object.entries(COMMANDS)) {
    const cases = Object.entries(classes).map(([word, main]) => `  ${word}) main=org.apache.hadoop.${main} ;;`);
    const lines = [
      '#!/bin/sh',
      'case "$1" in',
      ...cases,
      `  classpath) echo '${classPath}'; exit ;;`,
      `  *) echo 'usage: ${name} ${Object.keys(classes).join('|')}|classpath' >&2; exit 2 ;;`,
      'esac',
      'shift',
      `exec java ${JAVA_OPTIONS.join(' ')} -cp '${classPath}' "$main" "$@"`,
    ];
    writeFileSync(join(home, 'bin', name), `${lines.join('\n')}\n`, { mode: 0o755 });
  }
}

export function javaHome(): string {
  const java = execFileSync('sh', ['-c', 'command -v java'], { encoding: 'utf8' }).trim();
  return process.env.JAVA_HOME || join(realpathSync(java), '../..');
}

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;

export class Daemons {
  private readonly site: Site;
  private readonly logs: string;
  private readonly started: { readonly log: string; readonly child: ChildProcess }[] = [];

  constructor(home: string, site: Site) {
    this.site = site;
    this.logs = join(home, 'logs');
    mkdirSync(this.logs, { recursive: true });
  }

  async start(): Promise<void> {
    const { nameNode, resourceManager, history } = this.site;
    this.launch('yarn.server.resourcemanager.ResourceManager');
    execFileSync('java', this.commandFor('hdfs.server.namenode.NameNode', '-format'), { stdio: 'pipe' });
    this.launch('hdfs.server.namenode.NameNode');
    this.launch('hdfs.server.datanode.DataNode');
    this.launch('yarn.server.nodemanager.NodeManager');
    const user = userInfo().username;
    await this.until(`${nameNode}/webhdfs/v1/user/${user}?op=MKDIRS&user.name=${user}`, /true/, { method: 'PUT' });
    this.launch('mapreduce.v2.hs.JobHistoryServer');
    await this.until(`${nameNode}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState`, /NumLiveDataNodes\W+1/);
    await this.until(`${resourceManager}/ws/v1/cluster/metrics`, /activeNodes\W+1/);
    await this.until(`${history}/ws/v1/history/info`, /startedOn/);
  }

  /** One by one, latest first: the node manager ends its containers while the others can still hear of it. */
  async [Symbol.asyncDispose](): Promise<void> {
    for (const { child } of this.started.splice(0).reverse()) {
      if (!isRunning(child)) continue;
      const timer = setTimeout(() => child.kill('SIGKILL'), STOP_MS);
      child.kill();
      await once(child, 'exit');
      clearTimeout(timer);
    }
  }

  private commandFor(main: string, ...args: string[]): string[] {
    return [...JAVA_OPTIONS, '-cp', this.site.classPath, `org.apache.hadoop.${main}`, ...args];
  }

  private launch(main: string): void {
    const log = join(this.logs, `${main.split('.').pop()}.log`);
    const output = openSync(log, 'a');
    // Detached, so that a Ctrl-C that is meant for a job does not end the cluster.
    const child = spawn('java', this.commandFor(main), { stdio: ['ignore', output, output], detached: true });
    this.started.push({ log, child });
  }

  private async until(url: string, expected: RegExp, request?: RequestInit): Promise<void> {
    for (const deadline = Date.now() + START_MS; Date.now() < deadline; await pause(POLL_MS)) {
      const dead = this.started.find(({ child }) => !isRunning(child));
      if (dead) throw new Error(`a daemon stopped. ${dead.log} ends:\n${readFileSync(dead.log, 'utf8').slice(-4000)}`);
      const isReady = await fetch(`http://${url}`, { ...request, signal: AbortSignal.timeout(STOP_MS) })
        .then(async (response) => expected.test(await response.text()) && response.ok)
        .catch(() => false);
      if (isReady) return;
    }
    throw new Error(`${url} was not ready in ${START_MS / 1000} s`);
  }
}
