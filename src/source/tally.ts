import type { ClockState } from '../plan/settings.ts';

/** What a scan task met. Lines count from the start of the split. */
export interface Tally {
  bytes: number;
  lines: number;
  records: number;
  blank: number;
  headers: number;
  skipped: number;
  indented: number;
  /** The records that a counted filter left out. */
  leftOut: number;
  firstSkip?: { readonly line: number; readonly offset: number; readonly reason: string };
  /** The kernel's SAW_ bits. */
  sightings: number;
  /** Records that a condition on time drops for having none. */
  untimed: number;
  /** Those that --level drops for having no level. */
  unleveled: number;
  unreadableTime?: { readonly line: number; readonly text: string };
  /** The thread's clock at the end of the task. */
  clock?: ClockState & { readonly hasMovedStarts: boolean };
  keysSeen: readonly string[];
  otherKey?: string | undefined;
  /** The keys that a job read and the scan did not know of, and whether each gave a value. */
  lateKeys?: readonly (readonly [name: string, wasFound: boolean])[];
  /** Where the next record starts, if the last one ran on into lines of the next split. */
  overranTo?: number | undefined;
  /** The `#Fields` line or later header that holds after the lines read; none if the task was ended early. */
  directive?: string | undefined;
  /** A table's last row, if it is labelled as a total. */
  totalsRow?: { readonly line: number; readonly label: string; readonly addsUp: boolean };
  /** What a job counted. Its reduce tasks fill this too. */
  counters?: readonly (readonly [name: string, count: number])[];
}

export function emptyTally(): Tally {
  return {
    bytes: 0,
    lines: 0,
    records: 0,
    blank: 0,
    headers: 0,
    skipped: 0,
    indented: 0,
    leftOut: 0,
    untimed: 0,
    unleveled: 0,
    sightings: 0,
    keysSeen: [],
  };
}

export function lineCounters({ bytes, lines, records, blank, headers, skipped }: Tally) {
  const counted = records + blank + headers + skipped;
  return {
    input_bytes: bytes,
    input_lines: counted,
    records,
    blank_lines: blank,
    header_lines: headers,
    skipped_lines: skipped,
    continued_lines: lines - counted,
  };
}

const SUMS = [
  'bytes',
  'lines',
  'records',
  'blank',
  'headers',
  'skipped',
  'indented',
  'leftOut',
  'untimed',
  'unleveled',
] as const;

export function addCounts(total: Tally, more: Tally): void {
  for (const sum of SUMS) total[sum] += more[sum];
}

/** As if one task had read on from the lines of the first into those of the next. */
export function joinTallies(first: Tally, next: Tally): Tally {
  const later = <Found extends { line: number }>(found?: Found) =>
    found && { ...found, line: first.lines + found.line };
  const joined = {
    ...first,
    firstSkip: first.firstSkip ?? later(next.firstSkip),
    unreadableTime: first.unreadableTime ?? later(next.unreadableTime),
    totalsRow: later(next.totalsRow) ?? first.totalsRow,
    sightings: first.sightings | next.sightings,
    clock: next.clock ?? first.clock,
    keysSeen: [...new Set([...first.keysSeen, ...next.keysSeen])],
    otherKey: first.otherKey ?? next.otherKey,
  };
  addCounts(joined, next);
  return joined;
}
