// The script of the report's page. It builds everything from the overview that is embedded as JSON.

import { visible } from '../../output/visible.ts';
import { hasLongValues, type Overview, type PanelResult, totalsOf } from '../overview.ts';
import { figureText, shareText, wordsIn } from '../words.ts';
import { redrawAll } from './chart.ts';
import { button, disclosure, element } from './dom.ts';
import { heatmap, worldMap } from './shaded.ts';
import { saveCsv, table } from './table.ts';
import { TimeWindow, timeline } from './timelines.ts';

function showOverview(overview: Overview): void {
  const words = wordsIn(overview.lang);
  const { say } = words;
  const { first, last, figures } = totalsOf(overview);
  const figureOf = (wanted?: string) => Number(figures.find(([name]) => name === wanted)?.[1]);
  const ofKind = (...kinds: PanelResult['kind'][]) => overview.panels.filter(({ kind }) => kinds.includes(kind));
  const source = visible(words.files(overview));

  function card(panel: PanelResult, body: HTMLElement, { isWide = false, scale = element('span') } = {}): HTMLElement {
    const sql = element('pre', { tabindex: '0' }, panel.sql);
    const rows = panel.kind === 'timeline' || panel.kind === 'heatmap' ? table(panel, words) : undefined;
    const tools = [rows && disclosure(say('table'), rows), disclosure('SQL', sql), button('CSV', () => saveCsv(panel))];
    const title = visible(words.title(panel));
    const definition = words.definition(panel);
    return element(
      'section',
      { class: isWide ? 'card wide' : 'card', 'data-panel': panel.column ?? panel.id, 'aria-label': title },
      element('header', {}, element('h3', {}, title), scale, element('div', { class: 'tools' }, ...tools)),
      sql,
      body,
      rows,
      definition && element('p', { class: 'note' }, definition),
    );
  }

  function tiles(): HTMLElement {
    const tile = ([name, value]: (typeof figures)[number]) => {
      const share = /^\dxx$/.test(name) && element('small', {}, shareText(Number(value) / figureOf('requests') || 0));
      const figure = element('dd', { title: value, 'data-figure': name }, figureText(name, value), share);
      return element('div', {}, element('dt', {}, words.column(name)), figure);
    };
    const panels = ofKind('totals');
    // The tiles are one card, so their queries are shown together, and their rows joined into one.
    const joined = {
      ...(panels[0] as PanelResult),
      sql: panels.map(({ sql }) => sql).join(';\n\n'),
      columns: panels.flatMap(({ columns }) => columns),
      rows: [panels.flatMap(({ rows }) => rows[0] ?? [])],
    };
    return card(joined, element('dl', { class: 'tiles' }, ...figures.map(tile)), { isWide: true });
  }

  function overTime(): HTMLElement[] {
    const panels = ofKind('timeline');
    if (panels.length === 0) return [];
    const view = new TimeWindow(panels);
    const weeks = ofKind('heatmap');
    const cards = panels.map((panel, index) => {
      const { body, scale } = timeline(panel, view, words);
      return card(panel, body, { scale, isWide: index === 0 && (panels.length + weeks.length) % 2 === 1 });
    });
    const heading = element('div', { class: 'heading' }, element('h2', {}, say('overTime')), view.controls(words));
    return [heading, ...cards, ...weeks.map((panel) => card(panel, heatmap(panel, words)))];
  }

  function lists(): HTMLElement[] {
    const cards = ofKind('list', 'map').map((panel) => {
      const rows = table(panel, words, figureOf(panel.columns[1]));
      if (panel.kind === 'list')
        return card(panel, rows, { isWide: panel.columns.length > 4 || panel.id === 'seen' || hasLongValues(panel) });
      return card(panel, element('div', { class: 'atlas' }, worldMap(panel, words), rows), { isWide: true });
    });
    return cards.length > 0 ? [element('div', { class: 'heading' }, element('h2', {}, say('top'))), ...cards] : [];
  }

  function about(): HTMLElement {
    const moreFiles = overview.fileCount > overview.files.length ? ['…'] : [];
    const facts: [string, readonly string[]][] = [
      [say('files'), [...overview.files, ...moreFiles]],
      [say('format'), [overview.format]],
      [say('read'), [words.lines(overview)]],
      [say('zone'), [words.zone(overview)]],
      [say('filters'), overview.filters],
      [say('unlisted'), overview.unlisted.length > 0 ? [overview.unlisted.join(', ')] : []],
      [say('notes'), overview.notices],
    ];
    const entries = facts.flatMap(([name, texts]) =>
      texts.length > 0 ? [element('dt', {}, name), ...texts.map((text) => element('dd', {}, visible(text)))] : [],
    );
    const heading = element('header', {}, element('h3', {}, say('about')));
    return element(
      'section',
      { class: 'card wide', id: 'about' },
      heading,
      element('dl', { class: 'facts' }, ...entries),
    );
  }

  function masthead(): HTMLElement {
    const skipped = overview.counters.skipped_lines;
    const facts = [
      first && say('range', figureText('first_seen', first), figureText('last_seen', last)),
      words.zone(overview),
      overview.format,
      ...overview.filters.map(visible),
    ].flatMap((fact) => (fact ? element('span', {}, fact) : []));
    const account = element(
      'a',
      { href: '#about', class: skipped > 0 ? 'alert' : '' },
      say('skipped', figureText('lines', skipped)),
    );
    const title = element('div', {}, element('h1', {}, source), element('p', { class: 'chips' }, ...facts, account));
    return element('header', { class: 'masthead' }, title, themeButton(say('theme')));
  }

  function credits(): HTMLElement {
    const { credit } = overview;
    return element(
      'footer',
      {},
      element('span', {}, say('made')),
      credit &&
        element('span', {}, element('a', { href: credit.url, rel: 'noreferrer' }, credit.text), ` (${credit.date})`),
      ofKind('map').length > 0 && element('span', {}, say('borders')),
    );
  }

  document.documentElement.lang = overview.lang === 'zh' ? 'zh-CN' : 'en';
  document.title = `${say('report')}: ${source}`;
  document.body.append(masthead(), element('main', {}, tiles(), ...overTime(), ...lists(), about()), credits());
}

function themeButton(label: string): HTMLElement {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const { classList } = document.documentElement;
  const made = button('◐', () => setDark(!classList.contains('dark')), { 'aria-label': label, title: label });
  function setDark(isDark: boolean): void {
    classList.toggle('dark', isDark);
    made.ariaPressed = String(isDark);
    redrawAll();
  }
  system.addEventListener('change', () => setDark(system.matches));
  setDark(system.matches);
  return made;
}

addEventListener('DOMContentLoaded', () =>
  showOverview(JSON.parse(document.getElementById('overview')?.textContent ?? '')),
);
