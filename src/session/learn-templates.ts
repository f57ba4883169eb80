// A run that uses templates reads its input once before, with no filter, to learn them. That is an ordinary query, so it
// runs wherever the run does, within the same memory, and gives the same rows for any order of lines.

import { messageOrLine } from '../formats/columns/message-or-line.ts';
import { columnsOf } from '../formats/format.ts';
import { masked } from '../functions/templates/functions.ts';
import { learnTemplates } from '../functions/templates/templates.ts';
import { cellReader } from '../kernel/cells.ts';
import { Kernel } from '../kernel/kernel.ts';
import { printColumns } from '../kernel/packed-columns.ts';
import type { Result } from '../output/result.ts';
import type { Templates } from '../plan/settings.ts';
import type { Counters } from '../source/counters.ts';
import { type Source, withLayouts } from '../source/open-source.ts';
import { SpooledPipe } from '../source/spooled-pipe.ts';
import { type Program, type Request, sqlProgram, type Watcher } from './request.ts';

/** Templates are learned from the commonest masked texts. These limits are fixed, so that --memory changes no result. */
const MOST_TEXTS = 10_000;
const MOST_CHARACTERS = 500_000;
/** Where nearly all are as rare as each other, the fingerprint takes an even sample of them. */
const COMMONEST = `SELECT text FROM log GROUP BY 1 ORDER BY count(*) DESC, fingerprint(text) LIMIT ${MOST_TEXTS}`;

type Prepare = (program: Program, source: Source, request: Request) => Promise<Result<Counters>>;

/** What the run itself goes on with. */
interface Learned {
  readonly templates: Templates;
  readonly pipes: Source['pipes'];
  readonly watcher: Watcher;
}

/** A session keeps its source while the files stay as they are. */
const ofSources = new WeakMap<Source, Promise<Templates>>();

/** Each of the two readings is half of the progress. */
function inHalf(half: 0 | 1, watcher: Watcher): Watcher {
  const { onProgress } = watcher;
  if (!onProgress) return watcher;
  return {
    ...watcher,
    onProgress: ({ bytes, totalBytes }) =>
      onProgress(
        totalBytes === undefined ? { bytes } : { bytes: Math.floor((half * totalBytes + bytes) / 2), totalBytes },
      ),
  };
}

async function learn(source: Source, request: Request, prepare: Prepare): Promise<Templates> {
  const ofTexts = withLayouts(source, ({ layout }) => ({
    ...layout,
    columns: columnsOf({ text: masked(messageOrLine(layout)) }),
    extras: new Map(),
    isDoubtful: false,
  }));
  // Skipped lines are for the run itself to judge and to tell of.
  const query = await prepare(sqlProgram(COMMONEST), ofTexts, {
    ...request,
    clauses: {},
    bound: { share: 1 },
    rejects: undefined,
    parts: undefined,
    remoteFolder: undefined,
    following: undefined,
    watcher: { ...inHalf(0, request.watcher), onNotice() {} },
  });
  using kernel = new Kernel();
  const texts: string[] = [];
  let characters = 0;
  await query.run('columns', (block) => {
    for (const cells of printColumns(kernel, query.columns, block)) {
      const read = cellReader(kernel, 'text', cells, block.rows);
      for (let row = 0; row < block.rows && characters < MOST_CHARACTERS; row++) {
        const text = String(read(row) ?? '');
        texts.push(text);
        characters += text.length;
      }
    }
  });
  return learnTemplates(texts);
}

/** Gives nothing if the query that was learning them has failed or been stopped. */
async function ofOtherQuery(learning: Promise<Templates>, { signal }: Watcher): Promise<Templates | undefined> {
  const { promise: stopped, reject } = Promise.withResolvers<never>();
  const stop = () => reject(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', stop);
  return await Promise.race([learning.catch(() => undefined), stopped]).finally(() =>
    signal?.removeEventListener('abort', stop),
  );
}

/** The pipes' spools last until `holds` is disposed of. */
export async function learnFirst(
  source: Source,
  request: Request,
  prepare: Prepare,
  holds: DisposableStack,
): Promise<Learned> {
  const { watcher, following } = request;
  for (let other = ofSources.get(source); other; other = ofSources.get(source)) {
    const templates = await ofOtherQuery(other, watcher);
    if (templates) return { templates, pipes: source.pipes, watcher };
  }
  const spooled = [...source.pipes].map(([path, pipe]) => [path, holds.use(new SpooledPipe(pipe))] as const);
  const pipes = new Map(spooled.map(([path, pipe]) => [path, pipe.first(following !== undefined)]));
  const learning = learn({ ...source, pipes }, request, prepare);
  ofSources.set(source, learning);
  learning.catch(() => ofSources.delete(source));
  return {
    templates: await learning,
    pipes: new Map(spooled.map(([path, pipe]) => [path, pipe.again()])),
    watcher: inHalf(1, watcher),
  };
}
