import type { Cursor } from './cursor.ts';
import { isUnit } from './interval-text.ts';
import { fail } from './place.ts';
import { POWER } from './precedence.ts';
import type { Call, Case, Name, Node, Shape, TypeName } from './syntax.ts';

/** An operand may hold whole expressions. */
type ParseExpression = (cursor: Cursor, floor?: number) => Node;

/** Types that may stand before a text, as in `DATE '2024-03-05'`. */
const LITERAL_TYPES = ['date', 'timestamp', 'timestamptz', 'datetime'];

/** Parses what operators work on: a literal, a name, a call, CASE, or an expression in parentheses. */
export function parseOperand(cursor: Cursor, parseExpression: ParseExpression): Node {
  const first = cursor.peek();
  if (!cursor.take('(')) return cursor.node(first, parseShape(cursor, parseExpression));
  const inner = parseExpression(cursor);
  cursor.expect(')');
  return inner;
}

function parseShape(cursor: Cursor, parseExpression: ParseExpression): Shape {
  const token = cursor.peek();
  if (token.kind === 'number') return { kind: 'number', digits: cursor.next().value.replaceAll('_', '') };
  if (token.kind === 'string') return { kind: 'literal', value: cursor.next().value };
  if (cursor.take('null')) return { kind: 'literal', value: null };
  if (cursor.take('true') || cursor.take('false')) return { kind: 'literal', value: token.key === 'true' };
  if (cursor.take('case')) return parseCase(cursor, parseExpression);
  if (seesInterval(cursor)) return parseInterval(cursor, parseExpression);
  const follower = cursor.peek(1);
  if (LITERAL_TYPES.includes(token.key) && (follower.kind === 'string' || cursor.peek(3).key === 'zone')) {
    const type = parseTypeName(cursor);
    return { kind: 'cast', type, operand: parseExpression(cursor, POWER.cast), lenient: false };
  }
  if (cursor.seesName() && follower.key === '(') return parseCall(cursor, parseExpression);
  if (cursor.seesName() || (token.kind === 'word' && follower.key === '.')) return parseName(cursor);
  if (token.kind !== 'word' || token.key === 'select') return cursor.unexpected('an expression');
  return fail(token, `Expected an expression but found ${token.value}. For a column, write "${token.value}".`);
}

export function parseName(cursor: Cursor): Name {
  const parts: string[] = [];
  let quoted = false;
  do {
    const { kind } = cursor.peek();
    if (kind !== 'word' && kind !== 'quoted') cursor.unexpected('a name');
    quoted ||= kind === 'quoted';
    parts.push(cursor.next().value);
  } while (cursor.take('.'));
  return { kind: 'name', parts, quoted };
}

export function parseTypeName(cursor: Cursor): TypeName {
  const first = cursor.peek();
  if (first.kind !== 'word') cursor.unexpected('a type');
  cursor.next();
  if (first.key === 'double') cursor.take('precision');
  if (!cursor.take('with', 'time', 'zone')) cursor.take('without', 'time', 'zone');
  let sizes: number[] = [];
  if (cursor.take('(')) {
    sizes = cursor.list(() => parseCount(cursor));
    cursor.expect(')');
  }
  return { name: first.key, sizes, place: cursor.since(first) };
}

export function parseCount(cursor: Cursor): number {
  const { kind, value } = cursor.peek();
  const count = Number(value.replaceAll('_', ''));
  if (kind !== 'number' || !Number.isInteger(count)) cursor.unexpected('a whole number of 0 or more');
  cursor.next();
  return Math.min(count, Number.MAX_SAFE_INTEGER);
}

function parseCase(cursor: Cursor, parseExpression: ParseExpression): Case {
  const subject = cursor.sees('when') ? undefined : parseExpression(cursor);
  const branches: Case['branches'][number][] = [];
  do {
    cursor.expect('when');
    const when = parseExpression(cursor);
    cursor.expect('then');
    branches.push({ when, result: parseExpression(cursor) });
  } while (cursor.sees('when'));
  const otherwise = cursor.take('else') ? parseExpression(cursor) : undefined;
  cursor.expect('end');
  return { kind: 'case', subject, branches, otherwise };
}

