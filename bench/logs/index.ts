import { execFileSync } from 'node:child_process';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { cp, mkdir, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { CACHE, cached } from '../cache.ts';
import { jsonLines, ORDERS_HEADER, orderLines, VARIED_LINES } from './application.ts';
import { log4jEvents } from './java.ts';
import { distinctKeys } from './keys.ts';
import { routerLines, telecomLines } from './network.ts';
import { Random } from './random.ts';
import * as shapes from './shapes.ts';
import type { LineMaker } from './values.ts';
import { accessLines, LONG_PATHS, trackinfoLines } from './web.ts';

export interface Scale {
  readonly megabytes: number;
  readonly seed: number;
  /** How many times the log is repeated. */
  readonly copies?: number;
}

/** Gives the path of a log, which is generated on first use. */
export type Log = (scale: Scale) => Promise<string>;

const START = Date.UTC(2026, 2, 5);
const DAY = 24 * 3600 * 1000;
const WEEK = 7 * DAY;
const MOST_BLOCK_LINES = 200;
const ROTATIONS = 8;
const DAYS_A_YEAR = 365;
const SMALL_FILES = 10_000;
const KEYS_A_MEGABYTE = 50_000;

/** Blocks of whole lines, about `bytes` in all, whose times advance evenly over `span` milliseconds. */
function* blocks(line: LineMaker, bytes: number, start = START, span = WEEK): Generator<Buffer> {
  for (let written = 0; written < bytes; ) {
    let text = '';
    for (let count = 0; count < MOST_BLOCK_LINES && written + text.length < bytes; count++) {
      text += `${line(start + Math.floor(((written + text.length) / bytes) * span))}\n`;
    }
    const block = Buffer.from(text);
    written += block.length;
    yield block;
  }
}

/** A file is joined to itself, with its header once. A folder gets more files. */
async function writeCopies(source: string, copies: number, path: string, header = ''): Promise<void> {
  for (let copy = 0; copy < copies; copy++) {
    if (statSync(source).isDirectory()) {
      for (const name of await readdir(source))
        await cp(join(source, name), join(path, `${copy}-${name}`), { preserveTimestamps: true });
    } else {
      const start = copy === 0 ? 0 : Buffer.byteLength(header);
      await pipeline(
        createReadStream(source, { start, highWaterMark: 8 << 20 }),
        createWriteStream(path, { flags: 'a', flush: true }),
      );
    }
  }
}

/** Such logs are large, so the cache keeps only the last. */
function repeated(source: string, copies: number, header: string): Promise<string> {
  return cached(`repeated-${copies}x-${basename(source)}`, async (path) => {
    for (const name of await readdir(CACHE))
      if (name.startsWith('repeated-')) await rm(join(CACHE, name), { recursive: true });
    await writeCopies(source, copies, path, header);
  });
}

function log(name: string, write: (path: string, scale: Scale) => Promise<unknown>, header = ''): Log {
  return async ({ megabytes, seed, copies = 1 }) => {
    const once = await cached(`${megabytes}M-seed${seed}-${name}`, (path) => write(path, { megabytes, seed }));
    return copies > 1 ? repeated(once, copies, header) : once;
  };
}

function generated(name: string, lines: (random: Random) => LineMaker, header = ''): Log {
  async function write(path: string, { megabytes, seed }: Scale): Promise<void> {
    await writeFile(path, header);
    await writeFile(path, blocks(lines(new Random(seed)), megabytes * 1e6), { flag: 'a' });
  }
  return log(name, write, header);
}

export const access = generated('access.log', accessLines);
export const longPaths = generated('long-paths.log', (random) => accessLines(random, LONG_PATHS));
export const fewPhones = generated('traffic-20k.dat', (random) => telecomLines(random, 20_000));
export const manyPhones = generated('traffic-1m.dat', (random) => telecomLines(random, 1_000_000));
export const router = generated('router.log', routerLines);
export const shop = generated('shop.txt', trackinfoLines);
export const application = generated('app.jsonl', jsonLines);
export const variedJson = generated('varied.jsonl', (random) => jsonLines(random, VARIED_LINES));
export const log4j = generated('log4j.log', log4jEvents);
export const orders = generated('orders.csv', orderLines, `${ORDERS_HEADER}\n`);

export const longKeys = generated('long-urls.log', shapes.longUrls);
export const distinctRequests = generated('distinct-urls.log', shapes.distinctUrls);
export const chinese = generated('chinese.log', shapes.chineseUrls);
export const junk = generated('junk.log', shapes.withMuchJunk);
export const shuffled = generated('shuffled.log', shapes.inRandomOrder);
export const docker = generated('docker.log', shapes.inDocker);
export const logfmt = generated('app.logfmt', shapes.asLogfmt);
export const tsv = generated('requests.tsv', shapes.asTsv, shapes.TSV_HEADER);
export const w3c = generated('w3c.log', shapes.asW3c, shapes.W3C_HEADER);
export const alb = generated('alb.log', shapes.asAlb);
export const s3 = generated('s3.log', shapes.asS3);
export const envoy = generated('envoy.log', shapes.asEnvoy);
export const haproxy = generated('haproxy.log', shapes.asHaproxy);
export const zeek = generated('zeek.log', shapes.asZeek, shapes.ZEEK_HEADER);

export const smallFiles = log('small-files', async (path, { megabytes, seed }) => {
  await mkdir(path);
  const line = accessLines(new Random(seed));
  const span = WEEK / SMALL_FILES;
  for (let index = 0; index < SMALL_FILES; index++) {
    const lines = blocks(line, (megabytes * 1e6) / SMALL_FILES, START + index * span, span);
    await writeFile(join(path, `access-${index}.log`), lines);
  }
});

/** A web server's, a service's and a router's log of the same week. */
export const threeLogs = log('three-logs', async (path, { megabytes, seed }) => {
  await mkdir(path);
  const makers = { 'access.log': accessLines, 'app.log': log4jEvents, 'router.log': routerLines };
  for (const [name, lines] of Object.entries(makers))
    await writeFile(join(path, name), blocks(lines(new Random(seed)), (megabytes * 1e6) / 3));
});

const ARCHIVE_ENDINGS = { gzip: 'gz', zstd: 'zst', xz: 'xz', bzip2: 'bz2' };

/** The access log as one archive, or a tenth of it for the programs that are slow to unpack. */
export function packedBy(program: keyof typeof ARCHIVE_ENDINGS): Log {
  return log(`access.log.${ARCHIVE_ENDINGS[program]}`, async (path, scale) => {
    const whole = await access(scale);
    const source = program === 'xz' || program === 'bzip2' ? await tenthOf(whole) : whole;
    execFileSync('sh', ['-c', '"$0" -c "$1" > "$2"', program, source, path]);
  });
}

/** 50 million distinct keys at the scale of 1 GB. */
export const keys = log('keys.log', (path, { megabytes, seed }) =>
  writeFile(path, distinctKeys(megabytes * KEYS_A_MEGABYTE, seed)),
);

/** The first tenth of a log. */
export function tenthOf(input: string): Promise<string> {
  return cached(`${basename(input)}.tenth`, (path) =>
    pipeline(createReadStream(input, { end: Math.floor(statSync(input).size / 10) }), createWriteStream(path)),
  );
}

export const twentyLines = log('access-20-lines.log', (path, { seed }) => {
  const line = accessLines(new Random(seed));
  return writeFile(path, Array.from({ length: 20 }, (_, second) => `${line(START + second * 1000)}\n`).join(''));
});

export const tenfold = log('access-tenfold.log', async (path, scale) => writeCopies(await access(scale), 10, path));

export const inGbk = log('chinese.gbk', async (path, scale) => {
  execFileSync('iconv', ['-f', 'UTF-8', '-t', 'GBK', '-o', path, await chinese(scale)]);
});

/** A folder of gzip files, each last changed at the end of its span. The scale is their size once inflated. */
function rotatedOver(name: string, files: number, first: number, span: number): Log {
  return log(name, async (path, { megabytes, seed }) => {
    await mkdir(path);
    const line = accessLines(new Random(seed));
    for (let index = 0; index < files; index++) {
      const file = join(path, `access.log.${files - index}.gz`);
      const start = first + index * span;
      await pipeline(blocks(line, (megabytes * 1e6) / files, start, span), createGzip(), createWriteStream(file));
      await utimes(file, new Date(start + span), new Date(start + span));
    }
  });
}

export const rotated = rotatedOver('rotated', ROTATIONS, START, WEEK / ROTATIONS);
export const year = rotatedOver('year', DAYS_A_YEAR, START - DAYS_A_YEAR * DAY, DAY);
/** What `--since 1d` means at the end of that year. */
export const LAST_DAY = new Date(START - DAY).toISOString().slice(0, 10);
