// What differs between Hadoop and Spark: the user's command, its class path, and the words that submit a job.

import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { RunError } from '../../base/errors.ts';
import type { ClusterOptions } from './options.ts';

interface Submission extends Pick<ClusterOptions, 'define' | 'queue'> {
  readonly jar: string;
  readonly files: readonly string[];
  /** What the Java side needs to know, by the names of Hadoop settings. */
  readonly settings: Readonly<Record<string, string>>;
  readonly folderUri: string;
  readonly reducers: number;
  /** What Node may use in each task. */
  readonly megabytes: number;
}

export interface Engine {
  readonly title: string;
  readonly command: string;
  /** The environment variable that names the folder above the command's. */
  readonly home: string;
  /** Its own Java source. */
  readonly source: string;
  classPath(command: string): Promise<string>;
  argumentsFor(submission: Submission): string[];
  /** Where the end of the command is not the end of the job: how its log names the job, and the words that kill it. */
  readonly job?: { readonly id: RegExp; readonly kill: readonly string[] };
}

/** For the Java process beside Node. */
const JAVA_MEGABYTES = 512;
const JAVA_HEAP_MEGABYTES = 400;
/** Hadoop's sort buffer only ever holds partial results. */
const SORT_MEGABYTES = 32;

const uri = (path: string) => pathToFileURL(path).href;

function flagged(flag: string, settings: Record<string, unknown>, define: readonly string[] = []): string[] {
  const own = Object.entries(settings).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  return [...own, ...define].flatMap((setting) => [flag, setting]);
}

const hadoop: Engine = {
  title: 'Hadoop',
  command: 'mapred',
  home: 'HADOOP_HOME',
  source: 'HadoopSteps.java',
  classPath: async (command) => (await promisify(execFile)(command, ['classpath'])).stdout.trim(),
  argumentsFor({ jar, files, settings, folderUri, reducers, megabytes, queue, define }) {
    const container = megabytes + JAVA_MEGABYTES;
    const own = {
      ...settings,
      'mapreduce.job.name': 'logfold',
      'mapreduce.job.queuename': queue,
      'mapreduce.job.reduces': reducers,
      'mapreduce.map.memory.mb': container,
      'mapreduce.reduce.memory.mb': container,
      'mapreduce.job.heap.memory-mb.ratio': JAVA_HEAP_MEGABYTES / container,
      'mapreduce.task.io.sort.mb': SORT_MEGABYTES,
      'mapreduce.map.output.key.class': 'org.apache.hadoop.io.Text',
      'mapreduce.map.output.value.class': 'org.apache.hadoop.io.BytesWritable',
      // Tasks commit their own files.
      'mapred.output.committer.class': 'logfold.HadoopSteps$NoCommit',
    };
    return [
      ...['streaming', ...flagged('-D', own, define), '-libjars', uri(jar), '-files', files.map(uri).join(',')],
      ...['-input', folderUri, '-inputformat', 'logfold.TaskList', '-numReduceTasks', String(reducers)],
      ...['-mapper', '-partitioner', '-reducer'].flatMap((step) => [step, 'logfold.HadoopSteps']),
      ...['-output', folderUri, '-outputformat', 'org.apache.hadoop.mapred.lib.NullOutputFormat'],
    ];
  },
  job: { id: /\bjob_\d+_\d+/, kill: ['job', '-kill'] },
};

const spark: Engine = {
  title: 'Spark',
  command: 'spark-submit',
  home: 'SPARK_HOME',
  source: 'SparkSteps.java',
  async classPath(command) {
    const { SPARK_HOME, SPARK_DIST_CLASSPATH = [] } = process.env;
    const jars = join(SPARK_HOME || join(realpathSync(command), '../..'), 'jars');
    if (!existsSync(jars)) throw new Error(`there is no ${jars}. Set SPARK_HOME.`);
    return [join(jars, '*'), SPARK_DIST_CLASSPATH].flat().join(delimiter);
  },
  argumentsFor({ jar, files, settings, reducers, megabytes, queue, define }) {
    const own = {
      ...Object.fromEntries(Object.entries(settings).map(([name, value]) => [`spark.hadoop.${name}`, value])),
      'spark.app.name': 'logfold',
      'spark.yarn.queue': queue,
      // Only the driver sees all of Spark's settings, so it works out the executors' memory.
      'spark.logfold.nodeMegabytes': megabytes,
      'spark.logfold.javaMegabytes': JAVA_MEGABYTES,
    };
    // The driver stays here, where the list of tasks is, and stops the application when it is ended.
    const driver = ['--deploy-mode', 'client', '--class', 'logfold.SparkSteps', jar];
    return [...flagged('--conf', own, define), ...driver, String(reducers), ...files.map(uri)];
  },
};

export const ENGINES = { hadoop, spark };

export function commandOf({ title, command, home }: Engine): string {
  const { [home]: folder, PATH = '' } = process.env;
  const found = [...(folder ? [join(folder, 'bin')] : []), ...PATH.split(delimiter).filter(Boolean)]
    .map((place) => resolve(place, command))
    .find((path) => existsSync(path));
  if (!found) throw new RunError(`${title}'s ${command} command is not on PATH. Add it, or set ${home}.`);
  return found;
}
