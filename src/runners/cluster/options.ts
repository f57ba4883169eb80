export const RUNNERS = ['local', 'hadoop', 'spark'] as const;

/** Where a run's tasks go, and what a cluster is told. */
export interface ClusterOptions {
  /** The default is `local`: the threads of this process. */
  readonly on?: (typeof RUNNERS)[number];
  /** Hadoop or Spark settings, each as `name=value`. */
  readonly define?: readonly string[];
  /** The YARN queue. */
  readonly queue?: string;
  /** The path of Node.js on the cluster's nodes. The default is the `node` on their PATH. */
  readonly node?: string;
  /** Whether to send along this process's own Node.js, or the one that `node` names on this machine. */
  readonly shipNode?: boolean;
  /** How many tasks share the merge. The default is one for every 8 GiB of input, and at least one for each part. */
  readonly mergeTasks?: number;
}
