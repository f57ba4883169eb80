import { nearest } from '../../base/nearest.ts';
import { Cursor, NO_JOINS } from './cursor.ts';
import { parseExpression } from './parse-expression.ts';
import { parseCount, parseName } from './parse-operand.ts';
import { fail, type Source } from './place.ts';
import type { NamedQuery, Node, Ordering, Query, Select, Selected, Star, Statement, TableName } from './syntax.ts';

const CLAUSES = ['where', 'group', 'having', 'order', 'limit', 'offset'];

export function parseStatement(text: string): Statement {
  return parseWhole({ text }, 'the end of the query', (cursor) => {
    const statement = { explains: cursor.take('explain'), query: parseQuery(cursor) };
    if (cursor.take(';') && cursor.peek().kind !== 'end') fail(cursor.peek(), 'Only one query can be run at a time.');
    return statement;
  });
}

/** Parses the value of an option, such as `--where`. */
export function parseLoneExpression(source: Source): Node {
  return parseWhole(source, 'an operator or the end', parseExpression);
}

/** Parses expressions with commas between, each with or without an alias. */
export function parseExpressionList(source: Source): Selected[] {
  return parseWhole(source, 'a comma or the end', (cursor) => cursor.list(() => parseSelected(cursor)));
}

function parseWhole<Result>(source: Source, wanted: string, parse: (cursor: Cursor) => Result): Result {
  const cursor = new Cursor(source);
  const result = parse(cursor);
  if (cursor.peek().kind !== 'end') cursor.unexpected(wanted, source.option === undefined ? CLAUSES : []);
  return result;
}

function parseQuery(cursor: Cursor): Query {
  if (cursor.take('with')) {
    if (cursor.sees('recursive') && cursor.peek(1).key !== 'as')
      fail(cursor.peek(), 'WITH RECURSIVE is not supported.');
    const named = cursor.list(() => parseNamedQuery(cursor));
    const twice = named.find(
      ({ name }, at) => named.findIndex((other) => other.name.toLowerCase() === name.toLowerCase()) < at,
    );
    if (twice) fail(twice.place, 'A WITH may give each name only once.');
    return { kind: 'with', named, query: cursor.nested(() => parseQuery(cursor)) };
  }
  const start = cursor.peek();
  const parseSide = () => (cursor.sees('(') ? parseSubquery(cursor) : parseSelect(cursor));
  const first = parseSide();
  const [inputs, place] = [[first], cursor.peek()];
  while (cursor.take('union', 'all')) inputs.push(parseSide());
  const ending = { orderBy: takeBy(cursor, 'order') ? parseOrderBy(cursor) : [], ...parseWindow(cursor) };
  if (cursor.sees('union', 'all'))
    fail(cursor.peek(), 'A side of UNION ALL with its own ORDER BY or LIMIT goes in parentheses.');
  const from: Query = inputs.length > 1 ? { kind: 'union', inputs, place } : first;
  if (from.kind === 'select' && start.key !== '(') return { ...from, ...ending };
  // The ORDER BY and LIMIT after a union are those of a SELECT * from it.
  const items = [{ kind: 'star', excluded: [], place: start }] as const;
  const isPlain = ending.orderBy.length === 0 && ending.limit === undefined && ending.offset === 0;
  return isPlain ? from : { kind: 'select', place: start, distinct: false, items, from, ...ending };
}

function parseNamedQuery(cursor: Cursor): NamedQuery {
  const place = cursor.peek();
  const parseWord = () => (cursor.seesName() ? cursor.next().value : cursor.unexpected('a name'));
  const name = parseWord();
  const columnNames = cursor.take('(') ? cursor.list(parseWord) : [];
  if (columnNames.length > 0) cursor.expect(')');
  cursor.expect('as');
  if (!cursor.take('materialized')) cursor.take('not', 'materialized');
  return { name, columnNames, query: parseSubquery(cursor), place };
}

function parseSubquery(cursor: Cursor): Query {
  cursor.expect('(');
  const query = cursor.nested(() => parseQuery(cursor));
  if (!cursor.take(')')) cursor.unexpected(')', CLAUSES);
  return query;
}

