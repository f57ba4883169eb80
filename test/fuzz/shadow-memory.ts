// The host's side of the checked kernel: a map of what each 8 bytes of the kernel's memory may be used for.
//
//   a block   | fence | lead: may be read | its bytes and padding | for scratch space, more that may be read | fence |
//
// Each piece of scratch space is a block of its own. New blocks have junk at both ends, and freed ones are not reused at once.

export const FENCE_BYTES = 256;
/** What base/memory.ts allows. */
const LEAD_BYTES = 32;
const SCRATCH_WRITE_BYTES = 32;
const PADDING_BYTES = 128;
const MOST_BYTES = 2 ** 31;
const SPARE_BYTES = 64 << 20;
const QUARANTINE_BYTES = 4 << 20;
const [NOTHING, READ, WRITE] = [0, 1, 2];

/** Bytes that mean something to a scanner, so that a result which rests on them differs between two runs. */
const JUNK = Buffer.alloc(32 << 10, '"\\\n 9,\t\r:=}]a.\x01\0');
let blocksMade = 0;

const { Instance } = WebAssembly;

class ShadowMemory {
  private exports;
  private readonly rights;
  private readonly blocks = new Map();
  private readonly scratchPieces = [];
  private readonly quarantine = [];
  private quarantined = 0;

  readonly imports = {
    read: (address, offset, bytes) => this.check(address, offset, bytes, READ),
    write: (address, offset, bytes) => this.check(address, offset, bytes, WRITE),
    allocate: (bytes) => this.allocate(bytes, 0),
    release: (block) => this.release(block),
    reallocate: (block, bytes) => {
      const moved = this.allocate(bytes, 0);
      this.view().copyWithin(moved, block, block + Math.min(this.blockAt(block).bytes, bytes));
      this.release(block);
      return moved;
    },
    scratch: (bytes) => {
      this.scratchPieces.push(this.allocate(bytes + SCRATCH_WRITE_BYTES, PADDING_BYTES));
      return this.scratchPieces.at(-1);
    },
    rewindScratch: (mark) => {
      const index = this.scratchPieces.lastIndexOf(mark);
      if (index < 0) throw new Error('scratch space is rewound to a mark that is gone');
      // The mark stays, since a loop may go back to it many times.
      this.dropScratch(index + 1);
    },
    clearScratch: () => this.dropScratch(0),
  };

  constructor(rights) {
    this.rights = rights;
  }

  start(exports, { fences, staticStart, heapStart }) {
    this.exports = exports;
    this.allow(staticStart, heapStart, WRITE);
    for (const fence of fences) this.allow(fence + 8, fence + FENCE_BYTES - 8, NOTHING);
    // NULL, and a list that has not grown yet, are empty texts at address 0.
    this.allow(0, PADDING_BYTES, READ);
    exports.start();
  }

  private check(address, offset, bytes, right) {
    const start = (address >>> 0) + offset;
    for (let at = start; at < start + (bytes >>> 0); at += 8 - (at & 7))
      if (!(this.rights[at >>> 3] >= right)) this.refuse(at, right);
    return address;
  }

  private refuse(at, right) {
    const distance = ([start, { bytes }]) => Math.max(start - at, at - start - bytes);
    const [start, { bytes }] = [...this.blocks].reduce(
      (one, other) => (distance(one) < distance(other) ? one : other),
      [0, { bytes: 0 }],
    );
    throw new Error(
      `${right === READ ? 'read' : 'write'} out of bounds at ${at}; the nearest block has ${bytes} bytes from ${start}`,
    );
  }

  private allocate(bytes, readableBytes) {
    const whole = bytes + readableBytes + 2 * FENCE_BYTES;
    const block = this.exports.heapAllocate(whole) + FENCE_BYTES;
    const end = block + bytes + readableBytes;
    const turn = blocksMade++ % 16;
    const junk = JUNK.subarray(turn, turn + Math.min(end - block + LEAD_BYTES, JUNK.length / 2));
    this.view().set(junk, block - LEAD_BYTES);
    this.view().set(junk, end - junk.length);
    this.allow(block - LEAD_BYTES, end, READ);
    this.allow(block, block + bytes, WRITE);
    this.blocks.set(block, { bytes, end });
    return block;
  }

  private release(block) {
    if (block === 0) return;
    const { bytes, end } = this.blockAt(block);
    this.blocks.delete(block);
    this.allow(block - LEAD_BYTES, end, NOTHING);
    this.quarantine.push([block, bytes]);
    for (this.quarantined += bytes; this.quarantined > QUARANTINE_BYTES; ) {
      const [oldest, oldestBytes] = this.quarantine.shift();
      this.quarantined -= oldestBytes;
      this.exports.heapRelease(oldest - FENCE_BYTES);
    }
  }

  private dropScratch(first) {
    for (const piece of this.scratchPieces.splice(first)) this.release(piece);
  }

  private blockAt(block) {
    if (!this.blocks.has(block)) throw new Error(`no block starts at ${block}`);
    return this.blocks.get(block);
  }

  private allow(start, end, right) {
    this.rights.fill(right, start >>> 3, Math.ceil(end / 8));
  }

  private view() {
    return new Uint8Array(this.exports.memory.buffer);
  }
}

// A new memory costs more than a small case does, so cases pass theirs on. Some must not, since only a new one grows.
let spare = [];
let inUse = [];

export function beginCase(number) {
  blocksMade = 0;
  spare = number % 16 === 0 ? [] : [...spare, ...inUse.filter(({ memory }) => memory.buffer.byteLength < SPARE_BYTES)];
  inUse = [];
}

function newSpace({ heapStart }) {
  return {
    memory: new WebAssembly.Memory({ initial: Math.ceil(heapStart / 65536) }),
    rights: new Uint8Array(MOST_BYTES / 8),
  };
}

function spaceForCase(kernel) {
  inUse.push(spare.pop() ?? newSpace(kernel));
  return inUse.at(-1);
}

export function checkedInstance(module, kernel, imports, { memory, rights } = spaceForCase(kernel)) {
  new Uint8Array(memory.buffer).fill(0, 0, kernel.heapStart);
  rights.fill(NOTHING, 0, memory.buffer.byteLength / 8);
  const shadow = new ShadowMemory(rights);
  const instance = new Instance(module, { ...imports, env: { memory }, shadow: shadow.imports });
  shadow.start(instance.exports, kernel);
  return instance;
}

/** From here on, each kernel and gzip decoder that this thread makes is a checked one. */
export function useCheckedKernel(kernel) {
  const [module, gzip] = [kernel, kernel.gzip].map(({ bytes }) => new WebAssembly.Module(bytes));
  WebAssembly.Instance = new Proxy(Instance, {
    construct(_target, [asked, imports]) {
      if (imports?.host) return checkedInstance(module, kernel, imports);
      const isGzip = WebAssembly.Module.exports(asked).some(({ name }) => name === 'unpackPiece');
      // A decoder outlasts its case.
      return isGzip ? checkedInstance(gzip, kernel.gzip, {}, newSpace(kernel.gzip)) : new Instance(asked, imports);
    },
  });
}
