// A job file and all that it imports become one text, which any thread or cluster node can run as it is.

import { accessSync, constants } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure } from 'esbuild';
import { UsageError } from '../base/errors.ts';
import { reasonOf } from '../base/system-error.ts';
import type { JobCode } from '../plan/plan.ts';

/** `sources` are the files that went in. */
export async function bundleJob(file: string): Promise<Omit<JobCode, 'params'> & { sources: string[] }> {
  const path = resolve(file);
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw new UsageError(`cannot read the job ${file}: ${reasonOf(error)}`);
  }
  const { build } = await import('esbuild');
  const folder = JSON.stringify(dirname(path));
  const url = JSON.stringify(pathToFileURL(path).href);
  try {
    const { outputFiles, metafile } = await build({
      entryPoints: [path],
      absWorkingDir: process.cwd(),
      // Nothing is written. The name only makes the source map's paths start from here.
      outfile: 'job.cjs',
      write: false,
      bundle: true,
      platform: 'node',
      target: 'node26',
      format: 'cjs',
      external: ['logfold'],
      define: { 'import.meta.url': url, 'import.meta.dirname': folder, __dirname: folder },
      banner: { js: `'use strict';` },
      sourcemap: 'external',
      sourcesContent: false,
      metafile: true,
      logLevel: 'silent',
    });
    const textOf = (ending: string) => outputFiles.find((output) => output.path.endsWith(ending))?.text ?? '';
    return { file, code: textOf('.cjs'), sourceMap: textOf('.map'), sources: Object.keys(metafile.inputs) };
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    if (!first) throw error;
    const { location, text } = first;
    if (text.startsWith('No loader') && !location)
      throw new UsageError(`${file} is not a job. Name a TypeScript or JavaScript file first, and then the input.`);
    throw new UsageError(`${location ? `${location.file}:${location.line}:${location.column + 1}` : file}: ${text}`);
  }
}
