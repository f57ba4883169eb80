// The gzip decoder against zlib.

import { constants, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { unpack } from '../../src/storage/unpack/gzip.ts';
import { checkFile, checkStream, unpacked } from '../fuzz/gzip.ts';
import { anyText, deflatedByZlib, gzipHeader, gzipTrailer } from '../reference/deflate.ts';
import { Random } from '../sql/differential/random.ts';

async function expectRead(random, text, settings) {
  const archive = Buffer.concat([gzipHeader(random), await deflatedByZlib(random, text, settings), gzipTrailer(text)]);
  expect(text.equals(await unpacked(random, archive)), JSON.stringify(settings)).toBe(true);
}

test('every level, strategy and window is read', async () => {
  const random = new Random(1);
  for (let level = 0; level <= 9; level++)
    for (let strategy = 0; strategy <= constants.Z_FIXED; strategy++)
      for (let windowBits = 9; windowBits <= 15; windowBits++)
        await expectRead(random, anyText(random, 2 ** windowBits * 1.5), { level, strategy, windowBits });
});

test.each([0, 1, 6])('a text of many blocks is read at level %i', async (level) => {
  const random = new Random(level);
  for (let left = 3; left > 0; left--) await expectRead(random, anyText(random, 2_500_000), { level });
});

test('the checksum is right around the length from which it is folded', async () => {
  const random = new Random(1);
  for (let bytes = 9590; bytes < 9680; bytes++) await expectRead(random, anyText(random, bytes), { level: 1 });
});

test.each([
  ['streams', checkStream],
  ['files', checkFile],
])('exactly those %s are read that zlib reads', async (_kind, check) => {
  const counts = { read: 0, refused: 0 };
  for (let seed = 0; seed < 500; seed++) counts[await check(new Random(seed))]++;
  expect(Math.min(counts.read, counts.refused)).toBeGreaterThan(100);
});

test('members of any length may follow tiny ones', async () => {
  const random = new Random(1);
  const texts = [200, 300, 900, 100, 1030, 200, 70_000, 0, 150, 2_000_000, 400].map((bytes) => anyText(random, bytes));
  const archive = Buffer.concat(texts.map((text) => gzipSync(text)));
  expect(Buffer.concat(texts).equals(await unpacked(random, archive))).toBe(true);
});

test('a match cannot reach into the member before', async () => {
  const random = new Random(1);
  const text = anyText(random, 500);
  const leaning = await deflatedByZlib(random, text, { level: 6, strategy: 0, windowBits: 15, dictionary: text });
  const archive = Buffer.concat([gzipSync(text), gzipHeader(random), leaning, gzipTrailer(text)]);
  await expect(unpacked(random, archive)).rejects.toThrow(/distance is invalid/);
});

test('what has been flushed is given before more is read', async () => {
  let text = '';
  async function* reads() {
    yield gzipSync('one\ntwo\n', { finishFlush: constants.Z_PARTIAL_FLUSH });
    throw new Error(`asked for more after ${text}`);
  }
  const reading = async () => {
    for await (const block of unpack(reads(), { likelyBytes: 1 << 20 })) text += Buffer.from(block);
  };
  await expect(reading()).rejects.toThrow('asked for more after one\ntwo\n');
});
