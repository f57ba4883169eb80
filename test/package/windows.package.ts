// Runs the packed command on Node for Windows, under Wine. LOGFOLD_TEST_WINDOWS_NODE names the node.exe.

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { request } from '../cli/shell.ts';
import { logfold } from '../support/helpers.ts';

const NODE = process.env.LOGFOLD_TEST_WINDOWS_NODE;
const ROOT = resolve(import.meta.dirname, '../..');
/** Runs on the Windows side, so that the command's pipes are those of Windows. */
const DRIVER = `const fs = require('node:fs');
  const { args, input } = JSON.parse(fs.readFileSync('call.json', 'utf8'));
  const { status, stdout, stderr } = require('node:child_process').spawnSync(process.execPath,
    ['node_modules/logfold/dist/cli.cjs', ...args.map((arg) => arg.replace('CWD', process.cwd()))],
    { input, encoding: 'utf8', maxBuffer: 1 << 28 });
  fs.writeFileSync('outcome.json', JSON.stringify({ status, stdout, stderr }));`;

describe.runIf(NODE)('on Windows', () => {
  let cwd: string;

  function onWindows(args, input) {
    writeFileSync(join(cwd, 'call.json'), JSON.stringify({ args, input }));
    rmSync(join(cwd, 'outcome.json'), { force: true });
    spawnSync('wine', [NODE, '-e', DRIVER], { cwd, stdio: 'ignore' });
    return JSON.parse(readFileSync(join(cwd, 'outcome.json'), 'utf8'));
  }

  beforeAll(() => {
    cwd = mkdtempSync(join(tmpdir(), 'logfold 测试-'));
    const npm = (args, folder) => execFileSync('npm', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim();
    const tarball = join(cwd, npm(['pack', '--silent', '--pack-destination', cwd], ROOT));
    // Later ones are built with a Go that Wine 8 cannot start.
    writeFileSync(join(cwd, 'package.json'), JSON.stringify({ overrides: { esbuild: '0.19.12' } }));
    npm(['install', '--no-audit', '--ignore-scripts', '--os', 'win32', '--cpu', 'x64', tarball], cwd);
    cpSync(join(ROOT, 'examples'), cwd, { recursive: true });
    cpSync(join(cwd, 'logs/access.log'), join(cwd, 'web/old/access.log'));
    writeFileSync(join(cwd, 'web/access.log'), request('/new'));
    writeFileSync(join(cwd, 'web/access.log.1.gz'), gzipSync(request('/packed')));
    writeFileSync(join(cwd, 'large.log'), Array.from({ length: 600_000 }, (_, n) => request(`/${n}`)).join(''));
  });
  afterAll(() => rmSync(cwd, { recursive: true }));

  test.each([
    ['status logs\\access.log'],
    ['traffic logs\\traffic.dat'],
    ['stations logs\\router.log'],
    ['provinces --lang zh logs\\shop.txt'],
    ['etl web\\'],
    ['etl CWD\\web\\*.log*'],
    ['etl .\\web\\**\\*.LOG', 'etl web/**/*.log'],
    ['etl web/*\\'],
    ['etl web --exclude old\\*.log'],
    ['etl web --exclude CWD\\web\\old --exclude *.GZ', 'etl web/access.log'],
    ['top path large.log --threads 2'],
    ['top path,line large.log --memory 96M'],
    ['run jobs\\sessions.ts CWD\\logs\\access.log'],
  ])('logfold %s', (call, same = call.replaceAll('\\', '/').replace('CWD', '.')) => {
    const { stdout } = logfold(same.split(' '), { cwd });
    expect(stdout).not.toBe('');
    expect(onWindows(call.split(' '))).toMatchObject({ status: 0, stdout });
  });

  test('reads a pipe', () => {
    expect(onWindows(['status'], request().repeat(5000))).toEqual({ status: 0, stdout: '200\t5000\n', stderr: '' });
  });

  test('replaces a file, and writes a job folder and a report', () => {
    writeFileSync(join(cwd, 'out.csv'), 'old');
    onWindows(['status', 'web\\access.log', '-o', 'CWD\\out.csv']);
    expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toMatch(/^status,hits\r?\n200,1\r?\n$/);
    onWindows(['traffic', 'logs\\traffic.dat', '--out-dir', 'new\\out', '--reducers', '2']);
    expect(readdirSync(join(cwd, 'new/out'))).toEqual(['_SUCCESS', 'part-r-00000', 'part-r-00001']);
    onWindows(['report', 'web', '-o', 'report.html']);
    expect(existsSync(join(cwd, 'report.html'))).toBe(true);
  });

  test('keeps an input from being written over, and a failed run leaves nothing', () => {
    expect(onWindows(['status', 'web/access.log', '-o', 'WEB\\ACCESS.LOG']).stderr).toMatch(/both an input/);
    const failing = "SELECT CAST(replace(path, '/', '') || if(path = '/599999', 'x', '') AS INTEGER) FROM log";
    expect(onWindows(['sql', failing, 'large.log', '--out-dir', 'failed']).stderr).toMatch(/line 600000/);
    expect(readdirSync(cwd).filter((name) => /^(failed|\.logfold)/.test(name))).toEqual([]);
  });
});
