// An overview as one screen of a terminal.

import { cutToWidth, padToWidth, textWidth } from '../base/text-width.ts';
import { bar } from '../output/table/bar.ts';
import { visible } from '../output/visible.ts';
import { grainFor, pointsOf, resample } from './grains.ts';
import { hasLongValues, type Overview, type PanelResult, seriesOf, totalsOf } from './overview.ts';
import { figureText, type Words, wordsIn } from './words.ts';

const WIDEST = 140;
const NARROWEST_LIST = 36;
const LIST_ROWS = 5;
const BAR_WIDTH = 6;
const GAP = '    ';
const HEIGHTS = '▁▂▃▄▅▆▇█';
/** For the name before a level's line, and for the peak after it. */
const NAME_WIDTH = 9;
const PEAK_WIDTH = 16;

/** Items side by side, on as many lines as they need. */
function wrapped(items: readonly string[], width: number, gap = GAP): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const longer = `${lines.at(-1)}${gap}${item}`;
    if (lines.length > 0 && textWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(item);
  }
  return lines;
}

/** The sum of some series over a timeline's whole span. */
function sparkOf(panel: PanelResult, series: readonly string[], width: number) {
  const points = pointsOf(panel, series);
  const [first = 0, last = 0] = [points[0]?.[0], points.at(-1)?.[0]];
  const grain = grainFor(first, last, width, panel.minutes ?? 1);
  const values = resample(points, first, last, grain).map(([, ...parts]) => parts.reduce((sum, part) => sum + part, 0));
  const peak = Math.max(...values);
  const cell = Math.min(Math.floor(width / values.length), 4);
  const heightOf = (value: number) => (HEIGHTS[Math.ceil((value / peak) * HEIGHTS.length) - 1] ?? '·').repeat(cell);
  return { line: values.map(heightOf).join(''), grain, peak: figureText(series[0] ?? '', peak) };
}

function sparkline(panel: PanelResult, words: Words, width: number): string[] {
  const { line, grain, peak } = sparkOf(panel, seriesOf(panel), width);
  return [`${words.title(panel)} (${words.say('peak', words.grain(grain), peak)})`, line];
}

/** Each level has a scale of its own, or the errors would not show beside the rest. */
function levelLines(panel: PanelResult, words: Words, width: number): string[] {
  const spark = (series: readonly string[]) => sparkOf(panel, series, width - NAME_WIDTH - PEAK_WIDTH);
  const lines = seriesOf(panel).map((name) => {
    const { line, peak } = spark([name]);
    return `${padToWidth(words.column(name), NAME_WIDTH)}${line} ${words.say('highest', peak)}`;
  });
  return [`${words.title(panel)} (${words.say('per', words.grain(spark([]).grain))})`, ...lines];
}

function listLines(panel: PanelResult, words: Words, width: number): string[] {
  const rows = panel.rows.slice(0, LIST_ROWS);
  const figures = rows.map(([, value]) => figureText(panel.columns[1] ?? '', value ?? null));
  const figureWidth = Math.max(0, ...figures.map(textWidth));
  const keyWidth = width - figureWidth - BAR_WIDTH - 3;
  const title = cutToWidth(visible(words.title(panel)), width - 2);
  const lines = rows.map(([key, value], index) => {
    const name = padToWidth(cutToWidth(visible(key ?? '-'), keyWidth), keyWidth);
    const figure = padToWidth(figures[index] ?? '', figureWidth, 'right');
    return `${name}  ${figure} ${bar(Number(value) / Number(rows[0]?.[1]), BAR_WIDTH)}`;
  });
  return [`${title} ${'─'.repeat(width - textWidth(title) - 1)}`, ...(rows.length > 0 ? lines : [words.say('none')])];
}

function listGrid(panels: readonly PanelResult[], words: Words, width: number): string[][] {
  const across = Math.max(1, Math.floor((width + GAP.length) / (NARROWEST_LIST + GAP.length)));
  const listWidth = Math.floor((width + GAP.length) / across) - GAP.length;
  return Array.from({ length: Math.ceil(panels.length / across) }, (_, band) => {
    const lists = panels.slice(band * across, (band + 1) * across).map((panel) => listLines(panel, words, listWidth));
    return Array.from({ length: Math.max(...lists.map(({ length }) => length)) }, (_, line) =>
      lists.map((list) => padToWidth(list[line] ?? '', listWidth)).join(GAP),
    );
  });
}

export function summaryText(overview: Overview, terminalWidth = 100): string {
  const width = Math.max(NARROWEST_LIST, Math.min(terminalWidth, WIDEST));
  const words = wordsIn(overview.lang);
  const { first, last, figures } = totalsOf(overview);
  const ofKind = (kind: PanelResult['kind']) => overview.panels.filter((panel) => panel.kind === kind);
  const times = [first, last].map((time) => figureText('first_seen', time));
  const [timeline] = ofKind('timeline');
  const lists = ofKind('list');
  const { credit } = overview;
  const blocks = [
    [
      ...wrapped([`${visible(words.files(overview))} (${overview.format})`, words.lines(overview)], width, ', '),
      ...(first ? [`${words.say('range', ...times)} ${words.zone(overview)}`] : []),
      ...overview.filters.map(visible),
    ],
    wrapped(
      figures.map(([name, value]) => `${words.column(name)} ${figureText(name, value)}`),
      width,
    ),
    timeline ? (timeline.id === 'levels' ? levelLines : sparkline)(timeline, words, width) : [],
    ...lists.filter(hasLongValues).map((panel) => listLines(panel, words, width)),
    ...listGrid(
      lists.filter((panel) => !hasLongValues(panel)),
      words,
      width,
    ),
    overview.unlisted.length > 0
      ? [cutToWidth(visible(`${words.say('unlisted')}: ${overview.unlisted.join(', ')}`), width)]
      : [],
    credit ? [`${credit.text}, ${credit.url}`] : [],
  ];
  const texts = blocks
    .filter(({ length }) => length > 0)
    .map((lines) => lines.map((line) => line.trimEnd()).join('\n'));
  return `${texts.join('\n\n')}\n`;
}
