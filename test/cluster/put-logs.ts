// Makes the logs of the tests, on disk and on HDFS, whose blocks are 1 MiB.

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { routerLines, telecomLines } from '../../bench/logs/network.ts';
import { Random } from '../../bench/logs/random.ts';
import { accessLines, trackinfoLines } from '../../bench/logs/web.ts';

const MIB = 1 << 20;

function text(bytes, line) {
  let all = '';
  for (let count = 0; all.length < bytes; count++) all += `${line(Date.UTC(2026, 2, 5) + count * 1000, count)}\n`;
  return all;
}

/** Berlin's clocks go forward on the third day, long after the sample. */
function summerLog() {
  const start = Temporal.ZonedDateTime.from('2026-03-27T00:00[Europe/Berlin]');
  return Array.from({ length: 6000 }, (_line, minutes) => {
    const time = start.add({ minutes });
    return `192.0.2.1 - - [${time.day}/Mar/2026:${time.toPlainTime()} ${time.offset.replace(':', '')}] "GET / HTTP/1.1" 200 5\n`;
  }).join('');
}

/** Its times have no offset, a later header has another order, and the last row holds the totals. */
function ordersTable() {
  let [items, cents] = [0, 0];
  function cellsOf(time, count) {
    [items, cents] = [items + (count % 9), cents + count];
    return [new Date(time).toISOString().slice(0, 19), count % 9, (count / 100).toFixed(2)];
  }
  const first = text(1.2 * MIB, (time, count) => cellsOf(time, count).join());
  const later = text(1.2 * MIB, (time, count) => {
    const [stamp, number, price] = cellsOf(time, count);
    return [stamp, price, number].join();
  });
  return `time,items,price\n${first}time,price,items\n${later}Total,${(cents / 100).toFixed(2)},${items}\n`;
}

function logs() {
  const access = accessLines(new Random(1));
  const faulty = (time, count) => (count % 997 === 996 ? 'no request' : count % 499 === 498 ? '' : access(time));
  const rotated = Array.from({ length: 7 }, (_, age) => [
    `access/access.log.${age + 6}.gz`,
    gzipSync(text(20_000, access)),
  ]);
  const keys = ['a\tb', 'caf\xe9', '\xff\xfe', 'plain', '\x00\x01'];
  return {
    'access/access.log': text(2.5 * MIB, faulty).replaceAll('\n', '\r\n'),
    'access/_ignored': 'not read',
    ...Object.fromEntries(rotated),
    'rotated/a.log.3.bz2': execFileSync('bzip2', { input: text(20_000, access) }),
    'rotated/a.log.2.xz': execFileSync('xz', { input: text(20_000, access) }),
    // Large enough to fill a task.
    'rotated/a.log.1.zst': execFileSync('zstd', { input: text(1.5 * MIB, access) }),
    'rotated/a.log': '',
    'summer.log.gz': gzipSync(summerLog()),
    'orders.csv': ordersTable(),
    'a,b/_kept': '',
    'traffic.dat': text(2.5 * MIB, telecomLines(new Random(2), 5000)),
    'router 100%+é.log': text(1.5 * MIB, routerLines(new Random(3))),
    'shop.txt': text(1.5 * MIB, trackinfoLines(new Random(4))),
    'bytes.txt': Buffer.from(
      text(1.5 * MIB, (_time, count) => `${keys[count % keys.length]} key number ${count % 4001}`),
      'latin1',
    ),
    // Read by the first #Fields line, the later sizes would be no numbers.
    'iis.log': `#Fields: sc-status size cs-method\n${text(1.5 * MIB, (_time, count) => `200 ${count} GET`)}#Fields: sc-status cs-method size\n${text(1.5 * MIB, (_time, count) => `404 GET ${count}`)}`,
    // One quoted cell lies across the first boundary, and its lines look like records.
    'notes.csv': `kind,amount,note\n${text(MIB - 1000, (_time, count) => `k${count % 7},${count},fine`)}k1,5,"${'k2,oops,x\r'.repeat(500)}"\n${text(MIB / 2, (_time, count) => `k${count % 5},${count},later`)}`,
  };
}

export default function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'logfold-logs-'));
  for (const [name, content] of Object.entries(logs())) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  // The path is the same on both sides.
  execFileSync('hdfs', ['dfs', '-mkdir', '-p', dirname(folder)]);
  execFileSync('hdfs', ['dfs', '-put', folder, folder]);
  process.env.XDG_CACHE_HOME = join(folder, 'cache');
  provide('logs', folder);
  return () => rmSync(folder, { recursive: true });
}
