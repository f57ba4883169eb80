// Made-up records, written once as a log for logfold and once as a typed table for DuckDB.

import { Random } from './random.ts';

const COUNT = 300;
const PATHS = ['/', '/a', '/A', '/a/b', '/a_b', '/100%', '/café', '/视频', '/img/logo.png', '/z'];
// No empty text: logfold sorts it as NULL, and DuckDB does not.
const WORDS = ['a', 'A', 'ab', 'a b', 'b', 'Bob', 'é', '视频', '😀', '～', 'x%y', 'x_y', 'a\\b', "it's", 'a,b'];

function records(seed, make) {
  const random = new Random(seed);
  const orNull = (value) => (random.chance(0.15) ? null : value);
  // Around the start of summer time in Europe, and over the end of a month.
  const time = () => new Date(Date.UTC(2024, 2, 27) + random.below(8 * 24 * 4) * 900_000 + random.below(3) * 1000);
  return Array.from({ length: COUNT }, () => make({ random, orNull, time }));
}

function accessLine({ ip, user, time, method, path, status, bytes }) {
  const [, day, month, year, clock] = time.toUTCString().split(' ');
  const request = `${method} ${path} HTTP/1.1`;
  return `${ip} - ${user ?? '-'} [${day}/${month}/${year}:${clock} +0000] "${request}" ${status} ${bytes ?? '-'}`;
}

export function accessLog() {
  const rows = records(1, ({ random, orNull, time }) => ({
    ip: random.pick(['192.0.2.1', '192.0.2.10', '192.0.2.2', '198.51.100.7', '2001:db8::5']),
    user: orNull(random.pick(['ann', 'Bob', 'bob'])),
    time: time(),
    method: random.pick(['GET', 'GET', 'POST', 'HEAD']),
    path: random.pick(PATHS),
    status: random.pick([200, 200, 301, 404, 500]),
    bytes: orNull(random.pick([0, 1, 7, random.below(100), random.below(5000)])),
  }));
  const columns = { ip: 'text', user: 'text', time: 'time', method: 'text', path: 'text' };
  return { file: 'access.log', rows, columns: { ...columns, status: 'integer', bytes: 'integer' }, line: accessLine };
}

/** Here the numbers are text to logfold, which must treat them as DuckDB treats its typed columns. */
function orders(seed, words) {
  const rows = records(seed, ({ random, orNull }) => ({
    name: orNull(random.pick(words)),
    kind: random.pick(['book', 'pen', 'ink']),
    size: orNull(random.between(-3, 12)),
    total: orNull(random.pick([2, 10, 100, random.below(2000)])),
    price: orNull(random.between(-40, 400) / 4),
  }));
  return { rows, columns: { name: 'text', kind: 'text', size: 'integer', total: 'integer', price: 'float' } };
}

export function csvLog() {
  const log = orders(2, WORDS);
  const cell = (value) => (String(value).includes(',') ? `"${value}"` : (value ?? ''));
  const line = (row) => Object.values(row).map(cell).join(',');
  return { ...log, file: 'orders.csv', header: Object.keys(log.columns).join(','), line };
}

export function jsonLog() {
  return { ...orders(3, WORDS), file: 'orders.jsonl', line: (row) => JSON.stringify(row) };
}
