import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { query } from '../../dist/index.js';
import { listInputs } from '../../src/source/listing/list-inputs.ts';
import { openStream } from '../../src/storage/open-stream.ts';
import { shell } from '../cli/shell.ts';
import { fileWith, scratch } from '../support/helpers.ts';

const TEXT = 'one\ntwo\n';
// TEXT, as each format's own tool packs it.
const ARCHIVES = {
  gzip: gzipSync(TEXT),
  zstd: Buffer.from('KLUv/QRYQQAAb25lCnR3bwrmpg5A', 'base64'),
  bzip2: Buffer.from('QlpoOTFBWSZTWacUK3cAAALBgAAQAgGEgCAAIYAMAjj1G4u5IpwoSFOKFbuA', 'base64'),
  xz: Buffer.from('/Td6WFoAAATm1rRGAgAhARYAAAB0L+WjAQAHb25lCnR3bwoAUauer1d1cEkAASAIuxnZux+2830BAAAAAARZWg==', 'base64'),
};
const LINES = "logfold sql 'SELECT line FROM log' --format lines";

async function open(pieces, options = {}) {
  const [{ file }] = await listInputs([join(scratch({ 'a.log': Buffer.concat(pieces) }), 'a.log')], []);
  return openStream(file, options);
}

async function textOf(pieces, options = {}) {
  const blocks = [];
  for await (const block of await open(pieces, options)) blocks.push(block);
  return Buffer.concat(blocks).toString();
}

function linesOf(pieces, options = {}) {
  const input = pieces.map((piece) => fileWith(piece));
  return query('SELECT line FROM log', { input, format: 'lines', ...options }).then(({ rows }) =>
    rows.map(({ line }) => `${line}\n`).join(''),
  );
}

const unpacked = (pieces, options) => linesOf([Buffer.concat(pieces)], options);

function pack(command, text) {
  const [program, ...args] = command.split(' ');
  return execFileSync(program, args, { input: text, maxBuffer: 1 << 28 });
}

/** So many bytes of lines, which repeat parts of earlier ones from near and far. */
function sampleText(bytes) {
  let seed = 1;
  const random = (limit) => {
    seed = (seed * 48_271) % 0x7fffffff;
    return seed % limit;
  };
  const lines = ['x'];
  for (let length = 0; length < bytes; length += lines.at(-1).length)
    lines.push(`${random(1e9).toString(36)}${'='.repeat(random(9))}${lines[random(lines.length)].slice(0, 90)}`);
  return `${lines.join('\n').slice(0, bytes - 2)}x\n`;
}

describe.each(Object.entries(ARCHIVES))('%s', (program, archive) => {
  test('joined streams and padding are read', async () => {
    const padding = Buffer.alloc(1 << 17);
    expect(await unpacked([archive, archive, padding])).toBe(TEXT + TEXT);
    expect(await unpacked([archive, pack(program, ''), archive])).toBe(TEXT + TEXT);
    if (program !== 'gzip') expect(await unpacked([archive, padding, archive])).toBe(TEXT + TEXT);
  });

  test('a cut anywhere in a later stream is an error', async () => {
    for (let length = 1; length < archive.length; length++) {
      await expect(unpacked([archive, archive.subarray(0, length)])).rejects.toThrow(/a\.log.*--exclude/);
    }
  });

  test('a changed byte, or text after the end, is an error', async () => {
    const changed = archive.map((byte, index) => (index === archive.length >> 1 ? byte ^ 1 : byte));
    const appended = Buffer.from('a line that was appended\n');
    for (const pieces of [[changed], [archive, appended], [archive, Buffer.alloc(1 << 17), appended]]) {
      await expect(unpacked(pieces)).rejects.toThrow(/damaged|cut short/);
    }
  });

  test.each([14, 15, 16, 17, 18, 20, 21])('texts of about 2^%i bytes are read, alone and joined', async (power) => {
    const texts = [-1, 0, 1].map((more) => sampleText(2 ** power + more));
    const archives = texts.map((text) => pack(`${program} -1`, text));
    const all = texts.join('');
    expect((await linesOf(archives)) === all).toBe(true);
    expect(shell(`cat a | ${LINES}`, scratch({ a: Buffer.concat(archives) })).stdout === all).toBe(true);
  });

  test('several are read at once, from files and from pipes', async () => {
    const texts = [40_000, 300_000, 700_000].map(sampleText);
    const [a, b, c] = texts.map((text) => pack(program, text));
    expect(String(await Promise.all([a, b, c].map((one) => linesOf([one])))) === String(texts)).toBe(true);
    expect(shell(`${LINES} <(cat a) b <(cat c)`, scratch({ a, b, c })).stdout === texts.join('')).toBe(true);
  });

  test('the command knows it on a pipe that splits its signature', () => {
    const script = `(head -c 1 a; sleep 0.3; tail -c +2 a) | ${LINES}`;
    expect(shell(script, scratch({ a: archive })).stdout).toBe(TEXT);
  });
});

