// A small query makes several kernels, and a new memory is most of what one costs: the system maps it, faults in each
// page that is touched, and takes it back only after V8 has collected it. So the small ones are used again.

const PAGE_BYTES = 64 << 10;
/** The kernel's static tables lie within so many pages, or it does not compile. Its heap needs no zeros. */
export const STATIC_PAGES = 3;
const MOST_SPARES = 4;
const LARGEST_SPARE_BYTES = 8 << 20;

const spares: WebAssembly.Memory[] = [];

export function takeMemory(): WebAssembly.Memory {
  const spare = spares.pop();
  if (spare) new Uint8Array(spare.buffer).fill(0, 0, STATIC_PAGES * PAGE_BYTES);
  return spare ?? new WebAssembly.Memory({ initial: STATIC_PAGES });
}

export function returnMemory(memory: WebAssembly.Memory): void {
  if (spares.length === MOST_SPARES || memory.buffer.byteLength > LARGEST_SPARE_BYTES) return;
  // This empties every view of it, so that nothing left of one query can read or write the next one's.
  memory.grow(0);
  spares.push(memory);
}
