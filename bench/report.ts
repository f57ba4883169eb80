// The report and the summary of an access log, beside the query engines and GoAccess.

import { readFile } from 'node:fs/promises';
import type { Answer } from './answers.ts';
import type { Case } from './case.ts';
import * as logs from './logs/index.ts';
import { logfold, type Program, peers, toFile } from './programs.ts';
import { ranges } from './ranges.ts';
import { both, timesFaster, underMegabytes } from './targets.ts';

const report = toFile(logfold('report'));

/** It takes minutes for 1 GB, so it gets a tenth of the log. It must be on the PATH. */
const goaccess: Program = {
  name: 'GoAccess on a tenth',
  async command(input, output) {
    const options = ['--no-global-config', '--no-progress', '--log-format=COMBINED'];
    return ['goaccess', await logs.tenthOf(input), ...options, '-o', `${output}.html`];
  },
};

const SUMMARY_ROWS = 5;

function panelsIn(json: string): { id: string; rows: unknown[][] }[] {
  return JSON.parse(json).panels;
}

/** Compares each list's keys and counts, and each timeline's sum. The peers have no parser of agents, so those are left out. */
const samePanels: Answer = {
  extension: 'html',
  async digest(path) {
    const text = await readFile(path, 'utf8');
    const panels = panelsIn(/type="application\/json">(.*)<\/script>/.exec(text)?.[1] ?? text);
    const digests = panels.flatMap(({ id, rows }) => {
      if (rows.length === 0 || ['bytes', 'classes', 'browsers', 'systems', 'bots'].includes(id)) return [];
      if (id === 'requests' || id === 'visitors') return rows.reduce((sum, row) => sum + Number(row[1]), 0);
      return `${id} ${rows.map((row) => row.slice(0, id === 'week' ? 3 : 2))}`;
    });
    return digests.sort().join('\n');
  },
};

/** The counts on a summary's screen: its totals, and the figures beside its bars. */
function countsShown(screen: string): number[] {
  const counts = screen.matchAll(/(?:Requests|Visitors|Views|[45]xx) ([\d,]+)|([\d,]+) [█-▏]/g);
  return Array.from(counts, ([, total, listed]) => Number((total ?? listed)?.replaceAll(',', '')));
}

function countsToShow(json: string): number[] {
  return panelsIn(json).flatMap(({ id, rows }) => {
    const [first = []] = rows;
    if (id === 'requests') return [];
    if (id === 'visitor-count') return first.map(Number);
    if (id !== 'totals') return rows.slice(0, SUMMARY_ROWS).map((row) => Number(row[1]));
    const [requests, _bytes, views, _2xx, _3xx, clientErrors, serverErrors] = first;
    return [requests, views, clientErrors, serverErrors].map(Number);
  });
}

const sameCounts: Answer = {
  extension: 'txt',
  async digest(path) {
    const text = await readFile(path, 'utf8');
    return (text.startsWith('{') ? countsToShow(text) : countsShown(text)).sort().join();
  },
};

export const REPORT_CASES: readonly Case[] = [
  {
    name: 'report',
    job: 'the whole `report`',
    log: logs.access,
    logfold: report,
    rivals: peers('report', ranges, 'report'),
    answer: samePanels,
    target: both(timesFaster(3), underMegabytes(1074)),
  },
  {
    name: 'summary',
    job: '`summary`',
    log: logs.access,
    logfold: logfold('summary'),
    rivals: peers('summary', undefined, 'report'),
    answer: sameCounts,
    target: timesFaster(3),
  },
];

export const BESIDE_GOACCESS: Case = {
  name: 'report-goaccess',
  job: 'the whole `report`',
  log: logs.access,
  logfold: report,
  rivals: [goaccess],
  answer: null,
  target: { ...timesFaster(3), label: '30x faster (3x its tenth)' },
};
