// Sound and damaged gzip files, in reads of any size. Each must give zlib's text, or fail where zlib does.

import assert from 'node:assert/strict';
import { gunzipSync, inflateRawSync } from 'node:zlib';
import { unpack } from '../../src/storage/unpack/gzip.ts';
import { anySize, anyText, deflatedByHand, deflatedByZlib, gzipHeader, gzipTrailer } from '../reference/deflate.ts';

export async function unpacked(random, archive) {
  const readBits = random.between(archive.length < 3000 ? 0 : 8, 20);
  async function* reads() {
    for (let at = 0, end = 0; at < archive.length; at = end) {
      end += 1 + anySize(random, readBits);
      yield Buffer.from(archive.subarray(at, end));
    }
  }
  const blocks = [];
  for await (const block of unpack(reads(), { likelyBytes: anySize(random, 22) })) blocks.push(Buffer.from(block));
  return Buffer.concat(blocks);
}

function damage(random, bytes) {
  // Headers are where most of the rules are.
  const at = random.pick([
    Math.min(anySize(random, 7), bytes.length - 1),
    random.below(bytes.length),
    bytes.length - 1,
  ]);
  const [before, after] = [bytes.subarray(0, at), bytes.subarray(at + 1)];
  const flipped = [before, Buffer.of(bytes[at] ^ (1 << random.below(8))), after];
  return Buffer.concat(random.pick([flipped, flipped, flipped, [before], [before, after], [bytes, after]]));
}

function attempt(call) {
  try {
    return call();
  } catch (error) {
    if (!error.code?.startsWith('Z_')) throw error;
    return { code: error.code };
  }
}

const anyStream = (random, slipShare) =>
  random.chance(0.5) ? deflatedByHand(random, slipShare) : deflatedByZlib(random, anyText(random, anySize(random, 17)));

/** The trailer is made to fit, or the checksum would hide a stream that was wrongly taken. */
export async function checkStream(random) {
  const made = await anyStream(random, 0.1);
  const stream = Buffer.concat([random.chance(0.6) ? damage(random, made) : made, anyText(random, 600)]);
  const { buffer: text, engine, code } = attempt(() => inflateRawSync(stream, { info: true }));
  if (code) {
    const reason = code === 'Z_BUF_ERROR' ? /cut short|is invalid/ : /is invalid/;
    await assert.rejects(unpacked(random, Buffer.concat([gzipHeader(random), stream])), reason);
    return 'refused';
  }
  const archive = Buffer.concat([gzipHeader(random), stream.subarray(0, engine.bytesWritten), gzipTrailer(text)]);
  assert.ok(text.equals(await unpacked(random, archive)), 'the text differs');
  return 'read';
}

export async function checkFile(random) {
  const parts = [];
  for (let left = random.between(1, 3); left > 0; left--) {
    const stream = await anyStream(random, 0);
    parts.push(gzipHeader(random), stream, gzipTrailer(inflateRawSync(stream)));
  }
  parts.push(Buffer.alloc(random.chance(0.3) ? 1 + anySize(random, 10) : 0));
  const spoilt = random.below(parts.length * 2);
  const archive = Buffer.concat(parts.map((part, index) => (index === spoilt ? damage(random, part) : part)));
  const { buffer: text, engine } = attempt(() => gunzipSync(archive, { info: true }));
  // zlib stops without a word at a zero after a member, whatever follows that.
  if (!text || archive.subarray(engine.bytesWritten).some((byte) => byte !== 0)) {
    await assert.rejects(unpacked(random, archive), /the gzip data is (damaged|cut short)/);
    return 'refused';
  }
  assert.ok(text.equals(await unpacked(random, archive)), 'the text differs');
  return 'read';
}

export const fuzzGzip = (random) => random.pick([checkStream, checkFile])(random);
