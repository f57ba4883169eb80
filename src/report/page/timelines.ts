// Charts over time. They share one window, and sum their rows to the grain that suits it.

import { bucketOf, DAY, grainFor, HOUR, minuteText, pointsOf, resample, WEEK } from '../grains.ts';
import { type PanelResult, seriesOf } from '../overview.ts';
import { figureText, unitOf, type Words } from '../words.ts';
import { axisStyle, type Chart, chart, colour, tip, tooltipStyle } from './chart.ts';
import { button, element } from './dom.ts';

const PIXELS_FOR_A_BAR = 4;
const PIXELS_FOR_A_LABEL = 80;
const LABEL_STEPS = [1, 2, 5, 15, 30, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 4 * DAY];
const FEWEST_BARS = 4;
const SERIES_COLOURS: Record<string, string> = {
  '2xx': 'good',
  '3xx': 'accent',
  '4xx': 'warn',
  '5xx': 'bad',
  visitors: 'second',
  stations: 'second',
  sessions: 'second',
  up_bytes: 'second',
  bytes: 'third',
  FATAL: 'third',
  ERROR: 'bad',
  errors: 'bad',
  WARN: 'warn',
  DEBUG: 'second',
  TRACE: 'good',
  no_level: 'muted',
};

const colourName = (series: string) => SERIES_COLOURS[series] ?? 'accent';

/** Labels stand at round times, which are also the starts of bars. */
function labelStep(least: number, grain: number): number {
  const unit = Math.max(grain, WEEK);
  return LABEL_STEPS.find((step) => step >= least && step % grain === 0) ?? Math.max(Math.ceil(least / unit), 1) * unit;
}

export class TimeWindow {
  /** The first and the last minute in view. */
  first: number;
  last: number;
  readonly finest: number;
  private readonly whole: readonly [number, number];
  private readonly listeners: (() => void)[] = [];

