import { type KeyShape, shapedKeys } from './key-shape.ts';
import type { Random } from './random.ts';
import { clock, distinct, type LineMaker, WORDS } from './values.ts';

const isoClock = () => clock((date) => date.toISOString().slice(0, 19));

export interface JsonShape {
  readonly services: KeyShape;
  /** The chance of each of the members that only some lines have. */
  readonly variety: number;
}

const STEADY_LINES: JsonShape = { services: { count: 100, words: 0, skew: 1 }, variety: 0 };
export const VARIED_LINES: JsonShape = { services: { count: 100_000, words: 8, skew: 0.6 }, variety: 0.3 };

/** Members that a library or a middleware adds to a line, with every kind of value. */
const OPTIONAL_MEMBERS: readonly ((random: Random) => object)[] = [
  (random) => ({ trace_id: Array.from({ length: 4 }, () => random.below(2 ** 32).toString(16)).join('') }),
  (random) => ({ tags: Array.from({ length: random.below(5) }, () => random.any(WORDS)) }),
  (random) => ({ kubernetes: { namespace: random.any(WORDS), labels: { canary: random.chance(0.1), owner: null } } }),
  (random) => ({ cart: Array.from({ length: random.magnitude(1, 4) }, () => ({ price: random.below(9000) / 100 })) }),
  (random) => ({ [`feature_flags.${random.popular(WORDS)}_recommendations.enabled`]: random.chance(0.5) }),
  (random) => ({ search: `"${random.any(WORDS)}" ${random.any(['thé vert', '绿茶', 'C:\\tea', '{a, b}'])}` }),
];

/** Services' JSON lines. Failures carry one more key, with escapes, ahead of the keys that the benchmark reads. */
export function jsonLines(random: Random, { services, variety } = STEADY_LINES): LineMaker {
  const names = shapedKeys(random, services, () => `${random.any(WORDS)}-${random.any(WORDS)}`);
  const stamp = isoClock();
  return (time) => {
    if (random.chance(0.0002)) return '';
    const failed = random.chance(0.03);
    const outcome = failed
      ? `"level":"error","message":"request failed","error":"no answer from \\"${random.any(names)}\\"\\n\\tat fetch"`
      : '"level":"info","message":"request served"';
    const request = `{"method":"${random.chance(0.2) ? 'POST' : 'GET'}","path":"/item/${random.magnitude(1, 1e6)}"}`;
    const members = [
      `"time":"${stamp(time)}Z"`,
      outcome,
      `"service":"${random.popular(names, services.skew)}"`,
      `"request":${request}`,
      `"status":${failed ? 502 : 200}`,
      `"duration_ms":${random.magnitude(1, 3000)}`,
      `"user_id":"u${random.magnitude(1, 1e6)}"`,
    ];
    for (const member of OPTIONAL_MEMBERS) {
      if (variety > 0 && random.chance(variety))
        members.splice(1 + random.below(members.length), 0, JSON.stringify(member(random)).slice(1, -1));
    }
    return `{${members.join()}}`;
  };
}

export const ORDERS_HEADER = 'order_id,time,customer,region,product,quantity,cents,status,note';

/** Orders as CSV, some with commas and doubled quotes in quoted cells. */
export function orderLines(random: Random): LineMaker {
  const products = distinct(5000, () => {
    const name = `${random.any(WORDS)} ${random.any(WORDS)} ${random.below(1000)}`;
    return random.chance(0.1) ? `"${name}, gift box"` : name;
  });
  const notes = ['', '', 'leave at the door', '"ring twice, then wait"', '"write ""happy birthday"" on the card"'];
  const regions = ['north', 'east', 'south', 'west'];
  const stamp = isoClock();
  let id = 10_000_000;
  return (time) =>
    `${id++},${stamp(time)}Z,u${random.magnitude(1, 1e6)}@example.com,${random.popular(regions)},` +
    `${random.popular(products)},${random.magnitude(1, 12)},${random.magnitude(200, 90_000)},` +
    `${random.chance(0.05) ? 'refunded' : 'paid'},${random.popular(notes)}`;
}