test.each([
  'xz --check=none',
  'xz --check=crc32',
  'xz --check=sha256',
  'xz -9e',
  'xz -T2 --block-size=100000',
  'xz --lzma2=dict=4KiB,lc=0,lp=4,pb=4',
  'xz --lzma2=dict=96KiB,lc=4,pb=0',
  'xz --lzma2=dict=192MiB,mf=hc3',
  'zstd --long=31',
  'zstd --no-check --stream-size=600000',
  'pzstd',
])('what `%s` writes is read', async (command) => {
  const text = sampleText(600_000);
  expect((await unpacked([pack(command, text)], { memory: 96 << 20 })) === text).toBe(true);
});

test('xz chunks that are stored as they are may lie between coded ones', () => {
  const noise = createHash('shake256', { outputLength: 200_000 }).digest();
  const text = Buffer.concat([noise, Buffer.from(sampleText(300_000)), noise.toReversed(), Buffer.from(TEXT)]);
  const cwd = scratch({ a: text, b: pack('xz --lzma2=dict=128KiB', text) });
  expect(shell(`cmp <(${LINES} a) <(${LINES} b) && ${LINES} b | tail -n 1`, cwd).stdout).toBe('two\n');
});

test('a change to any byte of an xz file after its signature is an error', async () => {
  const archive = pack('xz -T2 --block-size=150', sampleText(300));
  for (let at = 6; at < archive.length; at++)
    await expect(unpacked([archive.with(at, archive[at] ^ (1 << (at % 8)))])).rejects.toThrow(/damaged|cut short/);
});

test.each(['zstd -1 --long=28', 'xz --lzma2=preset=0,dict=96MiB'])(
  'the window of `%s` is refused only if it fills more than --memory allows',
  (command) => {
    const cwd = scratch({ a: pack(command, sampleText(1 << 20).repeat(20)) });
    for (const input of ['a', '< <(cat a)']) {
      const count = (memory) => shell(`logfold sql 'SELECT count(*) FROM log' --memory ${memory} ${input}`, cwd);
      const { status, stderr } = count('96M');
      expect([status, stderr]).toEqual([1, expect.stringMatching(/window takes (256|96) MiB, so raise --memory by/)]);
      expect(count(`${96 + Number(/by (\d+)M/.exec(stderr)[1])}M`).status).toBe(0);
    }
  },
);

test('a small archive of much text comes in small blocks', async () => {
  const sizes = [];
  for await (const block of await open([gzipSync(Buffer.alloc(32 << 20, 'a'))])) sizes.push(block.length);
  expect(sizes.reduce((sum, size) => sum + size)).toBe(32 << 20);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(2 << 20);
});

test('text that starts as an archive does is still text', async () => {
  expect(await textOf([Buffer.from('BZh9 is a name\n')])).toBe('BZh9 is a name\n');
});

test('a character that lies across two reads is decoded whole', async () => {
  const gbk = Buffer.from(`78${'d6d0'.repeat(20_000)}`, 'hex');
  expect(await textOf([gbk], { encoding: 'gbk' })).toBe(`x${'中'.repeat(20_000)}`);
});

test.each(['gbk', 'gb18030', 'big5', 'shift_jis', 'euc-jp', 'euc-kr', 'latin1', 'iso-2022-jp', 'utf-16le'])(
  'long stretches of ASCII in %s are read as its decoder reads them',
  async (encoding) => {
    // Whole and broken characters lie at, and across, the ends of reads and stretches.
    const others = ['d6d0', '8140', '81308130', '8130', '81', '8fb0', '1b2442', '1a1c7f5c7e'];
    const bytes = Buffer.alloc(4 << 20, '0 plain text\n');
    for (let index = 1; index * (48 << 10) < bytes.length; index++)
      if (index % 5 < 2) bytes.write(others[index % others.length], index * (48 << 10) - (index % 3), 'hex');
    const expected = Buffer.from(new TextDecoder(encoding).decode(bytes, { stream: true })).toString();
    expect((await textOf([bytes], { encoding })) === expected).toBe(true);
  },
);

test('an unknown encoding is a wrong call', () => {
  const result = shell(`${LINES} --encoding klingon a`, scratch({ a: TEXT }));
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('klingon') });
});

test.each(['utf-16le', 'utf-16be'])('a byte order mark picks %s, unless an encoding is given', (encoding) => {
  const cwd = scratch({ text: '\uFEFFnaïve 中\r\ntwo\r\n' });
  const bytewise = '(head -c 1 a; sleep 0.3; tail -c +2 a)';
  const script = `iconv -t ${encoding} text > a; gzip -k a; ${LINES} a; ${LINES} a.gz; ${bytewise} | ${LINES}`;
  expect(shell(script, cwd)).toMatchObject({ stdout: 'naïve 中\ntwo\n'.repeat(3), stderr: '' });
  expect(shell(`${LINES} a --encoding utf-8`, cwd).stderr).toContain(`add --encoding ${encoding}`);
});
