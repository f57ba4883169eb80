// Parsing the bundle would take longer than a small job does, on every thread. So V8's bytecode is kept beside it.

import { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import type * as Program from './program.ts';

/** V8 checks its own version, but not Node's patches to it, and it crashes on bytecode that it wrongly trusts. */
const BYTECODE_FILE = `program-${process.version}-${process.platform}-${process.arch}.bytecode`;

interface LoadedProgram {
  readonly program: typeof Program;
  /** Where this Node has no sound bytecode yet, leaves it that of all that has run by the time the process ends well. */
  keepBytecode(): void;
}

function keepAtExit(script: Script, file: string): void {
  // V8 takes bytecode only under the flags that made it, so it is kept only from a run with the default ones.
  if (process.env.NODE_OPTIONS || process.execArgv.length > 0) return;
  try {
    accessSync(dirname(file), constants.W_OK);
  } catch {
    return;
  }
  const flagsTag = process.getBuiltinModule('node:v8').cachedDataVersionTag;
  const atStart = flagsTag();
  process.on('exit', (code) => {
    if (code !== 0 || flagsTag() !== atStart) return;
    const temporary = `${file}.${Math.random().toString(36).slice(2)}`;
    try {
      const bytecode = script.createCachedData();
      writeFileSync(temporary, Buffer.concat([bytecode, bytecode]), {
        flag: 'wx',
        mode: 0o644,
        flush: true,
      });
      renameSync(temporary, file);
    } catch {
      if (existsSync(temporary)) rmSync(temporary, { force: true });
    }
  });
}

/**
 * V8 runs damaged bytecode without a look, so the file has it twice. A checksum would need `node:zlib`, and loading that
 * takes each thread three times as long as reading the copy.
 */
function bytecodeIn(file: string): Buffer | undefined {
  try {
    const stored = readFileSync(file);
    const bytecode = stored.subarray(0, stored.length / 2);
    return bytecode.length > 0 && bytecode.equals(stored.subarray(bytecode.length)) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

export function loadProgram(folder: string, require: (name: string) => unknown): LoadedProgram {
  const [filename, bytecodeFile] = [join(folder, 'program.js'), join(folder, BYTECODE_FILE)];
  const cachedData = bytecodeIn(bytecodeFile);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  return {
    program: script.runInThisContext()(require, filename),
    keepBytecode: () => void (script.cachedDataRejected === false || keepAtExit(script, bytecodeFile)),
  };
}
