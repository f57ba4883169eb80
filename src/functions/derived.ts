import { type Expression, operation } from '../plan/expression.ts';
import type { ValueType } from '../plan/values.ts';
import { text } from './family.ts';
import { PLACE_FIELDS } from './place.ts';
import { call } from './table.ts';

/** A column that any format gains when it has the column `from`, and none of its own by this name. */
interface DerivedColumn {
  readonly name: string;
  readonly type: ValueType;
  readonly from: string;
  derive(source: Expression): Expression;
}

const path = (url: Expression) => operation('before', 'text', url, text('?'));
const query = (url: Expression) => operation('after', 'text', url, text('?'));
const pageId = (url: Expression) => operation('urlDigits', 'text', url, text('topicId='));

function fromAgent(name: string, type: ValueType): DerivedColumn {
  return { name, type, from: 'agent', derive: (agent) => call(`${name}_of`, agent) };
}

function fromAddress(name: string): DerivedColumn {
  return { name, type: 'text', from: 'ip', derive: (ip) => call(`${name}_of`, ip) };
}

export const derivedColumns: readonly DerivedColumn[] = [
  ...PLACE_FIELDS.map(fromAddress),
  fromAgent('browser', 'text'),
  fromAgent('os', 'text'),
  fromAgent('device', 'text'),
  fromAgent('bot', 'boolean'),
  { name: 'path', type: 'text', from: 'url', derive: path },
  { name: 'query', type: 'text', from: 'url', derive: query },
  { name: 'page_id', type: 'text', from: 'url', derive: pageId },
  { name: 'route', type: 'text', from: 'url', derive: (url) => call('route_of', path(url)) },
  { name: 'asset', type: 'boolean', from: 'url', derive: (url) => call('asset_of', path(url)) },
];

/** A derived column's value, whatever else a log may call by its name. */
export function derived(name: string, source: Expression): Expression {
  return (derivedColumns.find((column) => column.name === name) as DerivedColumn).derive(source);
}
