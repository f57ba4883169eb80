// Programs' logs. Each line is made up, in the layout that its title quotes from the writer's docs or source.

import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { inspect, query } from '../../dist/index.js';
import { fileWith, logfold, scratch } from '../support/helpers.ts';
import { detects, expectRecord, LINE, TEN, valuesOf } from './helpers.ts';

const logOf = (...lines) => fileWith(`${lines.join('\n')}\n`);
const formatOf = async (...lines) => (await inspect({ input: logOf(...lines) })).format;

const head = (line, level, logger = null, thread = null, others = {}) => [
  line,
  { time: TEN, level, logger, thread, message: 'disk full', exception: null, ...others },
];

// biome-ignore format: a row for each layout
detects('app', {
  'Log4j, %d %-5p [%t] %c - %m': head('2024-03-05 10:00:00,000 WARN  [http-1] com.example.Store - disk full', 'WARN', 'com.example.Store', 'http-1'),
  'Log4j, %d{DATE} [%t] %p %c: %m': head('05 Mar 2024 10:00:00,000 [main] FATAL Store: disk full', 'FATAL', 'Store', 'main'),
  'Log4j, %5p [%t] %d %F:%L - %m': head(' INFO [main] 2024-03-05 10:00:00,000 Store.java:42 - disk full', 'INFO', 'Store.java:42', 'main'),
  'Logback, %d [%thread] %-5level %logger - %msg': head('2024-03-05 10:00:00.000 [pool-1 worker] DEBUG c.e.Store - disk full', 'DEBUG', 'c.e.Store', 'pool-1 worker'),
  "Logback's default, with no date": head('10:00:00.000 [main] INFO  c.e.Store -- disk full', 'INFO', 'c.e.Store', 'main', { time: null }),
  'Spring Boot 2': head('2024-03-05 10:00:00.000  INFO 7 --- [           main] c.e.Store     : disk full', 'INFO', 'c.e.Store', 'main'),
  'Spring Boot 3': head('2024-03-05T11:00:00.000+01:00 ERROR 7 --- [shop] [nio-8080-exec-1] o.a.c.c.C.[.[.[/]    : disk full', 'ERROR', 'o.a.c.c.C.[.[.[/]', 'nio-8080-exec-1'),
  WildFly: head('2024-03-05 10:00:00,000 WARN  [org.example.store] (default task-1) disk full', 'WARN', 'org.example.store', 'default task-1'),
  "Tomcat's OneLineFormatter": head('05-Mar-2024 10:00:00.000 SEVERE [main] org.example.Store.write disk full', 'ERROR', 'org.example.Store.write', 'main'),
  "Java's SimpleFormatter": head('Mar 05, 2024 10:00:00 AM com.example.Store write\nWARNING: disk full', 'WARN', 'com.example.Store'),
  'Spark, %d{yy/MM/dd HH:mm:ss} %p %c{1}: %m': head('24/03/05 10:00:00 WARN BlockManager: disk full', 'WARN', 'BlockManager'),
  'Hadoop, %d{ISO8601} %p [%t] %c: %m': head('2024-03-05 10:00:00,000 INFO [IPC Server handler 1 on 8020] org.example.Store: disk full', 'INFO', 'org.example.Store', 'IPC Server handler 1 on 8020'),
  'an old HDFS': head('240305 100000 148 INFO dfs.DataNode$Responder: disk full', 'INFO', 'dfs.DataNode$Responder', '148'),
  'ZooKeeper, %d [myid:%X{myid}] - %-5p [%t:%C{1}@%L] - %m': head('2024-03-05 10:00:00,000 [myid:1] - WARN  [Peer[myid=1]/0:0:0:0:0:0:0:0:2181:Leader@774] - disk full', 'WARN', 'Leader', 'Peer[myid=1]/0:0:0:0:0:0:0:0:2181'),
  "Python's cookbook": head('2024-03-05 10:00:00,000 - shop.store - CRITICAL - disk full', 'FATAL', 'shop.store'),
  'Python, with a logger that is called as a level': head('2024-03-05 10:00:00,000 - config - ERROR - disk full', 'ERROR', 'config'),
  'Python, %(asctime)s %(levelname)s:%(name)s:%(message)s': head('2024-03-05 10:00:00,000 WARNING:root:disk full', 'WARN', 'root'),
  'Python, between commas': head('2024-03-05 10:00:00,000,ERROR,shop,disk full\nno, really\nit is', 'ERROR', 'shop'),
  'Python, between semicolons': head('2024-03-05 10:00:00,000;shop;ERROR;disk full\nno\nit is', 'ERROR', 'shop'),
  'Python, %(threadName)s %(name)s %(levelname)s': head('2024-03-05 10:00:00,000 MainThread root ERROR disk full', 'ERROR', 'root'),
  'Python, [%(filename)s:%(lineno)d]': head('2024-03-05 10:00:00,000 ERROR [store.py:42] disk full', 'ERROR', 'store.py:42'),
  Flask: head('[2024-03-05 10:00:00,000] ERROR in store: disk full', 'ERROR', 'store'),
  'cloud-init': head('2024-03-05 10:00:00,000 - util.py[WARNING]: disk full', 'WARN', 'util.py'),
  "logrus's terminal": head('ERRO[2024-03-05T10:00:00Z] disk full', 'ERROR'),
  'a letter before a bar': head('2024-03-05 10:00:00.000000 E | store: disk full', 'ERROR', 'store'),
  'SimpleFormatter, for a class in no package': head('Mar 05, 2024 10:00:00 AM Store write\nSEVERE: disk full', 'ERROR', 'Store'),
  "apt's history": ['Start-Date: 2024-03-05  10:00:00\nCommandline: apt install a\nInstall: a:amd64 (1.0)', { time: TEN, level: null }],
  "apt's terminal": ['Log started: 2024-03-05  10:00:00\nUnpacking a (1.0) ...\nSetting up a (1.0) ...', { time: TEN, level: null }],
  'Rails, with its error under a tag': ['F, [2024-03-05T10:00:00.000000 #7] FATAL -- : [a-1]   \n[a-1] Shop::Gone (no cart):\n[a-1]', { message: '[a-1] Shop::Gone (no cart):', exception: 'Shop::Gone' }],
  Loguru: head('2024-03-05 10:00:00.000 | INFO     | shop:write:42 - disk full', 'INFO', 'shop:write:42'),
  Celery: head('[2024-03-05 10:00:00,000: ERROR/MainProcess] disk full', 'ERROR', null, 'MainProcess'),
  gunicorn: head('[2024-03-05 11:00:00 +0100] [7] [CRITICAL] disk full', 'FATAL', null, '7'),
  "OpenStack's oslo.log": head('2024-03-05 10:00:00.000 7 INFO nova.compute.manager [req-1 - - - - -] disk full', 'INFO', 'nova.compute.manager', '7'),
  "the same after its file's name": head('nova.log.1.2024-03-05_13:53:08 2024-03-05 10:00:00.000 7 WARNING nova.virt [-] disk full', 'WARN', 'nova.virt', '7'),
  "Serilog's file sink": head('2024-03-05 11:00:00.000 +01:00 [WRN] disk full', 'WARN'),
  "Serilog's console": head('[10:00:00 FTL] disk full', 'FATAL', null, null, { time: null }),
  NLog: head('2024-03-05 10:00:00.0000|ERROR|Shop.Store|disk full', 'ERROR', 'Shop.Store'),
  zap: head('2024-03-05T10:00:00.000Z\terror\tstore/write.go:42\tdisk full', 'ERROR', 'store/write.go:42'),
  'zap, with a name and fields': head('2024-03-05T10:00:00.000Z\tINFO\tshop\tstore/write.go:42\tdisk full\t{"free": 0}', 'INFO', 'shop', null, { message: 'disk full\t{"free": 0}' }),
  'klog, Lmmdd hh:mm:ss.uuuuuu threadid file:line] msg': head('E0305 10:00:00.000000       7 store.go:42] disk full', 'ERROR', 'store.go:42', '7'),
  "Go's log": head('2024/03/05 10:00:00 disk full', null),
  env_logger: head('[2024-03-05T10:00:00Z WARN  shop::store] disk full', 'WARN', 'shop::store'),
  'tracing, in colour': head('\x1b[2m2024-03-05T10:00:00.000000Z\x1b[0m \x1b[32m INFO\x1b[0m \x1b[2mshop\x1b[0m\x1b[2m:\x1b[0m disk full', 'INFO', 'shop'),
  winston: head('2024-03-05T10:00:00.000Z error: disk full', 'ERROR'),
  "Rails, by Ruby's Logger": head('F, [2024-03-05T10:00:00.000000 #7] FATAL -- : disk full', 'FATAL', null, '7'),
  'Rails, with no prefix': ['Started GET "/" for 192.0.2.1 at 2024-03-05 11:00:00 +0100\nProcessing by Shop#show\nParameters: {}\nCompleted 500\n\nNameError (no):', { time: TEN, exception: 'NameError', message: 'Started GET "/" for 192.0.2.1 at 2024-03-05 11:00:00 +0100' }],
  zerolog: head('3:04PM WRN disk full', 'WARN', null, null, { time: null }),
  "Ruby's Logger, with a name": head('I, [2024-03-05T10:00:00.000000 #7]  INFO -- shop: disk full', 'INFO', 'shop', '7'),
  "Laravel, by Monolog's LineFormatter": head('[2024-03-05 10:00:00] production.EMERGENCY: disk full', 'FATAL', 'production'),
  PHP: head('[05-Mar-2024 11:00:00 Europe/Berlin] PHP Warning:  disk full', 'WARN', null, null, { message: 'PHP Warning:  disk full' }),
  "Android's threadtime": head('03-05 10:00:00.000  1702  2395 D Store   : disk full', 'DEBUG', 'Store', '2395'),
  'Android, with a tag that is a verb': head('03-05 10:00:00.000  1702  2395 D Caching: disk full', 'DEBUG', 'Caching', '2395'),
  'Android, with a tag of two words': head('03-05 10:00:00.000  1702  2395 D My Store: disk full', 'DEBUG', 'My Store', '2395'),
  "Android's time": head('03-05 10:00:00.000 W/Store( 1702): disk full', 'WARN', 'Store'),
  'PostgreSQL, %m [%p]': head('2024-03-05 11:00:00.000 CET [7] LOG:  disk full', 'INFO', null, '7'),
  'PostgreSQL, %m [%p] %q%u@%d': head('2024-03-05 10:00:00.000 UTC [7] ann@shop PANIC:  disk full', 'FATAL', 'ann@shop', '7'),
  "MySQL's error log": head('2024-03-05T10:00:00.000000Z 8 [Warning] [MY-010068] [InnoDB] disk full', 'WARN', 'InnoDB', '8'),
  "MariaDB's": head('2024-03-05  9:00:00 0 [Note] InnoDB: disk full', 'INFO', 'InnoDB', '0', { time: new Date('2024-03-05T09:00:00Z') }),
  "nginx's error log": head('2024/03/05 10:00:00 [crit] 7#8: *1 disk full', 'FATAL', null, '7#8'),
  "Apache 2.4's": head('[Tue Mar 05 10:00:00.000000 2024] [core:error] [pid 7:tid 8] [client 192.0.2.1:5] disk full', 'ERROR', 'core', 'pid 7:tid 8'),
  "Apache 2.2's": head('[Tue Mar 05 10:00:00 2024] [notice] disk full', 'INFO'),
  "Windows' CBS": head('2024-03-05 10:00:00, Info                  CBS    disk full', 'INFO', 'CBS'),
  'bars, and a clock with no padding': head('20240305-10:0:0:0|Step_Store|30002312|disk full', null, 'Step_Store', '30002312'),
  'a date with no year, by dots': head('[03.05 10:00:00] shop.exe - disk full', null, 'shop.exe'),
  "a supercomputer's": head('- 1709632800 2024.03.05 R02-M1 2024-03-05-02.00.00.675872 R02-M1 RAS KERNEL FATAL disk full', 'FATAL', 'KERNEL'),
  'syslog after a count': head('- 1709632800 2024.03.05 dn2 Mar 5 02:00:00 dn2/dn2 crond[7]: disk full', null, 'crond[7]'),
  'a count among words': head('134681 node-2 unix.hw state.unavailable 1709632800 disk full', null),
});

