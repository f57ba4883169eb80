/** Enough to tell one log from another, though they start with the same header. */
export const HEAD_BYTES = 4096;
/** How many of the last bytes are read again, to see that they are still there. */
export const WITNESS_BYTES = 1024;

/** How far a text has been read, with enough of it to know it again in another file. */
export class Bookmark {
  position = 0;
  head: Buffer = Buffer.alloc(0);
  /** The bytes that end at the position. */
  witness: Buffer = Buffer.alloc(0);

  get witnessStart(): number {
    return this.position - this.witness.length;
  }

  clone(): Bookmark {
    return Object.assign(new Bookmark(), this);
  }

  /** Stands at the end of a text, of which only these parts are known. */
  static atEnd(position: number, head: Buffer, witness: Buffer): Bookmark {
    return Object.assign(new Bookmark(), { position, head: copyOf([head]), witness: copyOf([witness]) });
  }

  advance(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.position += bytes.length;
    if (this.head.length < HEAD_BYTES)
      this.head = copyOf([this.head, bytes.subarray(0, HEAD_BYTES - this.head.length)]);
    this.witness = copyOf([this.witness, bytes.subarray(-WITNESS_BYTES)]).subarray(-WITNESS_BYTES);
  }
}

/** A piece of Node's pool would keep all of the pool alive. */
function copyOf(pieces: readonly Uint8Array[]): Buffer {
  return Buffer.from(new Uint8Array(Buffer.concat(pieces)).buffer);
}
