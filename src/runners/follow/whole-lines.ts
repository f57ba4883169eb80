import { MAX_LINE_BYTES } from '../../kernel/assembly/codes.ts';

const LF = 0x0a;
const CR = 0x0d;

/** Holds back a line until it has ended. `keepsRest` decides on one that is still open when the blocks end. */
export async function* wholeLines(
  blocks: AsyncIterable<Uint8Array>,
  keepsRest: (bytes: number) => boolean,
): AsyncGenerator<Uint8Array> {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  for await (const block of blocks) {
    const lineEnd = block.findLastIndex((byte) => byte === LF || byte === CR) + 1;
    // A line past the limit is skipped whatever follows, and need not be held.
    const end = lineEnd === 0 && heldBytes > MAX_LINE_BYTES ? block.length : lineEnd;
    // A block does not outlast its use.
    const rest = Buffer.from(block.subarray(end));
    if (end > 0) {
      yield held.length > 0 ? Buffer.concat([...held, block.subarray(0, end)]) : block.subarray(0, end);
      [held, heldBytes] = [[], 0];
    }
    if (rest.length > 0) held.push(rest);
    heldBytes += rest.length;
  }
  if (heldBytes > 0 && keepsRest(heldBytes)) yield Buffer.concat(held);
}