test.each([
  ['ERROR 3 disks are full', 'ERROR', '3 disks are full'],
  ['INFO api.example.com is down', 'INFO', 'api.example.com is down'],
  ['INFO Store - [1, 2] - a: b', 'INFO', '[1, 2] - a: b'],
  ['error reading a file', 'ERROR', 'error reading a file'],
  ['PHP Fatal error:  no memory', 'FATAL', 'PHP Fatal error:  no memory'],
  ['the user saw an ERROR page', null, 'the user saw an ERROR page'],
  ['shop.exe - example.com:80 error : no route', 'ERROR', 'example.com:80 error : no route'],
  ['INFO nova.api [req-1] [instance: 7] up', 'INFO', '[instance: 7] up'],
  ['INFO Retrying: no route', 'INFO', 'Retrying: no route'],
  ['[ERROR] Error: no route', 'ERROR', 'Error: no route'],
  ['- INFO - user: ann', 'INFO', 'user: ann'],
  ['[notice] 7#7: OS: Linux', 'INFO', 'OS: Linux'],
  ['[error] 7#7: *1 upstream: down', 'ERROR', 'upstream: down'],
  ['UTC [7] HINT:  Add a cast.', null, 'HINT:  Add a cast.'],
  ['PHP Deprecated:  null is no string', 'WARN', 'PHP Deprecated:  null is no string'],
  ['config: loaded', null, 'loaded'],
  ['log rotated', null, 'log rotated'],
  ['I am up', null, 'I am up'],
])('a message keeps its words: %s', (text, level, message) =>
  expectRecord(logOf(`2024-03-05 10:00:00 ${text}`), { level, message }, { format: 'app' }),
);

