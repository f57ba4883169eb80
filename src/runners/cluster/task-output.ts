// What one attempt leaves in its job's folder.

import { randomUUID } from 'node:crypto';
import type { Block } from '../../exec/task.ts';
import { PartSpool } from '../../shuffle/part-spool.ts';
import { piecesOf, type Run } from '../../shuffle/runs.ts';
import { send } from './channel.ts';
import { dataFile, partFile, type StoredBlock, type TaskReport } from './job.ts';
import { encode } from './wire.ts';

export class TaskOutput {
  private readonly attempt = randomUUID();
  private readonly keepsParts: boolean;
  private readonly spool = new PartSpool();
  private length = 0;
  rows = 0;

  constructor(keepsParts: boolean) {
    this.keepsParts = keepsParts;
  }

  storeBlock(block: Block): StoredBlock {
    const start = this.length;
    if (block.kind === 'rows') this.rows += block.rows;
    if (block.kind === 'rows' && this.keepsParts) this.spool.add(block.part, block.data);
    else this.append(block.data);
    return { block: { ...block, data: new Uint8Array(0) }, start, end: this.length };
  }

  storeRun(run: Run): Run {
    const start = this.length;
    for (const piece of piecesOf(run)) this.append(piece);
    const sparseIndex = run.sparseIndex.map(({ key, offset }) => ({ key, offset: offset - run.start + start }));
    return { place: 0, start, end: this.length, sparseIndex };
  }

  commit(phases: TaskReport['phases']): void {
    const { attempt, spool } = this;
    for (const part of spool.parts) {
      for (const bytes of spool.bytesOf(part)) send('write', { name: partFile(attempt, part), bytes });
    }
    send('write', { name: attempt, bytes: encode({ attempt, phases, parts: spool.parts } satisfies TaskReport) });
    send('commit');
  }

  private append(bytes: Uint8Array): void {
    send('write', { name: dataFile(this.attempt), bytes });
    this.length += bytes.length;
  }
}
