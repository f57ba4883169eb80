import type { Case } from './case.ts';
import type { Measurement } from './measure.ts';

const row = (cells: string[]) => `| ${cells.join(' | ')} |`;
const time = ({ seconds }: Measurement) => seconds.toFixed(seconds < 0.2 ? 3 : 2);

/** The head of the Markdown table, which has a column for each peer. */
export function tableHead(peers: readonly string[]): string {
  const names = ['case', 'logfold', ...peers, 'baseline', 'ratio', 'target', 'met', 'peak MB', "fastest rival's MB"];
  return `${row(names)}\n${row(names.map(() => '---'))}`;
}

export function tableRow(peers: readonly string[], entry: Case, own: Measurement, rivals: Measurement[]): string {
  const [fastest] = rivals.toSorted((left, right) => left.seconds - right.seconds);
  const met = entry.target?.met(own, fastest);
  return row([
    entry.name,
    time(own),
    ...peers.map((peer) => rivals.flatMap((rival) => (rival.program.name === peer ? time(rival) : [])).join()),
    rivals.flatMap((rival) => (rival.program.peer ? [] : `${time(rival)} (${rival.program.name})`)).join(', '),
    fastest ? `${(fastest.seconds / own.seconds).toFixed(2)}x` : '',
    entry.target?.label ?? '',
    met === undefined ? '' : met ? 'yes' : '**no**',
    own.megabytes.toFixed(0),
    fastest?.megabytes.toFixed(0) ?? '',
  ]);
}
