import { RunError } from '../../base/errors.ts';
import { app } from '../../formats/definitions/app.ts';
import { hasInnerRequests, mayHoldRequests, withInnerRequests } from '../../formats/definitions/inner-requests.ts';
import { lines } from '../../formats/definitions/lines.ts';
import {
  detectFormat,
  type Fit,
  fitFormat,
  GOOD_SHARE,
  LEAST_SHARE,
  readsAnyText,
} from '../../formats/detect/detect.ts';
import type { Failure } from '../../formats/detect/sample.ts';
import type { Format } from '../../formats/format.ts';
import { formatNamed } from '../../formats/table.ts';
import { displayName } from '../../storage/input-file.ts';
import { type SampledFile, withFit } from './sample-inputs.ts';
import type { SampleStore } from './sample-store.ts';

export interface Choice {
  /** The format's name; `access` stands for all web logs. */
  readonly name: string;
  /** The files to read, each with the fit of that format. */
  readonly read: readonly SampledFile[];
  readonly leftOut: readonly { readonly path: string; readonly kind: string }[];
}

interface Demands {
  /** The format that the user named. */
  readonly given: Format | undefined;
  /** The format that a built-in job needs. */
  readonly needed: string | undefined;
  /** Whether the user has set a bound on skipped lines, which then decides on a named file rather than its sample. */
  readonly hasBound: boolean;
}

/** What a program needs that reads each file in its own format. */
export const ANY_FORMAT = 'any format';

const ODDITY_NAMES = { binary: 'a binary file', 'utf-16le': 'UTF-16 text', 'utf-16be': 'UTF-16 text' };

function familyOf({ format, layout }: Fit): string {
  return layout.isWebLog ? 'access' : format.name;
}

const TABLES = ['csv', 'tsv'];

/** Each table may have its own separator. */
function isOfFamily(fit: Fit, name: string): boolean {
  return familyOf(fit) === name || (TABLES.includes(name) && TABLES.includes(fit.format.name));
}

function commonestFamily(files: readonly SampledFile[]): string {
  const bytes = new Map<string, number>();
  for (const { file, fit, sample, isEmpty } of files) {
    if (isEmpty || readsAnyText(fit.format)) continue;
    const family = bytes.keys().find((name) => isOfFamily(fit, name)) ?? familyOf(fit);
    bytes.set(family, (bytes.get(family) ?? 0) + (file.size || sample.length));
  }
  // With no line to go by, the commonest log's columns are the likeliest to be asked for.
  const ofText = files.some(({ fit }) => fit.format === app) ? 'app' : 'lines';
  const fallback = files.every(({ isEmpty }) => isEmpty) ? 'access' : ofText;
  return [...bytes].sort((one, other) => other[1] - one[1])[0]?.[0] ?? fallback;
}

/** What to do about a file that is not in the run's format. */
export function remedyFor({ sample, oddity }: SampledFile, formatName: string): string {
  if (oddity === 'binary') return 'It is a binary file.';
  if (oddity) return `It is UTF-16 text: add --encoding ${oddity}.`;
  if (formatName === 'pattern' || formatName === 'regex')
    return `logfold inspect with the same --${formatName} shows where the lines part from it.`;
  const { format, trial } = detectFormat(sample);
  if (format.name === formatName || trial.share < GOOD_SHARE)
    return 'Raise --max-skipped to read the rest, or read all with --format lines. --rejects FILE keeps the lines.';
  if (format !== lines)
    return `It looks like ${format.name}: try --format ${format.name}${format === app ? ', or give --pattern' : ''}.`;
  return 'No built-in format fits it: give --pattern or --regex, or --format lines.';
}

function misfitText({ file }: SampledFile, name: string, failure: Failure | undefined): string {
  const what =
    name === 'pattern' || name === 'regex'
      ? `does not match --${name}`
      : `is not ${name === 'lines' || name === 'app' ? 'UTF-8 text' : `in the ${name} format`}`;
  return `${displayName(file)} ${what}${failure ? ` (line ${failure.line}: ${failure.reason})` : ''}.`;
}

