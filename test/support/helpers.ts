import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const COMMAND = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url));
export const PEAK_MEMORY = fileURLToPath(new URL('./peak-memory.cjs', import.meta.url));

/** Runs the built command. The options are those of `spawnSync`, such as `cwd` and `input`. */
export function logfold(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 30,
    ...options,
  });
  return { status, stdout, stderr };
}

/** A folder with these files, which lasts as long as the test. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'logfold-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The path of a file with this content, which lasts as long as the test. */
export function fileWith(content, name = 'a.log') {
  return join(scratch({ [name]: content }), name);
}
