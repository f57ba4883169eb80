import { statSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { Argument, InvalidArgumentError, program } from 'commander';
import type { Case } from './case.ts';
import { CASES } from './cases.ts';
import { CORNERS } from './corners.ts';
import { repeated } from './logs/index.ts';
import { measure } from './measure.ts';
import type { Program } from './programs.ts';
import { tableHead, tableRow } from './table.ts';

const peerNames = (programs: readonly Program[]) => [
  ...new Set(programs.flatMap(({ peer, name }) => (peer ? name : []))),
];
const ALL = [...CASES, ...CORNERS];
const PEERS = peerNames(ALL.flatMap(({ rivals }) => rivals));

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
    new Argument('[case...]', 'the cases to run; the main ones by default').choices(ALL.map(({ name }) => name)),
  )
  .option('--corners', 'run the corner cases')
  .option('--library', 'call the library in place of the command, in the cases that run one query')
  .option('--size <size>', 'the size of each log, such as 200M or 1G', parseMegabytes, 1000)
  .option('--copies <count>', 'repeat each log that is one file so many times', parseCount, 1)
  .option('--runs <count>', 'how many times to run each program', parseCount, 5)
  .option('--seed <number>', 'the seed of the generated logs', parseCount, 1)
  .option('--peers <names>', 'the peers to run, separated by commas, or none to time logfold alone', parsePeers, PEERS)
  .parse();

const { size, copies, runs, seed, peers } = program.opts<
  Record<'size' | 'copies' | 'runs' | 'seed', number> & { peers: string[] }
>();
const named = ALL.filter(({ name }) => program.args.includes(name));
const cases = program.opts().corners ? [...named, ...CORNERS] : named.length > 0 ? named : CASES;
const rivalsOf = ({ rivals }: Case) =>
  rivals.filter(({ peer, name }) => (peer ? peers.includes(name) : peers.length > 0));
const columns = peerNames(cases.flatMap(rivalsOf));

console.log(`Seconds, median of ${runs}, on ${size * copies} MB with seed ${seed}.`);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}.\n`);
console.log(tableHead(columns));
const ratios: number[] = [];
for (const entry of cases) {
  const subject = program.opts().library ? entry.logfold.inLibrary : entry.logfold;
  if (!subject) continue;
  try {
    const log = await entry.log({ megabytes: size, seed });
    if (copies > 1 && statSync(log).isDirectory()) continue;
    const input = copies > 1 ? await repeated(log, copies) : log;
    const [own, ...rivals] = await measure([subject, ...rivalsOf(entry)], input, runs, entry.answer);
    if (!own) continue;
    console.log(tableRow(columns, entry, own, rivals));
    const engines = rivals.filter(({ program }) => program.peer && program.name !== 'hadoop');
    if (engines.length > 0) ratios.push(Math.min(...engines.map(({ seconds }) => seconds)) / own.seconds);
  } catch (error) {
    console.error(`${entry.name}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
if (ratios.length > 1) {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  console.log(
    `\nThe geometric mean over ${ratios.length} cases with a query engine as the rival is ${mean.toFixed(2)}x.`,
  );
}
