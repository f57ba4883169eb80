// The command's side of --follow: Ctrl-C, and the result that is redrawn.

import type { QueryOptions } from '../api/options.ts';
import type { WriteJobFolderOptions, WriteResultOptions } from '../api/write-result.ts';
import { UsageError } from '../base/errors.ts';
import { cleanUpOnSignals, SIGNALS } from '../output/clean-up.ts';
import type { Result } from '../output/result.ts';
import { Table } from '../output/table/table.ts';
import { terminalWidth } from '../output/terminal.ts';
import { figureText } from '../report/words.ts';
import type { Following } from '../runners/follow/follow-runner.ts';
import { waitForLine } from '../runners/follow/live-inputs.ts';
import type { Counters } from '../source/counters.ts';
import { isLocal } from '../storage/schemes.ts';
import { tell } from './messages.ts';
import { createScreen, screenSize } from './screen.ts';

/** Gives the text of a result. Log text in it must already be safe for a terminal. */
export type Draw = (result: Result<Counters>, width: number, height: number) => Promise<string>;

/** Stops at the rows that could fill the screen. */
const drawTable: Draw = async (result, width, height) => {
  const enough = new Error('the screen is full');
  const pieces: Buffer[] = [];
  const table = new Table(result, { width, notice() {}, write: (bytes) => pieces.push(Buffer.from(bytes)) });
  let room = height;
  try {
    await result.run('columns', (block) => {
      table.add(block, Math.min(block.rows, room));
      room -= block.rows;
      if (room <= 0) throw enough;
    });
  } catch (error) {
    if (error !== enough) throw error;
  }
  table.finish();
  return Buffer.concat(pieces).toString();
};

/** The first signal ends the run with its result. A second one ends it at once. */
function stopOnSignals(): AbortSignal {
  const stop = new AbortController();
  cleanUpOnSignals(false);
  for (const signal of SIGNALS) process.on(signal, () => (stop.signal.aborted ? process.exit(130) : stop.abort()));
  return stop.signal;
}

/** Waits for a first line, and gives the options of a run that follows. */
export async function following<Options extends QueryOptions & Partial<WriteResultOptions & WriteJobFolderOptions>>(
  options: Options,
  draw = drawTable,
): Promise<Options & { following: Following }> {
  const { output, outDir, to = 'table' } = options;
  const inputs = [options.input].flat();
  if (outDir !== undefined) throw new UsageError('--follow writes one result, so it takes -o FILE and no --out-dir.');
  if ((options.on ?? 'local') !== 'local' || !inputs.every(isLocal))
    throw new UsageError('--follow reads local files on this machine, so it takes no cluster and no HDFS.');
  const until = stopOnSignals();
  const redraws =
    output === undefined && to === 'table' && terminalWidth(1) !== undefined && process.env.TERM !== 'dumb';
  const screen = createScreen();
  let hasBegun = false;

  async function onUpdate(result: Result<Counters>, { input_lines, skipped_lines }: Counters): Promise<void> {
    if (!redraws && !hasBegun) tell('following. The result is written at Ctrl-C.');
    hasBegun = true;
    if (!redraws) return;
    const lines = (await draw(result, ...screenSize())).trimEnd().split('\n');
    const status = `Following: ${figureText('lines', input_lines)} lines, ${figureText('lines', skipped_lines)} skipped. Ctrl-C ends.`;
    screen.show(lines, status);
  }

  await waitForLine({ inputs, exclude: options.exclude ?? [] }, until);
  return { ...options, onProgress: undefined, following: { until, onUpdate, onEnd: screen.close } };
}
