// The entry of a task on a cluster: `node logfold-start.cjs map|reduce INDEX`, in the folder of the shipped files.
// It is built for any Node, since an old one could not parse the task's own bundle to reach a check in it.

import { nodeVersionFault } from '../../base/node-version.ts';
import { SHIPPED } from './job.ts';

const fault = nodeVersionFault();
if (fault) {
  console.error(fault);
  process.exit(1);
}
// YARN links each shipped file from a folder of its own, so this file's folder does not have the others.
require(`${process.cwd()}/${SHIPPED.task}`);
