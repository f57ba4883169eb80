// What a user should know before trusting an answer: from the samples before a run, and from its ledger after it.

import { RunError, UsageError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import { SOURCE_KEYS } from '../formats/columns/event-columns.ts';
import { TIME_KEYS } from '../formats/columns/record-time.ts';
import { hasRequestKeys } from '../formats/definitions/server-json.ts';
import { keyOf } from '../formats/schema.ts';
import type { Plan } from '../plan/plan.ts';
import { hasColumn } from '../plan/schema.ts';
import type { Work } from '../schedule/work.ts';
import { counted, type Ledger } from '../source/ledger.ts';
import type { Source } from '../source/open-source.ts';
import { displayName } from '../storage/input-file.ts';
import type { Program } from './request.ts';
import { checkTimeCondition, timeNotices } from './time-notices.ts';

const MOST_NAMED_FILES = 20;
/** The columns that come from whichever of several keys a record has. */
const KEYS_OF_COLUMNS = new Map(Object.entries({ time: TIME_KEYS, ...SOURCE_KEYS }));

const present = (notices: readonly (string | false | undefined)[]) =>
  notices.filter((notice) => typeof notice === 'string');

export function noticesBefore({ choice, copies, files, options }: Source, { requestsOnly }: Plan): string[] {
  const leftOut = [
    ...copies.map(({ file, of }) => `left out ${file.path}: its lines are all in ${of.path}, which is read.`),
    ...choice.leftOut.map(({ path, kind }) => `left out ${path}: it is ${kind}, and this run reads ${choice.name}.`),
  ];
  const plain = choice.name === 'lines' && !options.format ? files[0] : undefined;
  const guessed = files.find(({ fit }) => fit.layout.isHeaderGuessed);
  const unsearched =
    requestsOnly &&
    choice.name === 'json' &&
    files.find(({ file, sample, layout }) => file.kind === 'pipe' && !sample.isWhole && !layout.isWebLog);
  return present([
    ...leftOut.slice(0, MOST_NAMED_FILES),
    leftOut.length > MOST_NAMED_FILES &&
      `left out ${leftOut.length - MOST_NAMED_FILES} more files; logfold inspect lists them.`,
    requestsOnly &&
      choice.name === 'app' &&
      !options.format &&
      !files.some(({ layout }) => layout.isWebLog) &&
      "the input is read as a program's log, so every event counts. Give --pattern to read it as a web server's.",
    plain &&
      requestsOnly &&
      !plain.layout.isWebLog &&
      'no log format fits the input, so every line counts. Give --pattern or --regex to read it as a log.',
    unsearched &&
      `the first lines of ${displayName(unsearched.file)} have no request, so every record counts. Give --format access for a web server's log.`,
    guessed &&
      `the first row of ${displayName(guessed.file)} is taken for a header. Say so with --header, or --no-header.`,
  ]);
}

/** JSON that was read for requests that its sample did not have. */
function checkRequests({ files }: Source, ledger: Ledger): void {
  const awaited = files.find(({ layout }) => layout.isWebLog && layout.isDoubtful);
  if (awaited && !hasRequestKeys(ledger.keysSeen))
    throw new RunError(`${displayName(awaited.file)} is JSON with no web server's request. Query it with logfold sql.`);
}

/** A key that no sample showed may be a late one, or a slip of the pen; only the whole input can tell. */
function checkKeys({ schema }: Source, { plan, scan }: Work, ledger: Ledger): void {
  const guess = (name: string, otherwise: string) => {
    const meant = nearest(
      name,
      [...schema.columns, ...schema.extras].map((known) => known.name),
    );
    return meant ? `Did you mean '${meant}'?` : otherwise;
  };
  const [unfound] = ledger.lateKeys.entries().find(([, wasFound]) => !wasFound) ?? [];
  if (unfound !== undefined) {
    const remedy = guess(unfound, "If other records do, list it in the job's fields.");
    throw new UsageError(`the job reads '${unfound}', but no record that it asked has that key. ${remedy}`);
  }
  const wasSeen = (name: string) => scan.readings.some(({ scanner }) => ledger.keysSeen.has(keyOf(name, scanner)));
  const missing = plan.scan.find(
    ({ name }) => !hasColumn(schema, name) && !(KEYS_OF_COLUMNS.get(name) ?? [name]).some(wasSeen),
  );
  if (missing && ledger.records > 0)
    throw new UsageError(
      `no record has the key '${missing.name}'. ${guess(missing.name, 'logfold inspect lists the keys.')}`,
    );
}

function checkLevels({ oldFiles }: Source, { records, unleveled }: Ledger): void {
  // The files that were left unread may have levels.
  if (unleveled > 0 && unleveled === records && oldFiles === 0)
    throw new RunError(
      'the run has --level, but no record has a level. Use --where; logfold inspect lists the columns.',
    );
}

/** Fails a run whose answer would mislead, for a reason that only the whole input shows. */
export function checkScan(source: Source, work: Work, ledger: Ledger): void {
  checkTimeCondition(work.plan, ledger, source);
  checkLevels(source, ledger);
  checkRequests(source, ledger);
  checkKeys(source, work, ledger);
}

export function noticesAfter(source: Source, { plan }: Work, program: Program, ledger: Ledger): string[] {
  return present([
    ledger.skipNotice(),
    ...ledger.totalsNotices(),
    program.noticeOn?.(ledger),
    ...timeNotices(plan, ledger, source),
    ledger.unleveled > 0 &&
      `left out ${counted(ledger.unleveled, 'record')} with no level; --where 'level IS NULL' alone shows them.`,
    ledger.otherKey !== undefined &&
      `* stands for the keys of the first records. Later ones have more, such as '${ledger.otherKey}': name those to see them.`,
  ]);
}
