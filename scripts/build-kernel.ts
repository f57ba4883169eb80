// Compiles the kernel to WebAssembly, and writes the TypeScript declarations of its exports beside it.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';
import { STATIC_PAGES } from '../src/kernel/memory-pool.ts';
import { Declarations } from './kernel-declarations.ts';
import { lowerConditions } from './lower-conditions.ts';

const OUTPUT = 'src/kernel/generated';
/** With nothing below this address, Binaryen may fold a small addition into the load or store that uses it. */
export const UNUSED_LOW_BYTES = 1024;

function withInlining(source: string): string {
  return source.replaceAll(/^( *)\/\/ @inline$/gm, '$1@inline');
}

/** `edit` gets the text of each source file. */
export async function compile(
  edit: (source: string) => string,
  flags: readonly string[] = [],
  entry = 'index',
): Promise<{ text: string; declarations: string }> {
  const declarations = new Declarations(`src/kernel/assembly/${entry}`);
  const files = new Map<string, string>();
  const { error } = await asc.main(
    [
      `src/kernel/assembly/${entry}.ts`,
      ...['--outFile', 'kernel.wasm', '--textFile', 'kernel.wast'],
      ...flags,
      // AS112 is about vectors that are passed to the host, and none is.
      ...['--disableWarning', '112'],
      ...['--noAssert', '--uncheckedBehavior', 'always', '--runtime', 'minimal', '--use', 'abort='],
      ...['--enable', 'simd', '--enable', 'relaxed-simd', '--memoryBase', String(UNUSED_LOW_BYTES)],
    ],
    {
      stderr: process.stderr,
      transforms: [declarations as never],
      readFile(name, folder) {
        const path = resolve(folder, name);
        return existsSync(path) ? edit(readFileSync(path, 'utf8')) : null;
      },
      writeFile: (name, contents) => void files.set(name, String(contents)),
    },
  );
  if (error) throw error;
  return { text: files.get('kernel.wast') ?? '', declarations: declarations.text };
}

export function moduleOf(text: string): binaryen.Module {
  const { Features } = binaryen;
  const features = [
    Features.SIMD128,
    Features.RelaxedSIMD,
    Features.BulkMemory,
    Features.BulkMemoryOpt,
    Features.SignExt,
    Features.NontrappingFPToInt,
    Features.MutableGlobals,
  ];
  const module = binaryen.parseText(text);
  module.setFeatures(features.reduce((all, feature) => all | feature));
  return module;
}

function optimize(text: string): Uint8Array {
  const module = moduleOf(text);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  // Jumps must stay jumps, and a function that is not marked for inlining is cold and must stay out of the hot ones.
  binaryen.setPassArgument('remove-unused-brs-never-unconditionalize', '1');
  binaryen.setOneCallerInlineMaxSize(0);
  // The host clears a memory before it imports it, so the binary need not hold the zeros of static tables.
  binaryen.setZeroFilledMemory(true);
  binaryen.setLowMemoryUnused(true);
  // With this, profiles show the functions' names.
  binaryen.setDebugInfo(process.env.LOGFOLD_PROFILE !== undefined);
  module.optimize();
  if (!module.validate()) throw new Error('The optimized kernel is not valid');
  return module.emitBinary();
}

async function buildModule(
  entry: string,
  binaryFile: string,
  declarationsFile: string,
  flags: string[] = [],
): Promise<void> {
  const { text, declarations } = await compile(withInlining, flags, entry);
  mkdirSync(OUTPUT, { recursive: true });
  writeFileSync(`${OUTPUT}/${binaryFile}`, optimize(lowerConditions(text)));
  writeFileSync(`${OUTPUT}/${declarationsFile}`, declarations);
}

export async function buildKernel(): Promise<void> {
  await buildModule('index', 'kernel.wasm', 'exports.d.ts', [
    '--importMemory',
    '--initialMemory',
    String(STATIC_PAGES),
  ]);
  await buildModule('xz', 'xz.wasm', 'xz-exports.d.ts');
  await buildModule('gzip/index', 'gzip.wasm', 'gzip-exports.d.ts');
  await buildModule('documents/index', 'documents.wasm', 'documents-exports.d.ts');
}
