// Which format a sample is in, and what a container's runtime has put around its lines.

import { COLOUR } from '../../base/colours.ts';
import * as codes from '../../kernel/assembly/codes.ts';
import { markedEncoding } from '../../storage/encodings.ts';
import { access } from '../definitions/access.ts';
import { app, eventLayout } from '../definitions/app.ts';
import { json } from '../definitions/keyed.ts';
import { lines } from '../definitions/lines.ts';
import { awaitingRequests } from '../definitions/server-json.ts';
import { haproxy } from '../definitions/servers.ts';
import type { Format, Layout } from '../format.ts';
import { FORMATS } from '../table.ts';
import { findProgramLog, isMistakenFor, type ProgramLog } from './program-logs.ts';
import type { Sample, Trial } from './sample.ts';

/** A format tried on a sample. */
export interface Fit {
  readonly format: Format;
  /** Without its wrapping. */
  readonly sample: Sample;
  readonly layout: Layout;
  readonly trial: Trial;
}

interface Wrapper {
  readonly code: number;
  readonly name: string;
  readonly pattern: RegExp;
}

const ISO_TIME = String.raw`\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)`;
const SYSLOG_HEAD = new RegExp(
  String.raw`^(<\d+>)?([A-Z][a-z]{2} [ \d]\d [\d:.]+|${ISO_TIME}) ([\w.@/-]+ )?[\w.@/-]+(\[\w+\])?: `,
);
/** The kernel finds each line's own wrappings. These tell which ones to try first, and how a sample's lines are seen. */
const WRAPPERS: readonly Wrapper[] = [
  { code: codes.WRAP_DOCKER, name: "Docker's JSON", pattern: /^\{"log": ?".*"stream":/ },
  { code: codes.WRAP_KUBERNETES, name: "Kubernetes' prefixes", pattern: new RegExp(`^${ISO_TIME} std(out|err) [FP]`) },
  { code: codes.WRAP_KUBECTL, name: "kubectl's prefixes", pattern: /^\[pod\/\S+\]/ },
  {
    code: codes.WRAP_COMPOSE,
    name: "Compose's prefixes",
    pattern: new RegExp(`^([a-zA-Z][\\w.-]*[-_]\\d+ +\\|( |$)|${COLOUR}[\\w.-]+ +\\|)`),
  },
  { code: codes.WRAP_NAME_AND_BAR, name: "Compose's prefixes", pattern: /^[\w.@-]+ +\| / },
  { code: codes.WRAP_GREP, name: "grep's prefixes", pattern: /^(?=[^\s:"{,]*[._]log\b)[^\s:]+:(?!\d+ )\S/ },
  { code: codes.WRAP_SYSLOG, name: 'syslog headers', pattern: SYSLOG_HEAD },
  { code: codes.WRAP_TIMESTAMP, name: 'timestamps', pattern: new RegExp(`^${ISO_TIME} `) },
];
/** Most lines have no wrapping, and one look tells so. */
const ANY_WRAPPING = new RegExp(`^(?:${WRAPPERS.map(({ pattern }) => pattern.source.slice(1)).join('|')})`);

/** Below this share of its lines, a file is of another kind rather than a damaged one of this kind. */
export const LEAST_SHARE = 0.05;
export const GOOD_SHARE = 0.5;
/** Other logs have some lines that these would take, so only a good fit says anything. */
const LENIENT = ['csv', 'tsv', 'logfmt', 'etl', 'json'];

/** These are chosen only where no other format fits. */
export function readsAnyText(format: Format): boolean {
  return format === app || format === lines;
}

export function wrapperName({ wrapper }: Sample): string | undefined {
  const names = WRAPPERS.filter(({ code }) => wrapper & code).map(({ name }) => name);
  return names.join(' and ') || undefined;
}

function hasMostly(view: Sample, pattern: RegExp): boolean {
  return view.firstLines().some((line) => pattern.test(line)) && view.mostlyMatches(pattern);
}

/** The ways to see a sample's lines. The first is without the wrapping that is certain; each later one takes off more. */
function viewsOf(sample: Sample): Sample[] {
  const first = sample.firstLines().filter(Boolean);
  if (!first.some((line) => ANY_WRAPPING.test(line))) return [sample];
  const certain = WRAPPERS.find(
    ({ code, pattern }) =>
      code & codes.WRAP_CERTAIN && first.filter((line) => pattern.test(line)).length * 3 >= first.length,
  );
  const views = [certain ? sample.unwrapped(certain.code) : sample];
  for (const { code, pattern } of WRAPPERS) {
    const last = views.at(-1) as Sample;
    if (code & codes.WRAP_DOUBTFUL && hasMostly(last, pattern)) views.push(sample.unwrapped(last.wrapper | code));
  }
  return views;
}

/** A web log's scanner is quickest with all prefixes off. A table's first cell is its own. */
function viewsFor({ name }: Format, views: Sample[]): Sample[] {
  if (name === 'csv' || name === 'tsv') return views.slice(0, 1);
  return name === 'access' || name === 'haproxy' ? views.toReversed() : views;
}

function isSystemLog(views: Sample[]): boolean {
  return views.some(({ wrapper }) => wrapper & codes.WRAP_SYSLOG);
}

function tryOn(format: Format, sample: Sample, layout = format.layout(sample)): Fit {
  return { format, sample, layout, trial: sample.trial(layout.scanner, layout.headerLines) };
}

function tryApp({ view, survey }: ProgramLog): Fit {
  return tryOn(app, view, eventLayout(survey));
}

/** The best that one format makes of a sample. */
export function fitFormat(format: Format, sample: Sample): Fit {
  let best: Fit | undefined;
  const views = viewsOf(sample);
  if (format === app) return tryApp(findProgramLog(views));
  for (const view of viewsFor(format, views)) {
    const fit = tryOn(format, view);
    if (!best || fit.trial.share > best.trial.share) best = fit;
    if (best.trial.share >= GOOD_SHARE) break;
  }
  const fit = best as Fit;
  // A server's JSON log may begin with a long stretch of its other lines. With no share, only a named file is read so.
  if (format === access && fit.trial.records === 0 && !sample.isWhole && json.mayFit?.(sample)) {
    const keyed = fitFormat(json, sample);
    if (keyed.trial.share >= GOOD_SHARE && !keyed.layout.isWebLog)
      return { ...keyed, layout: awaitingRequests(keyed.layout), trial: { ...keyed.trial, share: 0 } };
  }
  // A system's log with a few lines of a web server's is still the system's.
  const isOther =
    isSystemLog(views) && fit.layout.isWebLog && fit.trial.share < GOOD_SHARE && format.name !== 'pattern';
  return isOther ? { ...fit, trial: { ...fit.trial, records: 0, share: 0 } } : fit;
}

/** The first format that fits most lines; else the one that fits the most of them; else `app` or `lines`. */
export function detectFormat(sample: Sample): Fit {
  const views = viewsOf(sample);
  let partial: Fit | undefined;
  let found: ProgramLog | undefined;
  const programLog = () => (found ??= findProgramLog(views));
  // What a program sends to syslog is read in its own format only when that is asked for, and HAProxy has no other way.
  const formats = isSystemLog(views) ? FORMATS.slice(FORMATS.indexOf(haproxy)) : FORMATS;
  for (const format of formats) {
    if (readsAnyText(format)) continue;
    const isLenient = LENIENT.includes(format.name);
    for (const view of viewsFor(format, views)) {
      if (format.mayFit?.(view) === false) continue;
      const fit = tryOn(format, view);
      if (fit.layout.isDoubtful || fit.trial.records + fit.trial.headers === 0) continue;
      // A header with nothing under it is too little to call a line of text a table.
      if (isLenient && fit.trial.records === 0 && !sample.isNamedAsTable) continue;
      if (isMistakenFor(fit.layout, view, programLog)) return partial ?? tryApp(programLog());
      if (fit.trial.share >= GOOD_SHARE) return fit;
      if (!isLenient && fit.trial.share >= Math.max(LEAST_SHARE, partial?.trial.share ?? 0)) partial = fit;
    }
  }
  if (partial) return partial;
  const events = tryApp(programLog());
  return events.layout.isDoubtful ? tryOn(lines, views[0] as Sample) : events;
}

/** What is not a text in the expected encoding. */
export function oddityOf({ bytes }: Sample): 'utf-16le' | 'utf-16be' | 'binary' | undefined {
  const marked = markedEncoding(bytes);
  if (marked || !bytes.includes(0)) return marked;
  // Rotation by truncation leaves NULs before a line, and a crash may leave a run of them; binary files have many runs.
  const head = bytes.toString('latin1', 0, 4096);
  const runs = head.match(/[^\0\r\n]\0+/g)?.length ?? 0;
  if (runs * 3 > head.length) return 'utf-16le';
  return runs > 2 ? 'binary' : undefined;
}
