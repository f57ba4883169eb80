// Builds dist/: the program, with the kernel inside, and the entry points through which the command, the library and
// their worker threads run it.

import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { buildKernel } from './build-kernel.ts';
import { buildLicences } from './build-licences.ts';
import { buildReport } from './build-report.ts';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const common: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node26',
  outdir: 'dist',
  loader: { '.wasm': 'binary' },
  external: Object.keys(dependencies),
  logLevel: 'warning',
};

const inputs: string[] = [];

/** For the entry points, which must run far enough on an older Node to say that it is too old. */
const ANY_NODE = 'node12.20';

async function bundle(options: BuildOptions): Promise<Metafile> {
  const { metafile } = await build({ ...common, ...options, metafile: true });
  inputs.push(...Object.keys(metafile.inputs));
  return metafile;
}

async function buildLibrary(): Promise<void> {
  const { metafile } = await build({
    ...common,
    entryPoints: ['src/index.ts'],
    format: 'esm',
    write: false,
    metafile: true,
  });
  const names = metafile.outputs['dist/index.js']?.exports.join(', ');
  const contents = `import { library } from './library.ts'; export const { ${names} } = library;`;
  await bundle({
    stdin: { contents, resolveDir: 'src/launch' },
    format: 'esm',
    target: ANY_NODE,
    outdir: undefined,
    outfile: 'dist/index.js',
  });
}

/**
 * Commander loads child_process for a feature that logfold does not use, and that takes a fifth of Node's own start. And
 * its imports of whole modules would each be copied, property by property.
 */
const withLighterCommander: Plugin = {
  name: 'with-lighter-commander',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]commander[\\/].*\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/^import (\w+) from '(node:\w+)';$/gm, (_line, name, module) =>
        module === 'node:child_process' ? '' : `const ${name} = require('${module}');`,
      ),
    }));
  },
};

async function buildProgram(): Promise<void> {
  await bundle({
    entryPoints: ['src/launch/program.ts'],
    format: 'cjs',
    plugins: [withLighterCommander],
    minifyWhitespace: true,
    lineLimit: 200,
    // A script that is run from bytecode has `require`, but no `import`.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: {
      js: `(function (require, filename) { 'use strict'; const module = {}, bundleUrl = require('node:url').pathToFileURL(filename).href;`,
    },
    footer: { js: 'return module.exports; })' },
  });
  // esbuild leaves regular expressions as they are written, and one wide character would double the size of the text.
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = readFileSync('dist/program.js', 'utf8').replace(/[\x80-\uffff]/g, escaped);
  // It also wraps each module in an object with the module's path for a key, and V8 makes a class for every such key.
  writeFileSync('dist/program.js', text.replace(/(__esm|__commonJS)\(\s*\{\s*"[^"]+"\(/g, '$1({load('));
  // Node starts a CommonJS file sooner than a module.
  await bundle({
    entryPoints: { cli: 'src/launch/cli.ts', worker: 'src/launch/worker.ts' },
    format: 'cjs',
    target: ANY_NODE,
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: `'use strict'; const bundleUrl = require('url').pathToFileURL(__filename);` },
  });
  chmodSync('dist/cli.cjs', 0o755);
  // The first run leaves its bytecode.
  const typicalRun = ['dist/cli.cjs', 'top', 'status,path', '--where', 'bytes > 0', 'examples/logs'];
  execFileSync(process.execPath, typicalRun, { stdio: 'pipe', env: { ...process.env, NODE_OPTIONS: '' } });
}

/** A task on a cluster has no node_modules, so what is elsewhere required at run time must be in its bundle too. */
const withRequiredModules: Plugin = {
  name: 'with-required-modules',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:module$/ }, ({ importer, path }) =>
      /regex[\\/]parse\.ts$/.test(importer) ? { path, namespace: 'bundled' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'bundled' }, () => ({
      contents: `export const createRequire = () => () => require('re2js');`,
      resolveDir: '.',
    }));
  },
};

async function buildClusterTask(): Promise<void> {
  await bundle({
    entryPoints: { task: 'src/runners/cluster/task-main.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: [],
    plugins: [withRequiredModules],
    minifyWhitespace: true,
    lineLimit: 200,
    define: { 'import.meta.url': '__filename' },
  });
  await bundle({
    entryPoints: ['src/runners/cluster/task-start.ts'],
    format: 'cjs',
    target: ANY_NODE,
    outExtension: { '.js': '.cjs' },
  });
}

rmSync('dist', { recursive: true, force: true });
await buildKernel();
inputs.push(...buildReport());
await buildLibrary();
await buildProgram();
await buildClusterTask();
buildLicences(inputs);
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json'], {
  stdio: 'inherit',
});
