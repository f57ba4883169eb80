import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { request } from '../cli/shell.ts';
import { COMMAND, scratch } from '../support/helpers.ts';

const FOREIGN = 'program-v1.0.0-linux-x64.bytecode';

/** The command as another Node has built it. */
function foreignBuild() {
  const cwd = scratch({ 'a.log': request(), [FOREIGN]: 'not for this Node' });
  for (const name of ['cli.cjs', 'program.js']) cpSync(join(dirname(COMMAND), name), join(cwd, name));
  return {
    read: (name) => readFileSync(join(cwd, name)),
    write: (name, bytes) => writeFileSync(join(cwd, name), bytes),
    run: (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' }).stdout,
    kept: () => readdirSync(cwd).filter((name) => name.includes('.bytecode') && name !== FOREIGN),
  };
}

test('a Node that did not build the package keeps bytecode of its own', () => {
  const { read, run, kept } = foreignBuild();
  for (let round = 0; round < 2; round++) expect(run('cli.cjs', 'status', 'a.log')).toBe('200\t1\n');
  expect(kept()).toEqual([expect.stringContaining(process.version)]);
  const twice = read(kept()[0]);
  const script = new Script(read('program.js').toString(), { cachedData: twice.subarray(0, twice.length / 2) });
  expect(script.cachedDataRejected).toBe(false);
});

test.each([
  'cli.cjs --version',
  'cli.cjs status missing.log',
  'cli.cjs status a.log --memory 128M',
  '--max-old-space-size=200 cli.cjs status a.log',
])('%s leaves no bytecode, as later runs could not use it', (args) => {
  const { run, kept } = foreignBuild();
  run(...args.split(' '));
  expect(kept()).toEqual([]);
});

test.each([
  ['a changed byte', (bytes) => bytes.fill(bytes[9000] ^ 1, 9000, 9001)],
  ['a stretch of zeros', (bytes) => bytes.fill(0, 4096, 200_000)],
  ['a lost end', (bytes) => bytes.subarray(0, 100_000)],
  ['nothing but zeros', () => Buffer.alloc(8)],
  ['nothing', () => ''],
])('bytecode with %s is not used, and is made anew', (_name, damage) => {
  const { read, write, run, kept } = foreignBuild();
  run('cli.cjs', 'status', 'a.log');
  const [name] = kept();
  const damaged = Buffer.from(damage(read(name)));
  write(name, damaged);
  expect(run('cli.cjs', 'status', 'a.log')).toBe('200\t1\n');
  expect(read(name).equals(damaged)).toBe(false);
});

test.each([
  ['command', `require(${JSON.stringify(COMMAND)})`],
  ['library', `import(${JSON.stringify(new URL('../../dist/index.js', import.meta.url))})`],
])('on an older Node the %s names the version that the package requires', (_name, load) => {
  const needed = Number(manifest.engines.node.replace('>=', ''));
  const older = `Object.defineProperty(process.versions, 'node', { value: '${needed - 1}.9.0' });`;
  const { status, stderr } = spawnSync(process.execPath, ['-e', older + load], { encoding: 'utf8' });
  expect(status).toBe(1);
  expect(stderr).toContain(`logfold: Node.js ${needed} or newer is needed`);
});