// biome-ignore format: a row for each trace
test.each([
  ['java.lang.IllegalStateException', 'failed\njava.lang.IllegalStateException: no\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException: no'],
  ['com.example.OutOfStock', 'failed\ncom.example.OutOfStock\n\tat a.B.c(B.java:1)'],
  ['java.lang.OutOfMemoryError', 'up\nException in thread "main" java.lang.OutOfMemoryError: heap\n\tat a.B.c(B.java:1)'],
  ['java.io.IOException', 'java.io.IOException: no\n\tat a.B.c(B.java:1)\nCaused by: java.net.BindException: no'],
  ['shop.Missing', 'failed\nTraceback (most recent call last):\n  File "a.py", line 1, in f\nKeyError: 1\n\nDuring handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File "a.py", line 2, in f\n    raise Missing()\nshop.Missing'],
  ['ExceptionGroup', 'failed\n  + Exception Group Traceback (most recent call last):\n  |   File "a.py", line 1, in f\n  | ExceptionGroup: many (1 sub-exception)\n  +-+---------------- 1 ----------------\n    | Traceback (most recent call last):\n    | KeyError: 1\n    +----------------\ndone'],
  ['f.<locals>.Missing', 'failed\nTraceback (most recent call last):\n  File "a.py", line 1, in f\nf.<locals>.Missing: no'],
  ['Error', 'Error: no\n    at f (/app/a.js:1:2)'],
  ['NotFound', 'NotFound [Error]: no\n    at f (/app/a.js:1:2)'],
  ['Shop::Gone', 'cart: [a-1] Shop::Gone (no cart):'],
  ['System.Data.SqlClient.SqlException', 'failed\nSystem.Data.SqlClient.SqlException (0x80131904): no\n ---> System.IO.IOException: no\n   at A.B() in B.cs:line 1'],
  ['TypeError', 'TypeError [ERR_INVALID_ARG_TYPE]: no\n    at f (/app/a.js:1:2)'],
  ['Error', 'failed\nError: no\n    at f (/app/a.js:1:2)'],
  ['panic', 'up\npanic: runtime error: index out of range [1]\n\ngoroutine 1 [running]:\nmain.main()\n\t/app/a.go:1 +0x1d'],
  ['panic', 'http: panic serving 192.0.2.1:5: no\ngoroutine 7 [running]:\nmain.f()'],
  ['ActiveRecord::RecordNotFound', "\nActiveRecord::RecordNotFound (Couldn't find User):\n\napp/a.rb:1:in 'show'"],
  ['NoMethodError', "undefined method 'a' for nil (NoMethodError)\na.rb:1:in 'f'"],
  ['App\\Missing', 'PHP Fatal error:  Uncaught App\\Missing: no in /app/a.php:1\nStack trace:\n#0 {main}'],
  ['App\\Missing', 'no {"exception":"[object] (App\\\\Missing(code: 0): no at /app/a.php:1)\n[stacktrace]\n#0 {main}\n"}'],
  [null, 'Error: no disk, says the ErrorHandler'],
  [null, 'settings\nName: shop\n  size: 1'],
])('the exception is %s', (exception, text) => expectRecord(logOf(`2024-03-05 10:00:00 [ERROR] ${text}`), { exception }));

