import { join } from 'node:path';
import { logfold, scratch } from '../support/helpers.ts';

const IMPORTS = "import { array, bigLong, defineJob, double, int, long, none, record, text } from 'logfold';";

export const SUM =
  '(key, values, job) => { let sum = 0; for (const value of values) sum += value; job.emit(key, sum); }';

/** A folder with `job.ts`, whose definition starts on line 2, and `a.log`. */
export function jobFolder(definition, log = '', files = {}) {
  const cwd = scratch({ 'job.ts': `${IMPORTS}\nexport default defineJob({ ${definition} });`, 'a.log': log, ...files });
  const run = (args = [], options = {}) => logfold(['run', 'job.ts', 'a.log', ...args], { cwd, ...options });
  return { cwd, job: join(cwd, 'job.ts'), input: join(cwd, 'a.log'), run };
}

export const lines = (...rows) => rows.map((row) => `${[row].flat().join('\t')}\n`).join('');