/** Up to its ORDER BY, which may be a union's. */
function parseSelect(cursor: Cursor): Select {
  const place = cursor.peek();
  cursor.expect('select');
  const distinct = cursor.take('distinct');
  if (distinct && cursor.sees('on', '(')) fail(cursor.peek(), 'DISTINCT ON is not supported. Use GROUP BY.');
  if (!distinct) cursor.take('all');
  const items = cursor.list(() => parseStar(cursor) ?? parseSelected(cursor));
  if (cursor.sees('union')) fail(cursor.peek(), 'Each SELECT of a union needs its own FROM.');
  if (!cursor.take('from')) cursor.unexpected('a comma or FROM log', ['from']);
  const from = cursor.sees('(') ? parseSubquery(cursor) : parseTableName(cursor);
  const tableAlias = parseAlias(cursor, CLAUSES);
  if (cursor.sees(',')) fail(cursor.peek(), NO_JOINS);
  const where = cursor.take('where') ? parseExpression(cursor) : undefined;
  const groupBy = takeBy(cursor, 'group') ? parseGroupBy(cursor) : undefined;
  const having = cursor.take('having') ? parseExpression(cursor) : undefined;
  return { kind: 'select', place, distinct, items, from, tableAlias, where, groupBy, having, orderBy: [], offset: 0 };
}

function parseStar(cursor: Cursor): Star | undefined {
  const first = cursor.peek();
  if (cursor.seesName() && cursor.peek(1).key === '.' && cursor.peek(2).key === '*') {
    cursor.next();
    cursor.next();
  }
  if (!cursor.take('*')) return undefined;
  const table = first.key === '*' ? undefined : first.value;
  const parseExcluded = () => cursor.node(cursor.peek(), parseName(cursor));
  let excluded: Star['excluded'] = [];
  if (cursor.take('exclude', '(')) {
    excluded = cursor.list(parseExcluded);
    cursor.expect(')');
  } else if (cursor.take('exclude')) {
    excluded = [parseExcluded()];
  }
  return { kind: 'star', table, excluded, place: cursor.since(first) };
}

function parseSelected(cursor: Cursor): Selected {
  const first = cursor.peek();
  const node = parseExpression(cursor);
  const place = cursor.since(first);
  return { kind: 'selected', node, place, alias: parseAlias(cursor, ['from']) };
}

/** `following` are the keywords that may come next: a slip for one of them must not pass as an alias. */
function parseAlias(cursor: Cursor, following: readonly string[]): string | undefined {
  if (cursor.take('as')) {
    if (!['word', 'quoted', 'string'].includes(cursor.peek().kind)) cursor.unexpected('a name');
    return cursor.next().value;
  }
  if (!cursor.seesName() || cursor.refusal() !== undefined) return undefined;
  const { kind, key } = cursor.peek(1);
  const fits = kind === 'end' || [',', ')', ';', ...following].includes(key);
  return !fits && nearest(cursor.peek().key, following) !== undefined ? undefined : cursor.next().value;
}

function parseTableName(cursor: Cursor): TableName {
  const isName = cursor.seesName() && !['.', '/'].includes(cursor.peek(1).key);
  const place = cursor.next();
  if (isName) return { kind: 'table', name: place.value, place };
  return fail(place, 'The one table is called log: write FROM log, and name the files after the query.');
}

function takeBy(cursor: Cursor, word: string): boolean {
  const seen = cursor.take(word);
  if (seen) cursor.expect('by');
  return seen;
}

function parseGroupBy(cursor: Cursor): Node[] | 'all' {
  if (['rollup', 'cube'].some((word) => cursor.sees(word, '(')) || cursor.sees('grouping', 'sets')) {
    fail(cursor.peek(), 'ROLLUP, CUBE and GROUPING SETS are not supported. Run one query for each grouping.');
  }
  return cursor.take('all') ? 'all' : cursor.list(() => parseExpression(cursor));
}

function parseOrderBy(cursor: Cursor): Ordering[] {
  const directed = (node: Ordering['node']): Ordering => {
    const descending = cursor.take('desc');
    if (!descending) cursor.take('asc');
    const nullsFirst = cursor.take('nulls', 'first');
    if (!nullsFirst) cursor.take('nulls', 'last');
    return { node, descending, nullsFirst };
  };
  return cursor.take('all') ? [directed('all')] : cursor.list(() => directed(parseExpression(cursor)));
}

/** LIMIT and OFFSET, in either order. */
function parseWindow(cursor: Cursor): Pick<Select, 'offset' | 'limit'> {
  const parseOffset = () => (cursor.take('offset') ? parseCount(cursor) : undefined);
  const early = parseOffset();
  const limit = cursor.take('limit') && !cursor.take('all') ? parseCount(cursor) : undefined;
  return { limit, offset: early ?? parseOffset() ?? 0 };
}
