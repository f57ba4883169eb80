// The results as the Markdown tables of docs/benchmark.md.

import type { Case } from './case.ts';
import type { Measurement } from './measure.ts';

export interface Outcome {
  readonly entry: Case;
  readonly inputMegabytes: number;
  readonly own: Measurement;
  /** The fastest first. */
  readonly rivals: readonly Measurement[];
}

type Column = readonly [title: string, cell: (outcome: Outcome) => string | undefined];

const PEER_TITLES = { duckdb: 'DuckDB', clickhouse: 'ClickHouse', polars: 'Polars', hadoop: 'Hadoop', lnav: 'lnav' };

const time = ({ seconds }: Measurement) => seconds.toFixed(seconds < 0.2 ? 3 : 2);
const times = (ratio: number | undefined) => (ratio === undefined ? undefined : `${ratio.toFixed(2)}x`);
const ratioOf = ({ own, rivals: [fastest] }: Outcome) => fastest && fastest.seconds / own.seconds;
const baselineOf = ({ rivals }: Outcome) => rivals.filter(({ program }) => !program.peer);

const COLUMNS: readonly Column[] = [
  ['case', ({ entry }) => `\`${entry.name}\``],
  ['job', ({ entry }) => entry.job],
  ['logfold', ({ own }) => time(own)],
  ...Object.entries(PEER_TITLES).map(
    ([peer, title]): Column => [
      title,
      ({ rivals }) =>
        rivals
          .filter(({ program }) => program.name === peer)
          .map(time)
          .join(),
    ],
  ),
  [
    'beside',
    (outcome) =>
      baselineOf(outcome)
        .map(({ program }) => program.name)
        .join(),
  ],
  ['which takes', (outcome) => baselineOf(outcome).map(time).join()],
  ['ratio', (outcome) => times(ratioOf(outcome))],
  ['MB', ({ own }) => own.megabytes.toFixed(0)],
];

/** Columns that no row fills are left out. */
export function markdownTable(outcomes: readonly Outcome[]): string {
  const columns = COLUMNS.filter(([, cell]) => outcomes.some(cell)).map(([title, cell]) => {
    const cells = outcomes.map((outcome) => cell(outcome) ?? '');
    const width = Math.max(3, title.length, ...cells.map(({ length }) => length));
    return [title, '-'.repeat(width), ...cells].map((text) => text.padEnd(width));
  });
  const line = (index: number) => `| ${columns.map((column) => column[index]).join(' | ')} |`;
  return Array.from({ length: outcomes.length + 2 }, (_, index) => line(index)).join('\n');
}

export function geometricMean(outcomes: readonly Outcome[]): string | undefined {
  const logarithms = outcomes.flatMap((outcome) => ratioOf(outcome) ?? []).map(Math.log);
  if (logarithms.length < 2) return undefined;
  const mean = Math.exp(logarithms.reduce((sum, logarithm) => sum + logarithm) / logarithms.length);
  return `The geometric mean of ${logarithms.length} cases is ${times(mean)}.`;
}

/** One case on one line, with what the tables leave out: the rivals' memory, and the target. */
export function progressLine(outcome: Outcome): string {
  const { entry, own, rivals } = outcome;
  const figures = (one: Measurement) => `${time(one)} s in ${one.megabytes.toFixed(0)} MB`;
  const met = entry.target.met(own, rivals[0], outcome.inputMegabytes);
  const parts = [
    `${entry.name}: ${figures(own)}`,
    ...rivals.map((rival) => `${rival.program.name} ${figures(rival)}`),
    times(ratioOf(outcome)),
    met !== undefined && `${met ? 'meets' : 'MISSES'} its target (${entry.target.label})`,
  ];
  return parts.filter(Boolean).join('; ');
}
