import { availableParallelism, cpus } from 'node:os';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import type { Case } from './case.ts';
import { BESIDE_BASELINES, BESIDE_ENGINES } from './cases.ts';
import { CORNERS } from './corners.ts';
import { measure } from './measure.ts';
import { geometricMean, markdownTable, type Outcome, progressLine } from './table.ts';

const TABLES = { engines: BESIDE_ENGINES, baselines: BESIDE_BASELINES, corners: CORNERS };
const ALL = Object.values(TABLES).flat();
const PEERS = [...new Set(ALL.flatMap(({ rivals }) => rivals).flatMap(({ peer, name }) => (peer ? name : [])))];

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

function parseMegabytes(text: string): number {
  const [, count, unit = ''] = /^([1-9]\d*)([KMG])B?$/.exec(text.toUpperCase()) ?? [];
  if (!count) throw new InvalidArgumentError('Give a size such as 1K, 200M or 1G.');
  return (Number(count) * 1000 ** 'KMG'.indexOf(unit)) / 1000;
}

function parsePeers(text: string): string[] {
  const names = text === 'none' ? [] : text.split(',');
  if (names.every((name) => PEERS.includes(name))) return names;
  throw new InvalidArgumentError(`Give some of ${PEERS}, or none.`);
}

program
  .name('npm run bench --')
  .description('Time logfold beside its peers, and check that their answers agree.')
  .addArgument(
    new Argument('[case...]', 'the cases to run, in place of a whole table').choices(ALL.map(({ name }) => name)),
  )
  .addOption(new Option('--table <name>', 'the table of cases to run').choices(Object.keys(TABLES)).default('engines'))
  .option('--library', 'call the library in place of the command, in the cases that run one query')
  .option('--size <size>', 'the size of each log, such as 200M or 1G', parseMegabytes, 1000)
  .option('--copies <count>', 'repeat each log so many times', parseCount, 1)
  .option('--runs <count>', 'how many times to run each program', parseCount, 5)
  .option('--seed <number>', 'the seed of the generated logs', parseCount, 1)
  .option('--peers <names>', 'the peers to run, separated by commas, or none to time logfold alone', parsePeers, PEERS)
  .parse();

const { size, copies, runs, seed, peers, table, library } = program.opts<
  Record<'size' | 'copies' | 'runs' | 'seed', number> & { peers: string[]; table: keyof typeof TABLES; library?: true }
>();
const isWanted = (entry: Case) =>
  program.args.length > 0 ? program.args.includes(entry.name) : TABLES[table].includes(entry);

async function run(entry: Case): Promise<Outcome | undefined> {
  const subject = library ? entry.logfold.inLibrary : entry.logfold;
  if (!subject) return undefined;
  const chosen = entry.rivals.filter(({ peer, name }) => (peer ? peers.includes(name) : peers.length > 0));
  const input = await entry.log({ megabytes: size, seed, copies });
  const [own, ...rivals] = await measure([subject, ...chosen], input, runs, entry.answer);
  return (
    own && {
      entry,
      inputMegabytes: size * copies,
      own,
      rivals: rivals.toSorted((left, right) => left.seconds - right.seconds),
    }
  );
}

console.log(`Seconds, median of ${runs}, on ${size * copies} MB with seed ${seed}.`);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}.`);
for (const cases of Object.values(TABLES)) {
  const outcomes: Outcome[] = [];
  for (const entry of cases.filter(isWanted)) {
    try {
      const outcome = await run(entry);
      if (!outcome) continue;
      outcomes.push(outcome);
      console.error(progressLine(outcome));
    } catch (error) {
      console.error(`${entry.name}: ${error instanceof Error ? error.message : error}`);
      process.exitCode = 1;
    }
  }
  if (outcomes.length > 0) console.log(`\n${markdownTable(outcomes)}`);
  const mean = cases === BESIDE_ENGINES && geometricMean(outcomes);
  if (mean) console.log(`\n${mean}`);
}