// A column may be called `interval`, so the word is a keyword only before an amount.
function seesInterval(cursor: Cursor): boolean {
  if (!cursor.sees('interval')) return false;
  const { kind, key } = cursor.peek(1);
  return kind === 'string' || kind === 'number' || key === '(' || (key === '-' && isUnit(cursor.peek(3).key));
}

function parseInterval(cursor: Cursor, parseExpression: ParseExpression): Shape {
  const keyword = cursor.next();
  const amount = parseExpression(cursor, POWER.cast);
  const { key } = cursor.peek();
  // Short units are left for aliases, as in `INTERVAL '1 day' d`.
  if (key.length > 2 && isUnit(key)) return { kind: 'interval', amount, unit: cursor.next().key };
  if (amount.kind !== 'literal') cursor.unexpected('a unit such as SECOND, HOUR or DAY');
  return { kind: 'cast', operand: amount, type: { name: 'interval', sizes: [], place: keyword }, lenient: false };
}

function parseCall(cursor: Cursor, parseExpression: ParseExpression): Shape {
  const name = cursor.next().value.toLowerCase();
  cursor.expect('(');
  const shape = parseWordedCall(cursor, parseExpression, name) ?? parseArguments(cursor, parseExpression, name);
  cursor.expect(')');
  let filter: Node | undefined;
  if (shape.kind === 'call' && cursor.take('filter', '(')) {
    cursor.take('where');
    filter = parseExpression(cursor);
    cursor.expect(')');
  }
  if (cursor.sees('over') || cursor.sees('within', 'group')) cursor.unexpected('the end of the call');
  return shape.kind === 'call' ? { ...shape, filter } : shape;
}

function parseArguments(cursor: Cursor, parseExpression: ParseExpression, name: string): Call {
  if (cursor.sees(')') || (name === 'count' && cursor.take('*'))) return { kind: 'call', name, args: [] };
  const distinct = cursor.take('distinct');
  if (!distinct) cursor.take('all');
  const args = cursor.list(() => parseExpression(cursor));
  if (name === 'substring' && args.length === 1) {
    const first = cursor.peek();
    if (cursor.take('from')) args.push(parseExpression(cursor));
    else if (cursor.sees('for')) args.push({ kind: 'number', digits: '1', place: first });
    if (cursor.take('for')) args.push(parseExpression(cursor));
  }
  return { kind: 'call', name, args, distinct };
}

/** The calls of standard SQL that have words between their arguments. */
function parseWordedCall(cursor: Cursor, parseExpression: ParseExpression, name: string): Shape | undefined {
  switch (name) {
    case 'cast':
    case 'try_cast': {
      const operand = parseExpression(cursor);
      cursor.expect('as');
      return { kind: 'cast', operand, type: parseTypeName(cursor), lenient: name === 'try_cast' };
    }
    case 'extract': {
      const part = cursor.next();
      cursor.expect('from');
      const literal: Node = { kind: 'literal', value: part.value, place: part };
      return { kind: 'call', name: 'date_part', args: [literal, parseExpression(cursor)] };
    }
    case 'position': {
      const needle = parseExpression(cursor, POWER.membership);
      cursor.expect('in');
      return { kind: 'call', name: 'strpos', args: [parseExpression(cursor), needle] };
    }
    case 'trim':
      return parseTrim(cursor, parseExpression);
    default:
      return undefined;
  }
}

function parseTrim(cursor: Cursor, parseExpression: ParseExpression): Call {
  let name = 'trim';
  if (cursor.take('leading')) name = 'ltrim';
  else if (cursor.take('trailing')) name = 'rtrim';
  else cursor.take('both');
  const args = cursor.sees('from') ? [] : cursor.list(() => parseExpression(cursor));
  if (cursor.take('from')) args.unshift(parseExpression(cursor));
  return { kind: 'call', name, args };
}
