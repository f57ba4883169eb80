/** The first bytes of a stream, as many as it takes to decide on them, and the whole stream still to be read. */
export async function peek(
  blocks: AsyncGenerator<Uint8Array>,
  isUndecided: (head: Uint8Array) => boolean,
): Promise<[head: Uint8Array, all: AsyncGenerator<Uint8Array>]> {
  let head: Uint8Array = new Uint8Array(0);
  while (isUndecided(head)) {
    // A block may last only until the next.
    if (head.length > 0) head = Buffer.from(head);
    const { done, value } = await blocks.next();
    if (done) break;
    head = head.length > 0 ? Buffer.concat([head, value]) : value;
  }
  async function* all(): AsyncGenerator<Uint8Array> {
    if (head.length > 0) yield head;
    yield* blocks;
  }
  return [head, all()];
}
