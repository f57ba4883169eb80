// Whether the threads of a phase share its compressed files and pipes, and on what terms.

import { PACKED_WEIGHT, type Phase, type Work } from '../../schedule/work.ts';
import { needsWholeFiles } from '../../source/text/scan-setup.ts';
import { arrivesAsText } from './scan-load.ts';
import { type StreamMemory, streamMemory } from './shared-stream.ts';

export interface StreamTerms {
  /** One for each thread. */
  readonly memories: readonly StreamMemory[];
  readonly streamCount: number;
  /** The work of the compressed files that are sure to be worth sharing, as bytes of plain text. */
  readonly packedWork: number;
  readonly chunkBytes: number;
  readonly readsOnce: boolean;
  /**
   * Whether a thread must not go back in the input. Its output would wait behind what it has of later tasks, and a LIMIT
   * would count their rows as earlier ones.
   */
  readonly onlyForward: boolean;
  /** Whether one thread scans at a time. A combiner sees one segment's pairs, and short ones cost more than they gain. */
  readonly oneAtATime: boolean;
}

export const NO_SHARED_STREAMS: StreamTerms = {
  memories: [],
  streamCount: 0,
  packedWork: 0,
  chunkBytes: 0,
  readsOnce: false,
  onlyForward: false,
  oneAtATime: false,
};

export function streamTermsFor({ plan, scan }: Work, phase: Phase, threads: number, readsOnce: boolean): StreamTerms {
  const streams = phase.kind === 'scan' && threads > 1 ? phase.tasks.filter(({ input }) => !input.isPlain) : [];
  if (streams.length === 0 || needsWholeFiles(plan, scan)) return NO_SHARED_STREAMS;
  const pipelines = plan.stages[0]?.pipelines ?? [];
  const sinks = pipelines.map(({ sink }) => sink);
  const takesFirstRows = sinks.some((sink) => {
    const breaker = sink.kind === 'stage' ? plan.stages[sink.index]?.source : undefined;
    return breaker?.kind === 'sort' && breaker.keys.length === 0;
  });
  // Each thread counts its own rows, so together they would read past a LIMIT: into damage, or to wait for a silent pipe.
  if (takesFirstRows && scan.mayStopEarly) return NO_SHARED_STREAMS;
  return {
    memories: Array.from({ length: threads }, () => streamMemory(scan.chunkBytes)),
    streamCount: streams.length,
    packedWork: streams.reduce(
      (sum, { input }) => sum + (arrivesAsText(input) ? 0 : input.file.size * PACKED_WEIGHT),
      0,
    ),
    chunkBytes: scan.chunkBytes,
    readsOnce,
    onlyForward: takesFirstRows || scan.keepsRejects || sinks.some(({ kind }) => kind === 'output'),
    oneAtATime: pipelines.some(({ mapper }) => mapper?.combines),
  };
}
