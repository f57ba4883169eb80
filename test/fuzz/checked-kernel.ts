// Builds the kernel so that it asks the host before each load and store, and for all of its memory. The answers are in
// shadow-memory.ts. Nothing is inlined or optimized, so a fault's stack names the function that made it.

import binaryen from 'assemblyscript/binaryen';
import { compile, moduleOf, UNUSED_LOW_BYTES } from '../../scripts/build-kernel.ts';
import { lowerConditions } from '../../scripts/lower-conditions.ts';
import { is, parse, print } from '../../scripts/wasm-text.ts';
import { FENCE_BYTES } from './shadow-memory.ts';

/**
 * The heap keeps its own books between the blocks. LIKE looks for candidates from a column's first row to its last,
 * across whatever lies between them, and then matches each within its row.
 */
const UNCHECKED = /^\$~lib\/rt\/|\/like\/probe$/;
const HEAP = '$~lib/rt/tlsf/';
const MEMORY = '$src/kernel/assembly/base/memory/';

/** The host's functions: how many arguments and results each has, and which of the kernel's it stands in for. */
const IMPORTS = {
  read: [3, 1],
  write: [3, 1],
  allocate: [1, 1, `${HEAP}__alloc`],
  reallocate: [2, 1, `${HEAP}__realloc`],
  release: [1, 0, `${HEAP}__free`],
  scratch: [1, 1, `${MEMORY}scratch`],
  rewindScratch: [1, 0, `${MEMORY}rewindScratch`],
  clearScratch: [0, 0, `${MEMORY}clearScratch`],
};
const STAND_INS = new Map(Object.entries(IMPORTS).map(([name, [, , original]]) => [original, `$${name}`]));

const checked = (kind, address, offset, bytes) => `(call $${kind} ${address} (i32.const ${offset}) ${bytes})`;
const ADDED = `
  (func $copy (param i32 i32 i32)
   (memory.copy ${checked('write', '(local.get 0)', 0, '(local.get 2)')} ${checked('read', '(local.get 1)', 0, '(local.get 2)')} (local.get 2)))
  (func $fill (param i32 i32 i32)
   (memory.fill ${checked('write', '(local.get 0)', 0, '(local.get 2)')} (local.get 1) (local.get 2)))
  (export "heapAllocate" (func ${HEAP}__alloc))
  (export "heapRelease" (func ${HEAP}__free))`;

/** Static tables lie side by side, so each gets a fence before it, which is also one after the table before. */
function withFences(source) {
  const fence = (name) => `const FENCE_${name} = memory.data(${FENCE_BYTES});\n`;
  return source.replaceAll(/^const (\w+) = memory\.data/gm, (line, name) => fence(name) + line);
}

function checkedAccess([operation, ...rest]) {
  const [, type, kind, bits, lanes = 1] = /^\w(\d+)\.(load|store)(\d*)(?:x(\d))?/.exec(operation);
  const offset = rest.find((part) => /^offset=/.test(part))?.slice('offset='.length) ?? 0;
  const address = rest.findIndex(Array.isArray);
  const bytes = `(i32.const ${((bits || type) * lanes) / 8})`;
  return [
    operation,
    ...rest.with(address, checked(kind === 'load' ? 'read' : 'write', print(rest[address]), offset, bytes)),
  ];
}

function instrumented(node) {
  if (typeof node === 'string') return STAND_INS.get(node) ?? node;
  const name = is(node, 'func') && node.length > 2 ? `${node[1]}` : '';
  if (UNCHECKED.test(name) || STAND_INS.has(name)) return node;
  // The host can only answer once it has the exports.
  if (is(node, 'start')) return ['export', '"start"', ['func', node[1]]];
  const inner = node.map(instrumented);
  if (/^memory\.(copy|fill)$/.test(node[0])) return ['call', node[0].replace('memory.', '$'), ...inner.slice(1)];
  return /^\w\d+\.(load|store)/.test(node[0]) ? checkedAccess(inner) : inner;
}

/** Gives the module's bytes, and the addresses of its fences. */
async function buildChecked(entry, ...flags) {
  const { text } = await compile(withFences, ['--importMemory', ...flags], entry);
  const imports = Object.entries(IMPORTS).map(
    ([name, [args, results]]) =>
      `(import "shadow" "${name}" (func $${name} (param${' i32'.repeat(args)}) (result${' i32'.repeat(results)})))`,
  );
  const [, ...fields] = instrumented(parse(lowerConditions(text))[0]);
  const module = moduleOf(print(['module', ...imports, ...fields, ADDED]));
  if (!module.validate()) throw new Error('The checked kernel is not valid');
  binaryen.setDebugInfo(true);
  const addresses = (name) =>
    [...text.matchAll(new RegExp(`global \\S+/${name} i32 \\(i32.const (\\d+)`, 'g'))].map(([, at]) => Number(at));
  return {
    bytes: module.emitBinary(),
    fences: addresses('FENCE_\\w+'),
    staticStart: UNUSED_LOW_BYTES,
    heapStart: addresses('__heap_base')[0],
  };
}

export async function buildCheckedKernel() {
  // The decoder uses no heap, and without one nothing would mark the end of its tables.
  return { ...(await buildChecked('index')), gzip: await buildChecked('gzip/index', '--exportRuntime') };
}