/** For a job that needs requests: a system's log or a program's, if some of its lines are such. */
function fitOfInnerRequests({ fit: detected, sample }: SampledFile): Fit | undefined {
  const holdsRequests = (fit: Fit) => mayHoldRequests(fit.layout) && hasInnerRequests(fit.layout, fit.sample);
  const fit = holdsRequests(detected) ? detected : fitFormat(lines, sample);
  return holdsRequests(fit) ? { ...fit, layout: withInnerRequests(fit.layout) } : undefined;
}

/** The file with the fit of the run's format, and whether that is good enough to read it. */
function tryFile(
  sampled: SampledFile,
  name: string,
  { given, needed, hasBound }: Demands,
): { fit: Fit; isRead: boolean } {
  const { file, sample, isEmpty, oddity } = sampled;
  const isOwn =
    given !== undefined || (isOfFamily(sampled.fit, name) && (!isEmpty || sampled.fit.layout.part !== undefined));
  const fit = isOwn ? sampled.fit : fitFormat(formatNamed(name), sample);
  // A part may be under a header that no sample has shown.
  if (isEmpty || (fit.layout.part && !oddity)) return { fit, isRead: true };
  const lacksRequests = !isOwn && !oddity && needed === 'access' && fit.trial.records === 0;
  const inner = lacksRequests && file.named && fitOfInnerRequests(sampled);
  if (inner) return { fit: inner, isRead: true };
  // A program's log may begin with any amount of other text.
  const isConvincing = isOwn || !fit.layout.isDoubtful || name === 'app' || (file.named && needed !== undefined);
  const fits = isConvincing && fit.trial.share >= LEAST_SHARE;
  if (oddity) return { fit, isRead: fits && oddity === 'binary' && given !== undefined && file.named };
  // The sample of a stream is only its start, so there the whole of it decides.
  const mayFitLater = hasBound || fit.trial.records > 0 || (!sampled.isPlain && !sample.isWhole);
  return { fit, isRead: fits || (file.named && isConvincing && mayFitLater) };
}

function kindOf({ sample, oddity, fit }: SampledFile, isDetected: boolean): string {
  if (oddity) return ODDITY_NAMES[oddity];
  const { format } = isDetected ? fit : detectFormat(sample);
  return format === lines ? 'other text' : format.name;
}

export function chooseFormat(files: readonly SampledFile[], demands: Demands, store: SampleStore): Choice {
  const isMixed = !demands.given && demands.needed === ANY_FORMAT;
  const name = demands.given?.name ?? (isMixed ? undefined : demands.needed) ?? commonestFamily(files);
  const read: SampledFile[] = [];
  const leftOut: { path: string; kind: string }[] = [];
  for (const sampled of files) {
    const wanted = isMixed ? familyOf(sampled.fit) : name;
    const { fit, isRead } = tryFile(sampled, wanted, demands);
    if (isRead) {
      read.push(fit === sampled.fit ? sampled : withFit(sampled, store.compact(fit)));
    } else if (sampled.file.named) {
      const failure = sampled.oddity ? undefined : fit.trial.failures[0];
      throw new RunError(`${misfitText(sampled, wanted, failure)} ${remedyFor(sampled, wanted)}`);
    } else {
      leftOut.push({ path: sampled.file.path, kind: kindOf(sampled, demands.given === undefined) });
    }
    sampled.sample.forgetLines();
  }
  const [first] = leftOut;
  if (first && read.every(({ isEmpty }) => isEmpty)) {
    const example = files.find(({ file }) => file.path === first.path) as SampledFile;
    throw new RunError(`no input is in the ${name} format, ${first.path} for one. ${remedyFor(example, name)}`);
  }
  return { name, read, leftOut };
}
