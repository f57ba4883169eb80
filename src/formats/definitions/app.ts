// A program's own log. The kernel finds each event's parts; the sample only tells where times stand, and the order of dates.

import * as codes from '../../kernel/assembly/codes.ts';
import { operation } from '../../plan/expression.ts';
import { dateOrdersOf, hasDayAndMonth } from '../columns/record-time.ts';
import type { Sample } from '../detect/sample.ts';
import { columnsOf, type Format, field, type Layout } from '../format.ts';
import type { EventsSetup } from '../scanner/setup.ts';
import { LINE_TIME } from './lines.ts';

/** What a sample's events show. */
export interface EventSurvey {
  readonly scanner: EventsSetup;
  /** The times of those that have one, as they are written. */
  readonly times: readonly string[];
  /** How many have a level, and whether that is most of them. */
  readonly levelled: number;
  readonly hasLevels: boolean;
  readonly isProgramLog: boolean;
}

const TIME_TEXT = field(codes.EVENT_TIME_TEXT);
/** Without levels, only times on a good part of the lines tell a log from any other text. */
const LEAST_TIMED_SHARE = 0.25;
/** Any table or list may have a time somewhere in many of its lines. */
const LEAST_SHARE_AMONG_WORDS = 0.8;
/** Logs in which few lines have a time, after other words: Rails' with no logger's prefix, and apt's two. */
const RARE_HEADS = [/^(\[\S+\] )?Started [A-Z]+ ".* at \d{4}-/, /^(Start-Date|Log started): \d{4}-/];
const SHORT_DATE = /^(\d\d)[/.-](\d\d)[/.-](\d\d?)\b/;
const DAY_WITH_NO_YEAR = /^(1[3-9]|[23]\d)[/.-]\d\d\.? /;

/** With `leastTimes` events that have a time, the sample is a log even if they have no levels. */
function surveyAs(eventStart: number, sample: Sample, leastTimes: number): EventSurvey {
  const scanner = { kind: 'events', eventStart, dateOrder: codes.NO_DATE_ORDER } as const;
  const events = sample.fields(scanner, [TIME_TEXT, field(codes.EVENT_LEVEL)]).filter(([time]) => time !== null);
  const times = events.map(([time]) => String(time));
  const levelled = events.filter(([, level]) => level !== null).length;
  const hasLevels = levelled > 0 && levelled * 2 >= times.length;
  return { scanner, times, levelled, hasLevels, isProgramLog: hasLevels || times.length >= Math.max(leastTimes, 1) };
}

export function surveyEvents(sample: Sample): EventSurvey {
  const lines = sample.lines().filter((line) => !/^\s/.test(line));
  if (lines.some((line) => line.startsWith('# Query_time: '))) return surveyAs(codes.QUERY_COMMENTS, sample, 1);
  const atStart = surveyAs(codes.TIME_AT_START, sample, lines.length * LEAST_TIMED_SHARE);
  if (atStart.times.length >= lines.length * LEAST_TIMED_SHARE) return atStart;
  const hasRareHeads = lines.some((line) => RARE_HEADS.some((head) => head.test(line)));
  const amongWords = surveyAs(
    codes.TIME_AMONG_WORDS,
    sample,
    hasRareHeads ? 1 : lines.length * LEAST_SHARE_AMONG_WORDS,
  );
  // Some lines of traces have a time too, but no level.
  const isFarBetter = atStart.hasLevels
    ? amongWords.levelled > atStart.levelled * 4
    : amongWords.times.length > atStart.times.length * 4;
  return isFarBetter ? amongWords : atStart;
}

/** 26/03/05 begins with its year, as Spark writes it, unless the dates show that its first number is a day or a month. */
function orderOf(times: readonly string[]): number {
  if (times.some((time) => DAY_WITH_NO_YEAR.test(time))) return codes.DAY_FIRST;
  const shown = dateOrdersOf(times);
  const dates = times.map((time) => SHORT_DATE.exec(time)).filter((date) => date !== null);
  if (shown !== codes.NO_DATE_ORDER || dates.length === 0) return shown;
  const valuesAt = (place: number) => [...new Set(dates.map((date) => Number(date[place])))];
  const [firsts, lasts] = [valuesAt(1), valuesAt(3)];
  const isByDots = dates.some(([text]) => text.includes('.'));
  if (isByDots || (firsts.length > lasts.length && valuesAt(2).length === 1)) return codes.DAY_FIRST;
  return firsts.every((first) => first > 12) || lasts.length > firsts.length ? codes.YEAR_FIRST : codes.NO_DATE_ORDER;
}

export function eventLayout(survey: EventSurvey): Layout {
  const { scanner, times } = survey;
  const orders = orderOf(times);
  const time = operation('checkedTime', 'time', LINE_TIME, TIME_TEXT);
  return {
    scanner: { ...scanner, dateOrder: orders },
    isDoubtful: !survey.isProgramLog,
    columns: columnsOf({
      time,
      level: field(codes.EVENT_LEVEL),
      logger: field(codes.EVENT_LOGGER),
      thread: field(codes.EVENT_THREAD),
      message: field(codes.EVENT_MESSAGE),
      exception: field(codes.EVENT_EXCEPTION),
      ...(scanner.eventStart === codes.QUERY_COMMENTS && { duration: field(codes.EVENT_DURATION, 'float') }),
    }),
    dates: times.some(hasDayAndMonth) ? { fields: [TIME_TEXT], orders, textColumn: undefined } : undefined,
  };
}

export const app: Format = {
  name: 'app',
  description: 'a time near their start, as a program writes it',
  layout: (sample) => eventLayout(surveyEvents(sample)),
};
