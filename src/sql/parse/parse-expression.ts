// A Pratt parser: `parseExpression` takes an operand, and then every operator that binds tighter than its caller's.

import type { Cursor } from './cursor.ts';
import { parseOperand, parseTypeName } from './parse-operand.ts';
import { fail } from './place.ts';
import { POWER } from './precedence.ts';
import type { Arithmetic, Comparison, Node, Shape } from './syntax.ts';

interface Infix {
  readonly power: number;
  /** Parses what follows the operator. */
  parse(cursor: Cursor, left: Node): Shape;
}

export function parseExpression(cursor: Cursor, floor = 0): Node {
  return cursor.nested(() => {
    const first = cursor.peek();
    let left = parsePrefixed(cursor);
    for (;;) {
      const negated = cursor.sees('not');
      const infix = infixOf(cursor.peek(negated ? 1 : 0).key);
      if (infix === undefined || infix.power <= floor || (negated && infix.power !== POWER.membership)) return left;
      if (negated) cursor.next();
      cursor.next();
      left = cursor.node(first, infix.parse(cursor, left));
      if (negated) left = cursor.node(first, { kind: 'not', operand: left });
    }
  });
}

function parsePrefixed(cursor: Cursor): Node {
  const first = cursor.peek();
  if (cursor.take('not')) return cursor.node(first, { kind: 'not', operand: parseExpression(cursor, POWER.not) });
  if (cursor.take('+')) return parseExpression(cursor, POWER.sign);
  if (!cursor.take('-')) return parseOperand(cursor, parseExpression);
  const operand = parseExpression(cursor, POWER.sign);
  // The sign joins the literal, so that `-0.5` is a constant as `0.5` is.
  const unsigned = operand.kind === 'number' && !operand.digits.startsWith('-');
  return cursor.node(first, unsigned ? { kind: 'number', digits: `-${operand.digits}` } : { kind: 'negate', operand });
}

function infixOf(key: string): Infix | undefined {
  switch (key) {
    case 'or':
    case 'and':
      return logic(key);
    case 'is':
      return { power: POWER.is, parse: parseIs };
    case 'isnull':
      return { power: POWER.is, parse: (_, operand) => ({ kind: 'isNull', operand }) };
    case 'notnull':
      return opposite({ power: POWER.is, parse: (_, operand) => ({ kind: 'isNull', operand }) });
    case '=':
    case '<>':
    case '<':
    case '<=':
    case '>':
    case '>=':
      return comparison(key);
    case '==':
      return comparison('=');
    case '!=':
      return comparison('<>');
    case 'in':
      return { power: POWER.membership, parse: parseIn };
    case 'between':
      return { power: POWER.membership, parse: parseBetween };
    case 'like':
    case '~~':
      return like('like');
    case 'ilike':
    case '~~*':
      return like('ilike');
    case 'similar':
      return { power: POWER.membership, parse: parseSimilar };
    case '~':
      return callOf('regexp_matches', POWER.membership);
    case '~*':
      return callOf('regexp_matches', POWER.membership, 'i');
    case '!~':
    case '!~*':
    case '!~~':
    case '!~~*':
      return opposite(infixOf(key.slice(1)) as Infix);
    case '||':
      return binary(POWER.text, (left, right) => ({ kind: 'concatenate', left, right }));
    case '+':
    case '-':
      return arithmetic(key, POWER.sum);
    case '*':
    case '/':
    case '//':
    case '%':
      return arithmetic(key, POWER.product);
    case '^':
    case '**':
      return callOf('pow', POWER.exponent);
    case '::':
      return { power: POWER.cast, parse: parseCast };
    default:
      return undefined;
  }
}

function binary(power: number, build: (left: Node, right: Node) => Shape): Infix {
  return { power, parse: (cursor, left) => build(left, parseExpression(cursor, power)) };
}

function arithmetic(operator: Arithmetic, power: number): Infix {
  return binary(power, (left, right) => ({ kind: 'arithmetic', operator, left, right }));
}

function callOf(name: string, power: number, flags?: string): Infix {
  return binary(power, (left, right) => {
    const more: Node[] = flags === undefined ? [] : [{ kind: 'literal', value: flags, place: right.place }];
    return { kind: 'call', name, args: [left, right, ...more] };
  });
}

function opposite({ power, parse }: Infix): Infix {
  return { power, parse: (cursor, left) => ({ kind: 'not', operand: cursor.node(left.place, parse(cursor, left)) }) };
}

/** A run of ANDs or of ORs is one flat node, so that a long list needs no deep recursion. */
function logic(kind: 'and' | 'or'): Infix {
  const parse = (cursor: Cursor, left: Node): Shape => {
    const operands = [left];
    do operands.push(parseExpression(cursor, POWER[kind]));
    while (cursor.take(kind));
    return { kind, operands };
  };
  return { power: POWER[kind], parse };
}

function comparison(operator: Comparison): Infix {
  const parse = (cursor: Cursor, left: Node): Shape => {
    const right = parseExpression(cursor, POWER.comparison);
    if (infixOf(cursor.peek().key)?.power === POWER.comparison) {
      fail(cursor.peek(), 'Comparisons do not chain. Join them with AND, or use BETWEEN.');
    }
    return { kind: 'comparison', operator, left, right };
  };
  return { power: POWER.comparison, parse };
}

function like(kind: 'like' | 'ilike'): Infix {
  const parse = (cursor: Cursor, operand: Node): Shape => {
    const pattern = parseExpression(cursor, POWER.membership);
    return {
      kind,
      operand,
      pattern,
      escape: cursor.take('escape') ? parseExpression(cursor, POWER.membership) : undefined,
    };
  };
  return { power: POWER.membership, parse };
}

function parseIs(cursor: Cursor, left: Node): Shape {
  let negated = cursor.take('not');
  let shape: Shape;
  if (cursor.take('null') || cursor.take('unknown')) {
    shape = { kind: 'isNull', operand: left };
  } else if (cursor.take('distinct', 'from')) {
    negated = !negated;
    shape = { kind: 'same', left, right: parseExpression(cursor, POWER.is) };
  } else if (cursor.sees('true') || cursor.sees('false')) {
    const type = { name: 'boolean', sizes: [], place: left.place };
    const truth = cursor.node(left.place, { kind: 'cast', operand: left, type, lenient: false });
    shape = { kind: 'same', left: truth, right: parseOperand(cursor, parseExpression) };
  } else {
    return cursor.unexpected('NULL, TRUE, FALSE or DISTINCT FROM', ['null', 'true', 'false']);
  }
  return negated ? { kind: 'not', operand: cursor.node(left.place, shape) } : shape;
}

function parseIn(cursor: Cursor, operand: Node): Shape {
  cursor.expect('(');
  const list = cursor.list(() => parseExpression(cursor));
  cursor.expect(')');
  return { kind: 'in', operand, list };
}

function parseBetween(cursor: Cursor, operand: Node): Shape {
  const low = parseExpression(cursor, POWER.membership);
  cursor.expect('and');
  return { kind: 'between', operand, low, high: parseExpression(cursor, POWER.membership) };
}

function parseSimilar(cursor: Cursor, left: Node): Shape {
  cursor.expect('to');
  return callOf('regexp_full_match', POWER.membership).parse(cursor, left);
}

function parseCast(cursor: Cursor, operand: Node): Shape {
  return { kind: 'cast', operand, type: parseTypeName(cursor), lenient: false };
}
