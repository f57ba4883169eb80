// Runs all panels in one pass over the input.

import { placeCredit } from '../functions/places/built-in.ts';
import { leftOutText } from '../jobs/built-in-program.ts';
import { cellReader } from '../kernel/cells.ts';
import { Kernel } from '../kernel/kernel.ts';
import { printColumns } from '../kernel/packed-columns.ts';
import type { Result } from '../output/result.ts';
import type { LogicalPlan } from '../plan/plan.ts';
import type { Program } from '../session/request.ts';
import type { Counters } from '../source/counters.ts';
import type { Source } from '../source/open-source.ts';
import type { PlanOptions } from '../sql/plan-query.ts';
import { planQuery } from '../sql/plan-query.ts';
import { displayName } from '../storage/input-file.ts';
import { choosePanels, type PanelChoice } from './choose-panels.ts';
import { shortened } from './embedded.ts';
import { type Overview, type PanelResult, type Text, totalsOf } from './overview.ts';
import { ownHosts, SIGN_IDS } from './own-hosts.ts';
import { type PanelRows, panelRows, sqlToRun } from './panel-rows.ts';
import type { Panel } from './panels.ts';

const MOST_NAMES = 24;
const LONGEST_NOTE = 1000;
const FILTERS = ['where', 'since', 'until', 'level'] as const;

/** The program to prepare, and the reader of its result. */
export class PanelRun implements Program {
  /** Those that the overview is to show. */
  readonly notices: string[] = [];
  readonly optionalColumn = 'duration';
  private readonly wanted: (panel: Panel) => boolean;
  private chosen!: PanelChoice & { source: Source; options: PlanOptions; texts: string[] };
  private planned!: LogicalPlan;

  constructor(scope: 'summary' | 'report') {
    this.wanted = ({ inSummary, isHidden, insteadOf }) => (scope === 'report' ? !isHidden && !insteadOf : !!inSummary);
  }

  async plan(source: Source, options: PlanOptions): Promise<LogicalPlan> {
    const choice = await choosePanels(source);
    const panels = choice.panels.filter((panel) => this.wanted(panel) || SIGN_IDS.has(panel.id));
    this.chosen = { ...choice, panels, source, options, texts: [...new Set(panels.map(sqlToRun))] };
    this.planned = { ...planQuery(this.chosen.texts, source.schema, options), requestsOnly: choice.isWebLog };
    return this.planned;
  }

  async read(result: Result<Counters>): Promise<Overview> {
    const { panels, texts } = this.chosen;
    const outputOf = (panel: Panel) => texts.indexOf(sqlToRun(panel));
    const takers = texts.map((_text, output) => panelRows(panels.find((panel) => outputOf(panel) === output) as Panel));
    const kernel = new Kernel();
    const counters = await result.run('columns', (block) => {
      const { output = 0, rows } = block;
      const readers = printColumns(kernel, this.planned.outputs[output]?.columns ?? [], block).map((cells) =>
        cellReader(kernel, 'text', cells, rows),
      );
      for (let row = 0; row < rows; row++) takers[output]?.add(readers.map((read) => read(row) as Text));
    });
    const keptOf = (panel: Panel, pick?: (values: string[]) => string[]) =>
      (takers[outputOf(panel)] as PanelRows).kept(pick);
    const rowsOf = (id: string) => panels.flatMap((panel) => (panel.id === id ? keptOf(panel).rows : []));
    const shown = panels.filter((panel) => this.wanted(panel) && !(panel.insteadOf && rowsOf(panel.insteadOf)[0]));
    const results = shown.flatMap((panel): PanelResult[] => {
      const { id, kind, column, series, showsNone } = panel;
      const found = keptOf(panel, id === 'sites' ? (sites) => ownHosts(sites, rowsOf) : undefined);
      const hasRows = kind === 'timeline' ? found.rows.some(([period]) => period) : found.rows.length > 0;
      const columns = this.planned.outputs[outputOf(panel)]?.columns.map(({ name }) => name) ?? [];
      return hasRows || showsNone ? [{ id, kind, column, series, columns, ...found }] : [];
    });
    return this.describe(results, counters, kernel.clock.zone.name);
  }

  private describe(panels: readonly PanelResult[], counters: Counters, zone: string): Overview {
    const { options, source } = this.chosen;
    const { choice, files, settings } = source;
    const firstOf = (texts: readonly string[]) =>
      texts.slice(0, MOST_NAMES).map((text) => shortened(text, LONGEST_NOTE));
    const usesPlaces = panels.some(({ id }) => id === 'countries' || id === 'provinces');
    return {
      format: choice.name,
      lang: settings.lang ?? 'en',
      zone,
      files: firstOf(files.map(({ file }) => displayName(file))),
      fileCount: files.length,
      filters: firstOf(FILTERS.flatMap((name) => (options[name] === undefined ? [] : `--${name} ${options[name]}`))),
      counters,
      notices: this.notices.map((notice) => shortened(notice, LONGEST_NOTE)),
      unlisted: [...firstOf(this.chosen.unlisted), ...(this.chosen.unlisted.length > MOST_NAMES ? ['…'] : [])],
      credit: usesPlaces && settings.geo === undefined ? placeCredit() : undefined,
      panels,
    };
  }
}

/** How many requests the list of pages leaves out. The overview itself has both figures. */
export function leftOutNotice(overview: Overview): string | undefined {
  const figures = new Map(totalsOf(overview).figures);
  const leftOut = Number(figures.get('requests')) - Number(figures.get('views'));
  return leftOut > 0 ? `the list of pages ${leftOutText(leftOut)} logfold top path counts them too.` : undefined;
}