test("MySQL's slow log has an event for each query", async () => {
  const banner = [
    '/usr/sbin/mysqld, Version: 8.4.0 (MySQL). started with:',
    'Tcp port: 3306  Unix socket: /a.sock',
    'Time                 Id Command    Argument',
  ];
  const slow = (seconds, ...lines) => [
    '# User@Host: ann[ann] @ localhost []  Id:     8',
    `# Query_time: ${seconds}  Lock_time: 0.000000 Rows_sent: 1  Rows_examined: 1`,
    ...lines,
  ];
  const input = logOf(
    ...banner,
    '# Time: 2024-03-05T10:00:00.000000Z',
    ...slow('2.500000', 'use shop;', 'SET timestamp=1709632797;', 'SELECT 1 /*', '2024-03-05 10:00:00 */;'),
    ...slow('0.250000', 'SET timestamp=1709632800;', 'SELECT 2;'),
    ...banner,
    '# Time: 240305 10:00:00',
    ...slow('1.000000', 'SET timestamp=1709632799;', 'SET a=1;'),
  );
  for (const splitBytes of [undefined, 50, 130]) {
    const { rows, counters } = await query('SELECT time, duration, thread, message FROM log', { input, splitBytes });
    expect(rows.map(Object.values)).toEqual([
      [TEN, 2.5, '8', 'SELECT 1 /*\n2024-03-05 10:00:00 */;'],
      [TEN, 0.25, '8', 'SELECT 2;'],
      [TEN, 1, '8', 'SET a=1;'],
    ]);
    expect(counters).toMatchObject({ records: 3, header_lines: 6, continued_lines: 13 });
  }
});

