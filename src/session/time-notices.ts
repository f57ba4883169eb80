// What a run has to tell of its records' times.

import { RunError } from '../base/errors.ts';
import { hasDayAndMonth } from '../formats/columns/record-time.ts';
import { SAW_AMBIGUOUS_ZONE, SAW_OTHER_OFFSET, SAW_YEARLESS_TIME } from '../kernel/assembly/codes.ts';
import type { Plan } from '../plan/plan.ts';
import { isRecordTime } from '../plan/schema.ts';
import { counted, type Ledger } from '../source/ledger.ts';
import type { Source } from '../source/open-source.ts';
import { quote } from '../sql/parse/place.ts';
import { displayName } from '../storage/input-file.ts';

function unreadableText({ text, place }: NonNullable<Ledger['unreadableTime']>): string {
  if (/^\d\d?:\d\d[\d:.,]* ?([AP]M)?$/.test(text)) return `${place}: ${quote(text, "'")} has no date.`;
  const [fault, format] = hasDayAndMonth(text)
    ? ['may have its day or its month first', '%d/%m/%Y']
    : ['is in no known form of a time', '…'];
  return `${place}: ${quote(text, "'")} ${fault}. In a query, strptime(TEXT, '${format}') reads such text.`;
}

/** A condition on time that no record can meet, or that would judge some dates and not others, is no answer. */
export function checkTimeCondition(
  plan: Plan,
  { records, untimed, unreadableTime }: Ledger,
  { oldFiles }: Source,
): void {
  if (plan.filteredTime === undefined || untimed === 0) return;
  const cause = unreadableTime ? unreadableText(unreadableTime) : 'logfold inspect lists the columns.';
  // The files that were left unread have times.
  if (untimed === records && oldFiles === 0)
    throw new RunError(`the run has a condition on time, but no record has a time. ${cause}`);
  if (unreadableTime && hasDayAndMonth(unreadableTime.text)) throw new RunError(cause);
}

export function timeNotices(
  plan: Plan,
  ledger: Ledger,
  { settings, options, files, oldFiles }: Source,
): (string | false | undefined)[] {
  const { untimed, unreadableTime, clock } = ledger;
  const saw = (bit: number) => (ledger.sightings & bit) !== 0;
  const guessesZone = options.zone === undefined && plan.scan.some(isRecordTime);
  const cause = unreadableTime ? ` ${unreadableText(unreadableTime)}` : '';
  const keyed = files.find(({ layout }) => 'keys' in layout.scanner && layout.time && !layout.isWebLog)?.fit.format
    .name;
  const asWritten =
    keyed && plan.scan.some(({ name }) => name === 'time') ? ` The key time as written is ${keyed}.time.` : '';
  const unordered = files.find(({ layout }) => plan.scan.some(({ name }) => name === layout.dates?.textColumn));
  return [
    oldFiles > 0 &&
      `left ${counted(oldFiles, 'file')} unread, last changed well before --since. --counters FILE reads all.`,
    unordered &&
      `the dates in ${displayName(unordered.file)} do not show the order of day, month and year, so time is text and sorts as text. In a query, strptime(${unordered.fit.format.name}.time, '%d/%m/%Y %H:%M') or the like says which.`,
    untimed > 0
      ? `left out ${counted(untimed, 'record')} with no time; --where 'time IS NULL' alone shows them.${cause}`
      : unreadableTime && `time is NULL where it cannot be read.${cause}${asWritten}`,
    guessesZone &&
      !plan.isTimeline &&
      saw(SAW_OTHER_OFFSET) &&
      `the log's times have different offsets. They are shown in ${clock.zone.name}; --tz picks another zone.`,
    guessesZone &&
      saw(SAW_AMBIGUOUS_ZONE) &&
      `the name of the log's zone has several meanings. Its times are read in ${settings.localZone}; --tz says otherwise.`,
    options.year === undefined &&
      saw(SAW_YEARLESS_TIME) &&
      "the log's times have no year. They are put in the twelve months up to its last change; --year says otherwise.",
  ];
}
