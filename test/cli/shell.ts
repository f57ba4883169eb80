import { spawnSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { COMMAND, scratch } from '../support/helpers.ts';

export function request(path = '/', status = 200, agent = 'demo/1.0') {
  return `192.0.2.1 - - [09/Mar/2026:10:00:00 +0800] "GET ${path} HTTP/1.1" ${status} 10 "-" "${agent}"\n`;
}

/** Runs a bash script that may call `logfold`, for what takes a pipe or a redirection. */
export function shell(script, cwd) {
  const prelude = `logfold() { "${process.execPath}" "${COMMAND}" "$@"; }; export -f logfold`;
  const env = { ...process.env, HOME: cwd, SHELL: '/bin/bash', TERM: 'xterm' };
  const options = {
    cwd,
    env,
    encoding: 'utf8',
    timeout: 90_000,
    maxBuffer: 1 << 28,
    stdio: ['ignore', 'pipe', 'pipe'],
  };
  return spawnSync('bash', ['-o', 'pipefail', '-c', `${prelude}; ${script}`], options);
}

/** After the prompt, up to a line end that is neither quoted nor escaped. */
const PROMPTED = /^\$ ((?:'[^']*'|"[^"]*"|\\\n|[^'"\n])*)\n/gm;

/** No example may depend on its reader's zone. */
const ODD_ZONE = 'Pacific/Chatham';

/** Runs the commands of a `console` block in the docs, in a folder that has `examples`. */
export function replay(session) {
  const folder = scratch();
  symlinkSync(resolve(import.meta.dirname, '../../examples'), join(folder, 'examples'));
  const commands = [...session.matchAll(PROMPTED)].map(([, command]) => command);
  const { stdout, stderr, status } = shell(`export TZ=${ODD_ZONE}; ${commands.join(' && ')}`, folder);
  return { shown: session.replace(PROMPTED, ''), printed: stdout, stderr, status };
}

export const hasTerminal = spawnSync('script', ['-qec', 'true', '/dev/null']).status === 0;

/** What a script shows on a terminal of this width. */
export function onTerminal(script, cwd, width = 80) {
  writeFileSync(join(cwd, '.script'), `stty cols ${width}; ${script}`);
  return shell("script -qec 'bash .script' /dev/null", cwd).stdout.replaceAll('\r\n', '\n');
}