  constructor(panels: readonly PanelResult[]) {
    const minutes = panels.flatMap((panel) => pointsOf(panel, []).map(([minute]) => minute));
    this.finest = Math.max(...panels.map(({ minutes = 1 }) => minutes));
    this.whole = [Math.min(...minutes), Math.max(...minutes)];
    [this.first, this.last] = this.whole;
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  show(first: number, last: number): void {
    const [start, end] = this.whole;
    const span = Math.min(Math.max(last - first, this.finest * FEWEST_BARS), end - start);
    this.first = Math.round(Math.max(start, Math.min(first, end - span)));
    this.last = Math.round(this.first + span);
    for (const listener of this.listeners) listener();
  }

  /** Moves each end by a share of the span. */
  move(firstBy: number, lastBy: number): void {
    const span = this.last - this.first;
    this.show(this.first + span * firstBy, this.last + span * lastBy);
  }

  controls({ say }: Words): HTMLElement {
    const range = element('output', { class: 'muted' }, say('zoomHint'));
    this.onChange(() => {
      range.textContent = say('range', minuteText(this.first), minuteText(this.last));
    });
    const mover = (sign: string, label: string, firstBy: number, lastBy: number) =>
      button(sign, () => this.move(firstBy, lastBy), { 'aria-label': label, title: label });
    const buttons = [
      mover('←', say('earlier'), -0.5, -0.5),
      mover('−', say('zoomOut'), -0.5, 0.5),
      mover('+', say('zoomIn'), 0.25, -0.25),
      mover('→', say('later'), 0.5, 0.5),
      button(say('reset'), () => this.show(...this.whole)),
    ];
    return element('div', { class: 'zoom' }, range, element('div', { class: 'tools' }, ...buttons));
  }
}

/** Calls `onPick` with the first and the last bar that a drag covers. */
function watchDrags({ box, instance }: Chart, onPick: (first: number, last: number) => void): void {
  const band = element('div', { class: 'band' });
  const placeOf = (event: PointerEvent) =>
    Math.max(0, Math.min(event.clientX - box.getBoundingClientRect().left, box.clientWidth));
  box.addEventListener('pointerdown', (down) => {
    const drag = new AbortController();
    const { signal } = drag;
    const ends = (event: PointerEvent) =>
      [placeOf(down), placeOf(event)].sort((one, other) => one - other) as [number, number];
    const stretch = (event: PointerEvent) => {
      const [left, right] = ends(event);
      Object.assign(band.style, { left: `${left}px`, width: `${right - left}px` });
      box.append(band);
    };
    const finish = (event: PointerEvent) => {
      drag.abort();
      band.remove();
      const [left, right] = ends(event);
      const barAt = (place: number) => instance.convertFromPixel({ xAxisIndex: 0 }, place);
      if (event.type === 'pointerup' && right - left > 8) onPick(barAt(left), barAt(right));
    };
    addEventListener('pointermove', stretch, { signal });
    addEventListener('pointerup', finish, { signal });
    addEventListener('pointercancel', finish, { signal });
  });
}

export function timeline(
  panel: PanelResult,
  view: TimeWindow,
  words: Words,
): { body: HTMLElement; scale: HTMLElement } {
  const series = seriesOf(panel);
  const [leading = ''] = series;
  const points = pointsOf(panel, series);
  const scale = element('span', { class: 'muted' });
  const compact = new Intl.NumberFormat(document.documentElement.lang, { notation: 'compact' });
  let grain = view.finest;
  let bars = points;
  const drawn = chart('timeline', words.title(panel), (width) => {
    grain = grainFor(view.first, view.last, width / PIXELS_FOR_A_BAR, view.finest);
    bars = resample(points, view.first, view.last, grain);
    scale.textContent = words.say('per', words.grain(grain));
    const step = labelStep((view.last - view.first) / (width / PIXELS_FOR_A_LABEL), grain);
    const labelOf = (minute: number) => {
      const [from, to] = step > 4 * WEEK ? [0, 10] : minute % DAY === 0 ? [5, 10] : [11, 16];
      return minuteText(minute).slice(from, to);
    };
    const style = axisStyle();
    const describe = ([{ dataIndex }]: [{ dataIndex: number }]) => {
      const [minute = 0, ...values] = bars[dataIndex] ?? [];
      const lines = series.map((name, index) => [words.column(name), figureText(name, values[index] ?? 0)] as const);
      return tip(minuteText(minute).slice(0, grain < DAY ? 16 : 10), lines);
    };
    return {
      grid: { left: 54, right: 4, top: 10, bottom: 24, outerBoundsMode: 'none' },
      tooltip: { ...tooltipStyle(), trigger: 'axis', axisPointer: { type: 'shadow' }, formatter: describe },
      xAxis: {
        ...style,
        type: 'category',
        data: bars.map(([minute]) => labelOf(minute)),
        axisLabel: {
          ...style.axisLabel,
          interval: (index: number) => bars.length === 1 || bucketOf(bars[index]?.[0] ?? 0, step) === bars[index]?.[0],
          alignMaxLabel: 'right',
        },
      },
      yAxis: {
        ...style,
        splitNumber: 3,
        minInterval: 1,
        splitLine: { lineStyle: { color: colour('line') } },
        axisLabel: {
          ...style.axisLabel,
          formatter: (value: number) =>
            unitOf(leading) === 'bytes' ? figureText(leading, value) : compact.format(value),
        },
      },
      series: series.map((name, index) => ({
        type: 'bar',
        stack: 'all',
        barCategoryGap: '18%',
        barMaxWidth: 48,
        color: colour(colourName(name)),
        data: bars.map((bar) => bar[index + 1]),
      })),
    };
  });
  view.onChange(drawn.draw);
  watchDrags(drawn, (first, last) => {
    const start = bars[0]?.[0] ?? 0;
    view.show(start + Math.max(first, 0) * grain, start + Math.min(last + 1, bars.length) * grain - 1);
  });
  const keys = series.map((name) => {
    const key = element('span', {}, words.column(name));
    key.style.setProperty('--key', `var(--${colourName(name)})`);
    return key;
  });
  return {
    body: element('div', {}, drawn.box, series.length > 1 && element('div', { class: 'legend' }, ...keys)),
    scale,
  };
}
