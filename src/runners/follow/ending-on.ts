const LAST_READ_MS = 50;
const ALL_LAST_READS_MS = 1000;

/** Ends a pipe's blocks on a signal, also while it is silent. */
export async function* endingOn(until: AbortSignal, blocks: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  let giveUp = () => {};
  until.addEventListener('abort', () => giveUp(), { once: true });
  // What has already arrived still counts, so after the signal each read gets a moment more.
  for (let deadline = Number.POSITIVE_INFINITY; Date.now() < deadline; ) {
    const block = await new Promise<Uint8Array | undefined>((resolve, reject) => {
      giveUp = () => {
        deadline = Math.min(deadline, Date.now() + ALL_LAST_READS_MS);
        setTimeout(resolve, LAST_READ_MS, undefined);
      };
      if (until.aborted) giveUp();
      blocks.next().then(({ value }) => resolve(value), reject);
    });
    if (!block) return;
    yield block;
  }
}
