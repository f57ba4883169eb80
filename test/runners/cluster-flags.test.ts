import { expect, test } from 'vitest';
import { logfold, scratch } from '../support/helpers.ts';

const LOG = 'examples/logs/access.log';

test.each([
  [[LOG, '--queue', 'reports'], 2, '--queue is for a cluster'],
  [[LOG, '--on', 'spark', '-D', 'spark.master'], 2, '-D takes NAME=VALUE'],
  [['-', '--on', 'hadoop'], 2, 'a cluster cannot read a pipe'],
  [[LOG, '--on', 'hadoop', '--follow'], 2, '--follow reads local files'],
  [[LOG, '-o', 'hdfs:///out.csv'], 2, 'Only --out-dir can be on HDFS'],
  [[LOG, '--on', 'hadoop'], 1, 'set HADOOP_HOME'],
  [[LOG, '--on', 'spark'], 1, 'set SPARK_HOME'],
  [['hdfs:///logs'], 1, 'Set HADOOP_CONF_DIR'],
])('with no cluster at hand, %j is explained', (args, code, remedy) => {
  const env = { PATH: scratch(), HADOOP_CONF_DIR: scratch() };
  const { status, stderr } = logfold(['status', ...args], { env, input: '' });
  expect([status, stderr]).toEqual([code, expect.stringContaining(remedy)]);
});
