// Partial results. Runs that were spilled, or cut into pieces as for a cluster's shuffle, merge to the same rows as
// runs that stayed in memory. With damaged bytes they give those rows too, or an error that says so.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveRequest, resolveSource } from '../../src/api/resolve-options.ts';
import { bindLayout } from '../../src/formats/schema.ts';
import { cutStages } from '../../src/schedule/cut-stages.ts';
import { Executor } from '../../src/schedule/executor.ts';
import { keyRanges } from '../../src/shuffle/key-ranges.ts';
import { joinRuns, piecesOf, SpillFile } from '../../src/shuffle/runs.ts';
import { listInputs } from '../../src/source/listing/list-inputs.ts';
import { openSource } from '../../src/source/open-source.ts';
import { splitsOf } from '../../src/source/splits.ts';
import { emptyTally } from '../../src/source/tally.ts';
import { planQuery } from '../../src/sql/plan-query.ts';
import { mutate } from './mutate.ts';
import { isRefusal, unlessRefused } from './refusals.ts';
import { LOGS, writeLog } from './sql.ts';

const QUERIES = [
  'SELECT name, count(*), sum(size), min(kind), max(name) FROM log GROUP BY name',
  'SELECT total, size, count(DISTINCT name), median(price), quantile_disc(name, 0.3) FROM log GROUP BY total, size',
  'SELECT count(DISTINCT name), count(DISTINCT total), max(name) FROM log',
  'SELECT kind, count(DISTINCT length(name)), quantile_disc(length(line), 0.7), count(DISTINCT size) FROM log GROUP BY 1',
  'SELECT DISTINCT price, name FROM log',
  'SELECT name, price, line FROM log ORDER BY size DESC, name',
  'SELECT line FROM log ORDER BY name DESC LIMIT 50 OFFSET 5',
  'SELECT n, count(*), min(name) FROM (SELECT name, count(*) AS n FROM log GROUP BY name) GROUP BY n ORDER BY 2',
];
const BINARY_TOKENS = ['\0', '\x01', '\x80', '\xff', '\0\0\0\0', '\xff\xff\xff\x7f', '\xf8\xff\xff\xff', '\x08\0\0\0'];

async function workOf(sql, input) {
  const request = resolveRequest({ input });
  const options = { ...resolveSource({ input, format: 'json' }, request), hasBound: false };
  const source = await openSource(await listInputs([input], [], 0), options, request.watcher);
  const { layouts, schema, settings } = source;
  const plan = cutStages(planQuery(sql, schema, { settings }));
  const scan = { readings: [bindLayout(layouts[0], plan.scan, false)], encoding: 'utf-8' };
  return { work: { plan, settings, scan, encoding: 'tsv' }, split: splitsOf(source.files, layouts, () => 1 << 30)[0] };
}

/** Takes a query through its phases. `carry` moves each part of a run to where it is merged. */
async function answer({ work, split }, { rangeBytes, threadBytes, chunkBytes }, carry = (part) => part) {
  const executor = new Executor({ ...work, threadBytes, scan: { ...work.scan, chunkBytes } });
  const blocks = [];
  const context = { send: ({ data }) => blocks.push(data), progress() {}, proceed: () => true, suffice() {} };
  const runPhase = async (phase) => {
    const run = await executor.begin(phase);
    for (const index of phase.tasks.keys()) await run.runTask({ ...context, index }, emptyTally());
    return run.finish(true);
  };
  try {
    let runs = await runPhase({ kind: 'scan', stage: 0, tasks: [split] });
    for (const [stage, { source }] of work.plan.stages.entries().drop(1)) {
      const ranges = keyRanges(source, runs.get(stage) ?? [], rangeBytes);
      const tasks = ranges.map((range) => ({ ...range, parts: range.parts.map(carry) }));
      runs = joinRuns([runs, await runPhase({ kind: 'merge', tasks, stage })]);
    }
    return Buffer.concat(blocks).toString('latin1');
  } finally {
    executor.close();
  }
}

export async function fuzzRuns(random, folder) {
  const log = LOGS.at(-1);
  const rows = random.several(1, random.pick([20, 300, 3000]), () => {
    const row = random.pick(log.rows);
    return random.chance(0.5)
      ? row
      : {
          ...row,
          name: mutate(random, `${row.name}`).slice(0, random.pick([9, 40, 40, 300])),
          total: random.below(999),
        };
  });
  if (random.chance(0.2)) rows.push({ ...rows[0], name: 'long'.repeat(random.below(40_000)) });
  const sql = random.pick(QUERIES);
  writeFileSync(join(folder, 'query.sql'), sql);
  const job = await workOf(
    sql,
    writeLog(folder, log, [{ name: 'a', kind: 'a', size: 1, total: 1, price: 0.5 }, ...rows]),
  );
  // A mutated name may be a number, and a quantile refuses a mix of numbers and other text.
  const expected = await unlessRefused(answer(job, { threadBytes: 1 << 30, chunkBytes: 1 << 20, rangeBytes: 1 << 30 }));
  if (expected === undefined) {
    assert.match(sql, /quantile_disc\(name/);
    return 'refused';
  }

  const sizes = {
    threadBytes: random.pick([1, 20_000, 200_000, 1 << 30]),
    chunkBytes: random.between(2000, 60_000),
    rangeBytes: 20_000,
  };
  assert.equal(await answer(job, sizes), expected);

  const file = new SpillFile();
  let isDamaged = false;
  const share = random.pick([0, 0.1, 1]);
  const carry = (part) => {
    const sent = Buffer.concat([...piecesOf(part)]).toString('latin1');
    const received = random.chance(share) ? mutate(random, sent, BINARY_TOKENS) : sent;
    isDamaged ||= received !== sent;
    const start = file.length;
    file.append(Buffer.from(received, 'latin1'));
    return { place: file.open(), start, end: start + sent.length };
  };
  try {
    assert.equal(await answer(job, sizes, carry), expected);
    return 'merged';
  } catch (error) {
    if (!(isDamaged && isRefusal(error) && /is damaged/.test(error.message))) throw error;
    return 'refused';
  } finally {
    file.close();
  }
}