test('a line with no time has the level that it begins with', async () => {
  const input = logOf(
    'WARNING:root:slow',
    '[INFO] up',
    'ERROR no disk',
    'ValueError: ERROR',
    'Error rates',
    'INFO_URL=a',
  );
  expect((await valuesOf('SELECT level FROM log', input)).flat()).toEqual(['WARN', 'INFO', 'ERROR', null, null, null]);
});

describe('months', () => {
  const LOCALES = 'en de de-AT fr es it pt nl sv da nb pl cs ro hu tr ru uk el zh'.split(' ');
  const MONTHS = Array.from({ length: 12 }, (_, month) => new Date(Date.UTC(2024, month, 5, 10)));

  test.each(LOCALES)('are read as %s writes them', async (locale) => {
    const names = ['short', 'long'].flatMap((month) =>
      [{}, { day: 'numeric' }].flatMap((day) => {
        const format = new Intl.DateTimeFormat(locale, { month, ...day });
        // Some locales have only a number beside a day.
        const nameOf = (date) => format.formatToParts(date).find(({ type }) => type === 'month').value;
        return MONTHS.map((date) => [nameOf(date).replace(/^\d+$/, '$&月'), date]);
      }),
    );
    const layouts = {
      syslog: (name) => `${name}  5 10:00:00 gw sshd[7]: up`,
      app: (name) => `05-${name}-2024 10:00:00.000 INFO [main] up`,
      access: (name) => `192.0.2.1 - - [05/${name}/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5`,
    };
    for (const [format, layout] of Object.entries(layouts)) {
      const input = logOf(...names.map(([name]) => layout(name)));
      expect((await inspect({ input })).format).toBe(format);
      expect(await valuesOf('SELECT time FROM log', input, { year: 2024 })).toEqual(names.map(([, date]) => [date]));
    }
  });

  test.each([
    '三月 05, 2024 10:00:00 上午',
    '2024年3月5日 上午10:00:00',
    'Di 5. Mär 11:00:00 CET 2024',
    'mar. 5 mars 2024 10:00:00',
    '5 de marzo de 2024 10:00:00',
  ])('%s', (time) => expectRecord(logOf(`${time} INFO up`), { time: TEN, message: 'up' }));
});

