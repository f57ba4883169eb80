// A program's log has no layout of its own to be known by, and may pass for syslog or a table. This tells them apart.

import * as codes from '../../kernel/assembly/codes.ts';
import { readLevelText } from '../../kernel/level-text.ts';
import { type EventSurvey, surveyEvents } from '../definitions/app.ts';
import { field, type Layout } from '../format.ts';
import type { Sample } from './sample.ts';

export interface ProgramLog {
  readonly view: Sample;
  readonly survey: EventSurvey;
}

/** Every system log is asked, so its first lines must do. */
const FIRST_BYTES = 2048;
/** Where a system's log has a process's number, cloud-init has its level. */
const TAG_BRACKETS = /^[^[]*\w\[([A-Z]+)\]: /;
/** A table may have a column of levels. */
const LEVEL_AS_CELL = /^\S+( \S+)?[,;][A-Za-z]+[,;]/;

/** A prefix comes off where a log remains without it, and has not lost its levels. */
export function findProgramLog(views: readonly Sample[]): ProgramLog {
  return views
    .map((view) => ({ view, survey: surveyEvents(view) }))
    .reduce((outer, inner) => {
      const keepsLevels = inner.survey.levelled * 2 >= outer.survey.levelled;
      const isLog =
        inner.survey.isProgramLog &&
        (inner.survey.hasLevels || inner.survey.times.length * 2 >= outer.survey.times.length);
      return isLog && keepsLevels ? inner : outer;
    });
}

/** A system's log names a program, and has no level or bracket where a host, that name or its number belongs. */
function namesPrograms({ scanner }: Layout, sample: Sample): boolean {
  const { bytes } = sample;
  const first = sample.withLines(bytes.subarray(0, bytes.indexOf('\n', FIRST_BYTES) + 1 || bytes.length));
  const records = first.fields(scanner, [
    field(codes.SYSLOG_HOST),
    field(codes.SYSLOG_PROGRAM),
    field(codes.LINE_FIELD),
    field(codes.SYSLOG_PRIORITY, 'integer'),
  ]);
  const levels = new Map<unknown, boolean>();
  const isLevel = (word: unknown) =>
    levels.getOrInsertComputed(word, () => {
      const text = String(word);
      return (
        readLevelText(
          text,
          text === text.toUpperCase() ? codes.SPELLED_AS_WORD : codes.SPELLED_AS_NAME,
          sample.kernel,
        ) !== undefined
      );
    });
  const named = records.filter(
    ([host, program, line, priority]) =>
      priority !== null ||
      (program !== null &&
        !String(host).startsWith('[') &&
        ![host, program, TAG_BRACKETS.exec(String(line))?.[1] ?? ''].some(isLevel)),
  );
  return named.length * 2 >= records.length;
}

/** Whether a sample that fits syslog or a table is rather a program's log. `log` is only called where it may be. */
export function isMistakenFor(layout: Layout, sample: Sample, log: () => ProgramLog): boolean {
  const { scanner } = layout;
  if (scanner.kind === 'syslog') return !namesPrograms(layout, sample) && log().survey.hasLevels;
  if (scanner.kind !== 'delimited' || !scanner.table || sample.isNamedAsTable) return false;
  const hasHeader = scanner.table.header !== undefined;
  if (hasHeader && !layout.isHeaderGuessed) return false;
  const { survey } = log();
  if (survey.scanner.eventStart !== codes.TIME_AT_START) return false;
  const lines = sample.lines();
  // What looks like a header and its rows may be the lines of a trace.
  if (survey.hasLevels && !sample.mostlyMatches(LEVEL_AS_CELL))
    return !hasHeader || survey.times.length * 2 < lines.length;
  const endsInWords = (line: string) => line.includes(' ', line.lastIndexOf('|'));
  const hasMessages = scanner.dialect.separator === '|' && lines.filter(endsInWords).length * 2 > lines.length;
  const isTraces = lines.filter((line) => /^\s+at /.test(line)).length * 2 > lines.length;
  return !hasHeader && (isTraces || (hasMessages && survey.isProgramLog));
}
