import { UsageError } from '../base/errors.ts';
import { isOnCluster, RUNNERS } from '../runners/cluster/options.ts';
import { checkCount } from '../session/budget.ts';
import type { QueryOptions } from './options.ts';

const FLAGS = { define: '-D', queue: '--queue', node: '--node', shipNode: '--ship-node', mergeTasks: '--merge-tasks' };

/** A container takes seconds to start, in which a task reads about this much. */
const SPLIT_BYTES = 1 << 30;
const TASK_MEMORY = 512 << 20;

/** On a cluster, the memory is that of each task, which has one thread. */
export function withClusterDefaults<Options extends QueryOptions>(options: Options): Options {
  if (!isOnCluster(options)) {
    const stray = Object.entries(FLAGS).find(([name]) => options[name as keyof typeof FLAGS] !== undefined);
    if (stray) throw new UsageError(`${stray[1]} is for a cluster. Add --on hadoop or --on spark.`);
    return options;
  }
  if (!RUNNERS.some((name) => name === options.on)) throw new UsageError(`--on must be one of ${RUNNERS.join(', ')}.`);
  const setting = options.define?.find((text) => !/^[^=]+=/.test(text));
  if (setting !== undefined) throw new UsageError(`-D takes NAME=VALUE, and '${setting}' is not that.`);
  checkCount('--merge-tasks', options.mergeTasks);
  return {
    ...options,
    threads: 1,
    memory: options.memory ?? TASK_MEMORY,
    splitBytes: options.splitBytes ?? SPLIT_BYTES,
  };
}
