// The full report of an access log, beside DuckDB and GoAccess.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Answer } from './answers.ts';
import { ROOT } from './cache.ts';
import type { Case } from './case.ts';
import * as logs from './logs/index.ts';
import { logfold, type Program, pythonPeer, toFile } from './programs.ts';
import { ranges } from './ranges.ts';
import { both, timesFaster, underMegabytes } from './targets.ts';

const report = toFile(logfold('report'));

const duckdb: Program = {
  name: 'duckdb',
  peer: true,
  async command(input, output) {
    const command = await pythonPeer('duckdb', 'report', ranges).command(input, output);
    return command.with(1, join(ROOT, 'bench/peers/duckdb-report.py'));
  },
};

/** It takes minutes for 1 GB, so it gets a tenth of the log. It must be on the PATH. */
const goaccess: Program = {
  name: 'GoAccess on a tenth',
  async command(input, output) {
    const options = ['--no-global-config', '--no-progress', '--log-format=COMBINED'];
    return ['goaccess', await logs.tenthOf(input), ...options, '-o', `${output}.html`];
  },
};

/** Compares each list's keys and counts, and each timeline's sum. DuckDB has no parser of agents, so those are left out. */
const samePanels: Answer = {
  extension: 'html',
  async digest(path) {
    const text = await readFile(path, 'utf8');
    const { panels }: { panels: { id: string; rows: unknown[][] }[] } = JSON.parse(
      /type="application\/json">(.*)<\/script>/.exec(text)?.[1] ?? text,
    );
    const digests = panels.flatMap(({ id, rows }) => {
      if (rows.length === 0 || ['bytes', 'classes', 'browsers', 'systems', 'bots'].includes(id)) return [];
      if (id === 'requests' || id === 'visitors') return rows.reduce((sum, row) => sum + Number(row[1]), 0);
      return `${id} ${rows.map((row) => row.slice(0, id === 'week' ? 3 : 2))}`;
    });
    return digests.sort().join('\n');
  },
};

export const REPORT_CASES: readonly Case[] = [
  {
    name: 'report',
    log: logs.access,
    logfold: report,
    rivals: [duckdb],
    answer: samePanels,
    target: both(timesFaster(2), underMegabytes(1074)),
  },
  {
    name: 'report-goaccess',
    log: logs.access,
    logfold: report,
    rivals: [goaccess],
    answer: null,
    target: { ...timesFaster(3), label: '30x faster (3x its tenth)' },
  },
];
