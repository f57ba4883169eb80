import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { xdb } from '../functions/xdb.ts';
import { scratch } from '../support/helpers.ts';

const EXAMPLES = resolve(import.meta.dirname, '../../examples');
const example = (path) => readFileSync(join(EXAMPLES, path));

/** A folder with `examples`, and with the files that the manual and the help only name. */
export function readersFolder() {
  const folder = scratch({
    'access.log': example('logs/access.log'),
    'logs/access.log': example('logs/access.log'),
    'traffic.dat': example('logs/traffic.dat'),
    'router.log': example('logs/router.log'),
    'shop.txt': example('logs/shop.txt'),
    'sessions.ts': example('jobs/sessions.ts'),
    'words.ts': example('jobs/words.ts'),
    'notes.txt': 'to be or not to be\n',
    'app.log': '2026-03-09 10:00:00 INFO started\n',
    'custom.log': '192.0.2.1 [09/Mar/2026:10:00:00 +0800] "GET / HTTP/1.1" 200 0.5 10.0.0.1:80\n',
    'daily.sql': "SELECT date_trunc('day', time), count(*) FROM log GROUP BY 1",
    'ip2region.xdb': xdb(2, 4, [['c0000200', 'c00002ff', '中国|0|广东省|深圳市|电信']]),
  });
  symlinkSync(EXAMPLES, join(folder, 'examples'));
  return folder;
}
