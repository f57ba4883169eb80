// The bundle of a task on a cluster, which task-start.ts loads.

import { readFileSync } from 'node:fs';
import { readDataFrom } from '../../functions/places/names.ts';
import { failureOf } from '../../schedule/failure.ts';
import { send } from './channel.ts';
import { SHIPPED } from './job.ts';
import { ClusterTask, fail } from './task.ts';
import { decode } from './wire.ts';

// By its first frame, the Java side knows that Node could start.
send('progress');
// Standard output is the channel, so whatever a user's job prints there goes to the task's log.
Object.defineProperty(process, 'stdout', { get: () => process.stderr });
readDataFrom('.');
const [side, index] = process.argv.slice(2);
const task = new ClusterTask(decode(readFileSync(SHIPPED.job)), Number(index));
(side === 'map' ? task.map() : task.reduce()).then(
  () => process.exit(0),
  (error) => fail(failureOf(error)),
);
