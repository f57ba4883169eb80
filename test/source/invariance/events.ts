// What happened, before any format has written it down.

export const ZONE = 'Europe/Berlin';
/** Summer time begins in the middle of these four days. */
const START = Temporal.ZonedDateTime.from(`2026-03-27T00:00[${ZONE}]`);
const SECONDS = 4 * 86_400;
export const YEAR = START.year;

const PEERS = ['192.0.2.1', '192.0.2.20', '198.51.100.3', '10.0.0.5', '127.0.0.1'];
const FORWARDED = ['-', '203.0.113.9', '203.0.113.9, 10.0.0.4', '198.51.100.7, 203.0.113.8', '10.1.1.1, 10.0.0.4'];
const URLS = ['/', '/a?b=1', '/docs/v1.2/intro.html', '/app.js?v=2', '/logo.png', '/cart?topicId=7'];
const AGENTS = [
  '-',
  'curl/8.5',
  'Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0',
  'Mozilla/5.0 (compatible; Googlebot/2.1)',
];
const MIXED = ['9', '100', '25', '1000', '05', '5', '5.0', '-3', '1e2', 'N/A', 'abc', 'Z', '-', '', undefined];

/** `id` counts from 1. `value` mixes numbers with text, and `amount` has floats whose sum is easily rounded. */
export function awkwardEvents(random, count) {
  return Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    time: START.add({ seconds: random.below(SECONDS) }),
    peer: random.pick(PEERS),
    port: random.chance(0.3) ? `:${random.between(1024, 65_000)}` : '',
    forwarded: random.pick(FORWARDED),
    method: random.pick(['GET', 'GET', 'GET', 'POST']),
    url: random.pick(URLS),
    status: random.pick([200, 200, 200, 304, 404, 500]),
    agent: random.pick(AGENTS),
    milliseconds: random.below(10 ** random.between(1, 6)),
    value: random.pick(MIXED),
    amount: random.chance(0.15) ? undefined : (random.below(1e6) / 7) * 10 ** random.between(-4, 9),
    level: random.pick(['INFO', 'WARN', 'ERROR']),
    /** Picks among a format's ways to write the same thing. */
    style: random.below(60),
  }));
}

/** It shows a sample nothing of the others' variety. Queries leave it out by its `id`. */
export const DULL_EVENT = {
  id: 0,
  time: START,
  peer: '192.0.2.1',
  port: '',
  forwarded: '-',
  method: 'GET',
  url: '/',
  status: 200,
  agent: '-',
  milliseconds: 0,
  level: 'INFO',
  style: 0,
};
