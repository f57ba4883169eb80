// Requests among the lines of a system's log, a program's or plain text. Each record stays one, and if it holds a request
// in any server's layout it also fills the web columns.

import { EVENT_MESSAGE, LINE_FIELD, SYSLOG_MESSAGE, WRAP_NONE } from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import { clientColumns } from '../columns/client.ts';
import { innerLine } from '../columns/inner-columns.ts';
import { joined, WEB_COLUMN_NAMES } from '../columns/web-columns.ts';
import type { Sample } from '../detect/sample.ts';
import { columnOf, field, isLike, type Layout, textConstant } from '../format.ts';
import { accessLayout } from './access.ts';
import { json } from './keyed.ts';
import { awaitingRequests, REQUEST_HINT } from './server-json.ts';
import { serverLayouts } from './servers.ts';

/** Text without this has no request. */
export const INNER_REQUEST_HINT = new RegExp(String.raw`HTTP/\d|\[Client |method=|[A-Z]/\d{3} |${REQUEST_HINT.source}`);

const TEXT_FIELDS: Partial<Record<Layout['scanner']['kind'], number>> = {
  syslog: SYSLOG_MESSAGE,
  events: EVENT_MESSAGE,
  lines: LINE_FIELD,
};

export function mayHoldRequests({ scanner, isWebLog }: Layout): boolean {
  return !isWebLog && scanner.kind in TEXT_FIELDS;
}

const textOf = ({ scanner }: Layout) => field(TEXT_FIELDS[scanner.kind] as number);

function textLayouts(): Layout[] {
  const access = accessLayout(['duration']);
  // Only this scanner may take an upstream server for a forwarded client.
  const checked = Object.entries(clientColumns(access, 'peer'));
  return [{ ...access, columns: new Map([...access.columns, ...checked]) }, ...serverLayouts()];
}

export function hasInnerRequests(layout: Layout, sample: Sample): boolean {
  const texts = sample
    .fields(layout.scanner, [textOf(layout)])
    .flat()
    .map(String);
  const likely = texts.filter((text) => INNER_REQUEST_HINT.test(text));
  if (likely.length === 0) return false;
  const sampleOf = (lines: readonly string[]) =>
    sample.withLines(Buffer.from(`${lines.join('\n')}\n`)).unwrapped(WRAP_NONE);
  const inner = sampleOf(likely);
  if (textLayouts().some(({ scanner }) => inner.trial(scanner).records > 0)) return true;
  return json.layout(sampleOf(likely.map((text) => text.slice(text.indexOf('{'))))).isWebLog === true;
}

/** A logger may put a prefix before the object. Each key takes a scan of its own, so other text is spared them. */
function jsonServer(text: Expression) {
  const inner = awaitingRequests({
    scanner: { kind: 'json', keys: [] },
    columns: new Map(),
    time: constant(null, 'time'),
  });
  const { read } = innerLine(joined('{', operation('after', 'text', text, textConstant('{'))), inner.scanner);
  const fits = operation('and', 'boolean', isLike(text, '%}'), read(inner.isRequest as Expression));
  return { inner, read, fits };
}

/** The log's own columns, `time` among them, stay as they are, since naming a web column must not change another. */
export function withInnerRequests(layout: Layout): Layout {
  const text = layout.columns.get('message') ?? textOf(layout);
  const servers = [jsonServer(text), ...textLayouts().map((inner) => ({ inner, ...innerLine(text, inner.scanner) }))];
  function innerColumn(name: string): Expression {
    const branches = servers.map(({ inner, fits, read }) => {
      const value = columnOf(inner, name);
      return { when: fits, result: value && read(value) };
    });
    const absent = constant(null, branches.find(({ result }) => result)?.result?.type ?? 'text');
    return choice(
      branches.map(({ when, result }) => ({ when, result: result?.type === absent.type ? result : absent })),
      absent,
    );
  }
  const added = WEB_COLUMN_NAMES.filter((name) => !columnOf(layout, name));
  const extras = new Map([...(layout.extras ?? []), ...added.map((name) => [name, innerColumn(name)] as const)]);
  const isRequest = operation('or', 'boolean', ...servers.map(({ fits }) => fits));
  return {
    ...layout,
    extras,
    addedColumn: innerColumn,
    isWebLog: true,
    hasInnerRequests: true,
    isRequest,
    isDoubtful: false,
  };
}
