// Requests among the lines of a system's log, or of plain text. Each line stays a record, and one that holds a request in
// any server's layout also fills the web columns.

import { EVENT_MESSAGE, LINE_FIELD, SYSLOG_MESSAGE, WRAP_NONE } from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { clientColumns } from '../columns/client.ts';
import { innerLine } from '../columns/inner-columns.ts';
import { WEB_COLUMN_NAMES } from '../columns/web-columns.ts';
import type { Sample } from '../detect/sample.ts';
import { columnOf, field, firstPresent, type Layout } from '../format.ts';
import { accessLayout } from './access.ts';
import { serverLayouts } from './servers.ts';

/** Text without this has no request. */
export const INNER_REQUEST_HINT = /HTTP\/\d|\[Client |method=|[A-Z]\/\d{3} /;

const TEXT_FIELDS: Partial<Record<Layout['scanner']['kind'], number>> = {
  syslog: SYSLOG_MESSAGE,
  events: EVENT_MESSAGE,
  lines: LINE_FIELD,
};

export function mayHoldRequests({ scanner, isWebLog }: Layout): boolean {
  return !isWebLog && scanner.kind in TEXT_FIELDS;
}

const textOf = ({ scanner }: Layout) => field(TEXT_FIELDS[scanner.kind] as number);

function webLayouts(): Layout[] {
  const access = accessLayout(['duration']);
  // Only this scanner may take an upstream server for a forwarded client.
  const checked = Object.entries(clientColumns(access, 'peer'));
  return [{ ...access, columns: new Map([...access.columns, ...checked]) }, ...serverLayouts()];
}

export function hasInnerRequests(layout: Layout, sample: Sample): boolean {
  const texts = sample.fields(layout.scanner, [textOf(layout)]).flat();
  const likely = texts.filter((text) => INNER_REQUEST_HINT.test(String(text)));
  if (likely.length === 0) return false;
  const inner = sample.withLines(Buffer.from(`${likely.join('\n')}\n`)).unwrapped(WRAP_NONE);
  return webLayouts().some(({ scanner }) => inner.trial(scanner).records > 0);
}

export function withInnerRequests(layout: Layout): Layout {
  const text = layout.columns.get('message') ?? textOf(layout);
  const servers = webLayouts().map((inner) => ({ inner, ...innerLine(text, inner.scanner) }));
  function innerColumn(name: string): Expression {
    const branches = servers.map(({ inner, fits, read }) => {
      const value = columnOf(inner, name);
      return { when: fits, result: value && read(value) };
    });
    const absent = constant(null, branches[0]?.result?.type ?? 'text');
    return choice(
      branches.map(({ when, result }) => ({ when, result: result?.type === absent.type ? result : absent })),
      absent,
    );
  }
  const [columns, extras] = [new Map(layout.columns), new Map(layout.extras)];
  for (const name of WEB_COLUMN_NAMES) {
    // A request's own time has a year and an offset.
    const outer = columnOf(layout, name);
    (columns.has(name) ? columns : extras).set(name, firstPresent(innerColumn(name), ...(outer ? [outer] : [])));
  }
  const isRequest = operation('or', 'boolean', ...servers.map(({ fits }) => fits));
  return { ...layout, columns, extras, addedColumn: innerColumn, isWebLog: true, isRequest, isDoubtful: false };
}
