import { TIME_KEYS } from '../formats/columns/record-time.ts';
import { isRecordTime, RECORD_TIME } from '../plan/schema.ts';
import { type Source, sampleColumns } from '../source/open-source.ts';
import { accessPanels, generalPanels, PANELS_BY_FORMAT, type Panel } from './panels.ts';

const MOST_LISTED_COLUMNS = 12;
const LONGEST_NAME = 100;
/** Fewer sampled values than this cannot show that a column is one of ids. */
const LEAST_VALUES = 50;
/** Most of a program's log may be stack traces. */
const LEAST_TIMED_SHARE = 0.05;
const TIME_TEXT = /^\d{4}-\d\d-\d\d[T ]\d\d:/;

export interface PanelChoice {
  readonly panels: readonly Panel[];
  readonly isWebLog: boolean;
  /** The log's columns that get no panel. */
  readonly unlisted: readonly string[];
}

/** The top values of ids, measurements and times say nothing, and take the most memory to find. */
function isWorthListing(texts: readonly (string | null)[]): boolean {
  const values = texts.filter((text) => text !== null);
  if (values.length > 0 && values.every((text) => TIME_TEXT.test(text))) return false;
  return values.length < LEAST_VALUES || new Set(values).size < values.length * 0.9;
}

async function isTimed(log: Source): Promise<boolean> {
  const [times = []] = await sampleColumns(log, [{ name: 'time', type: 'time' }]);
  return times.filter((text) => text !== null).length >= Math.max(1, times.length * LEAST_TIMED_SHARE);
}

export async function choosePanels(log: Source): Promise<PanelChoice> {
  const { choice, files, schema } = log;
  const known = [...schema.columns, ...schema.extras];
  if (files.some(({ layout }) => layout.isWebLog)) {
    const hasDurations = known.some(({ name, type }) => name === 'duration' && type === 'float');
    return { panels: accessPanels(hasDurations), isWebLog: true, unlisted: [] };
  }
  const own = PANELS_BY_FORMAT[choice.name];
  if (own) return { panels: own(), isWebLog: false, unlisted: [] };

  const time = known.find(isRecordTime)?.name ?? (schema.hasTime ? RECORD_TIME : undefined);
  if (choice.name === 'lines' && (await isTimed(log)))
    return { panels: generalPanels(['level'], time), isWebLog: false, unlisted: [] };

  const [source] = TIME_KEYS.flatMap((key) =>
    schema.columns.filter(({ name }) => name.toLowerCase() === key.toLowerCase()),
  );
  const columns = schema.columns.filter((column) => column !== source || time === RECORD_TIME);
  const texts = await sampleColumns(log, columns);
  const worthy = columns.filter(({ name }, index) => name.length <= LONGEST_NAME && isWorthListing(texts[index] ?? []));
  const listed = worthy.slice(0, MOST_LISTED_COLUMNS).map(({ name }) => name);
  return {
    panels: generalPanels(listed, time),
    isWebLog: false,
    unlisted: columns.map(({ name }) => name).filter((name) => !listed.includes(name)),
  };
}
