import { type KeyShape, keyEnding, shapedKeys } from './key-shape.ts';
import type { Random } from './random.ts';
import { agents, clients, clock, distinct, type LineMaker, SITE, WORDS, withJunk } from './values.ts';

const ERRORS = [404, 404, 302, 301, 403, 500, 502, 503, 504];
const ASSETS_AN_ITEM = 0.06;
const OPEN_SESSIONS = 200;

export interface AccessShape {
  readonly items: KeyShape;
  /** How many requests a client makes in a row with one agent, on average. */
  readonly sessionRequests: number;
}

const SHORT_PATHS: AccessShape = { items: { count: 50_000, words: 0, skew: 1 }, sessionRequests: 1 };
export const LONG_PATHS: AccessShape = { items: { count: 200_000, words: 9, skew: 0.6 }, sessionRequests: 12 };

/** The URLs of a shop's pages. Searches and campaign links make a large share of them unique. */
function pages(random: Random, items: KeyShape): () => string {
  const paths = shapedKeys(random, items, () => `/item/${random.below(1_000_000)}`);
  const item = () => random.popular(paths, items.skew);
  const topics = distinct(2000, () => `/cms/view.do?topicId=${random.below(30_000)}`);
  const fixed = ['/', '/cart', '/api/session', '/login', '/api/checkout', '/help'];
  return () => {
    const kind = random.fraction();
    if (kind < 0.15) return random.popular(fixed);
    if (kind < 0.3) return random.popular(topics);
    if (kind < 0.68) return item();
    if (kind < 0.85) return `${item()}?ref=${random.below(1e9)}`;
    return `/search?q=${random.popular(WORDS)}+${random.any(WORDS)}&sid=${random.below(1e6)}`;
  };
}

/** Gives each request's visitor. Many sessions are open at once, so their requests interleave. */
function inSessions<Visitor>(random: Random, requests: number, arrive: () => Visitor): () => Visitor {
  if (requests === 1) return arrive;
  const open = Array.from({ length: OPEN_SESSIONS }, arrive);
  return () => {
    const session = random.below(OPEN_SESSIONS);
    if (random.chance(1 / requests)) open[session] = arrive();
    return open[session] as Visitor;
  };
}

/** The combined format of Apache and nginx. */
export function accessLines(random: Random, { items, sessionRequests } = SHORT_PATHS): LineMaker {
  const addresses = clients(random);
  const browsers = agents(random);
  const page = pages(random, items);
  const assets = Array.from({ length: items.count * ASSETS_AN_ITEM }, (_, index) => ({
    path: `/static/${random.any(WORDS)}-${index}${keyEnding(random, items)}.${random.any(['js', 'css', 'png', 'webp'])}`,
    bytes: random.magnitude(300, 900_000),
  }));
  const stamp = clock((date) => {
    const [, day, month, year, time] = date.toUTCString().split(' ');
    return `[${day}/${month}/${year}:${time} +0800]`;
  });
  const visitor = inSessions(random, sessionRequests, () => ({
    agent: random.chance(0.0005) ? 'Mozilla/5.0 (compatible; \\"Example\\" Reader)' : random.popular(browsers),
    address: random.longTailed(addresses),
  }));

  function exchange(): string {
    const kind = random.fraction();
    if (kind < 0.0003) return '"-" 400 0';
    if (kind < 0.001) return '"POST /wp-login.php HTTP/1.1" 404 153';
    if (kind < 0.06) return `"GET ${page()} HTTP/1.1" ${random.popular(ERRORS)} ${150 + random.below(400)}`;
    if (kind < 0.65) {
      return `"${random.chance(0.1) ? 'POST' : 'GET'} ${page()} HTTP/1.1" 200 ${random.magnitude(800, 90_000)}`;
    }
    const { path, bytes } = random.popular(assets, items.skew);
    return `"GET ${path} HTTP/2.0" ${random.chance(0.2) ? '304 -' : `200 ${bytes}`}`;
  }

  return withJunk(random, (time) => {
    const user = random.chance(0.03) ? `user${random.below(5000)}` : '-';
    const referer = random.chance(0.5) ? '-' : SITE + page();
    const { address, agent } = visitor();
    return `${address} - ${user} ${stamp(time)} ${exchange()} "${referer}" "${agent}"`;
  });
}

/** The shop's tracking log: 52 fields separated by \x01. */
export function trackinfoLines(random: Random): LineMaker {
  const addresses = clients(random);
  const browsers = agents(random);
  const page = pages(random, SHORT_PATHS.items);
  const guids = distinct(50_000, () => Array.from({ length: 6 }, () => random.below(2 ** 31).toString(36)).join(''));
  const stamp = clock((date) => date.toISOString().slice(0, 19).replace('T', ' '));
  const places = ['广东省 广州市', '北京市 北京市', '浙江省 杭州市', '四川省 成都市'].map((place) => place.split(' '));
  const fields = Array.from({ length: 52 }, (_, index): string => (index % 6 === 0 ? '\\N' : ''));
  let id = 100_000_000;
  return withJunk(random, (time) => {
    const [province = '', city = ''] = random.popular(places);
    fields[0] = `${id++}`;
    fields[1] = random.chance(0.002) ? '' : SITE + page();
    fields[2] = random.chance(0.3) ? '' : SITE + page();
    fields[5] = random.any(guids);
    fields[10] = random.any(guids);
    fields[13] = random.longTailed(addresses);
    fields[17] = stamp(time);
    fields[29] = random.popular(browsers);
    fields[36] = province;
    fields[40] = city;
    return fields.join('\x01');
  });
}