test.each([
  [['03/05/2024', '03/25/2024'], 3],
  [['03/05/2024', '25/05/2024'], 5],
  [['03/05/24', '03/25/24'], 3],
  [['24/05/24', '25/05/24'], 5],
])('the order of %s is that which the dates show', async (dates, month) => {
  const [first, last] = dates.map((date) => `${date} 10:00:00 INFO up`);
  const before = dates[0].length === 10 ? Array(3000).fill(first) : [first];
  expect(await valuesOf('SELECT DISTINCT year(time), month(time) FROM log', logOf(...before, last))).toEqual([
    [2024, month],
  ]);
});

test('dates that show no order are no times, and a condition on time says so', async () => {
  const input = logOf('03/05/2024 10:00:00 INFO up');
  await expect(query('SELECT 1 FROM log', { input, since: '2024-01-01' })).rejects.toThrow(
    'its day or its month first',
  );
});

test('--year is that of the first event, and a container gives a clock its date', async () => {
  const input = logOf('I1231 10:00:00.000000 7 a.go:1] up', 'I0101 10:00:00.000000 7 a.go:1] up');
  expect(await valuesOf('SELECT year(time) FROM log', input, { year: 2023 })).toEqual([[2023], [2024]]);
  await expectRecord(logOf('2024-03-05T10:00:00Z stdout F 11:00:00 INFO up'), { time: TEN, message: 'up' });
  const { notices } = await query('SELECT time FROM log', { input: logOf('11:00:00 INFO up') });
  expect(notices.join()).toContain("'11:00:00' has no date");
});

describe('detection', () => {
  const EVENT = '2024-03-05 10:00:00,000 ERROR [main] a.B - failed';

  test.each([
    ['Java', '\tat a.B.c(B.java:1)'],
    ['Python', '  File "a.py", line 1, in f'],
    ['PHP', '#0 /app/a.php(1): f(1, 2)'],
  ])('finds a log that is nearly all traces of %s', async (_name, frame) => {
    const trace = Array(300).fill(frame);
    expect(await formatOf(EVENT, ...trace, EVENT, ...trace)).toBe('app');
    expect(await formatOf(...trace, EVENT, ...trace)).toBe('app');
  });

  test.each([
    ['syslog', ['2024-03-05T10:00:00Z gw shop[7]: ERROR no']],
    ['csv', ['2024-03-05 10:00:00,INFO,1', '2024-03-05 10:00:01,WARN,2']],
    ['tsv', ['time\tlevel\tn', '2024-03-05T10:00:00Z\tINFO\t1']],
    ['tsv', ['2024-03-05T10:00:00Z\tann\t1', '2024-03-05T10:00:00Z\tbo\t2']],
    ['access', [...Array(9).fill('2024/03/05 10:00:00 [notice] 1#1: up'), LINE]],
    ['lines', ['one', 'two', 'three', 'four', 'five', '2024-03-05 10:00:00 six']],
  ])('leaves %s its logs', async (format, lines) => expect(await formatOf(...lines)).toBe(format));

  test.each([
    ['app', EVENT, 3000],
    ['app', EVENT, 100_000],
    ['access', LINE, 3000],
  ])('finds %s after a long banner, be it plain, packed or piped', (format, line, count) => {
    const text = `${'starting\n'.repeat(1500)}${`${line}\n`.repeat(count)}`;
    const args = ['summary', '--max-skipped', '100%'];
    const packed = gzipSync(text);
    const runs = [text, packed].flatMap((input) => [
      logfold([...args, fileWith(input)]),
      logfold([...args, '-'], { input }),
    ]);
    const records = (count + Number(format === 'app')).toLocaleString('en');
    for (const { stdout } of runs) expect(stdout).toMatch(new RegExp(`\\(${format}\\)[^]* ${records} records`));
  });

  test('a rotation that begins with other text is read too', () => {
    const folder = scratch({ 'a.log.1.gz': gzipSync(`${'starting\n'.repeat(5000)}${EVENT}\n`), 'a.log': `${EVENT}\n` });
    expect(logfold(['count', '--level', 'error', folder]).stdout).toBe('2\n');
  });

  test("a server's large error log does not take the folder from its access log", () => {
    const folder = scratch({ 'access.log': `${LINE}\n`, 'error.log': `${EVENT}\n`.repeat(50) });
    expect(logfold(['count', folder]).stdout).toBe('1\n');
  });
});

test.each([
  ['access', `192.0.2.1 - - [05/Mar/2024 10:00:00] "\x1b[33mGET /a HTTP/1.1\x1b[0m" 404 -`, LINE, 'method', 'GET'],
  ['logfmt', '\x1b[36mlevel\x1b[0m=\x1b[1;31merror\x1b[0m n=1', 'level=info n=1', 'level', 'error'],
  ['json', '\x1b[31m{"a":"b"}\x1b[0m', '{"a":"c"}', 'a', 'b'],
  [
    'syslog',
    'Mar  5 10:00:00 gw \x1b[01;31m\x1b[Ksshd\x1b[m\x1b[K[7]: up',
    'Mar  5 10:00:00 gw cron[7]: up',
    'program',
    'sshd',
  ],
  ['tsv', '\x1b[31m1\x1b[0m\t2', '3\t4', 'c1', '1'],
  ['app', '\x1b[31m2024-03-05 10:00:00 ERROR no\x1b[0m', '2024-03-05 10:00:00 INFO up', 'level', 'ERROR'],
])('colours hide nothing in %s, be they in the sample or not', async (format, coloured, plain, column, value) => {
  for (const before of [0, 1500]) {
    const input = logOf(...Array(before).fill(plain), coloured, coloured);
    expect((await inspect({ input })).format).toBe(format);
    expect((await valuesOf(`SELECT ${column} FROM log`, input)).slice(before)).toEqual([[value], [value]]);
  }
});
