// Usage: node write-result.js SQL INPUT OUTPUT [FLAG...]. Does through the library what the command's flags ask.
import { parseArgs } from 'node:util';
import { writeResult } from '../../dist/index.js';

const [sql, input, output, ...args] = process.argv.slice(2);
const names = ['n', 'where', 'since', 'format', 'pattern', 'regex', 'encoding', 'to', 'threads', 'memory'];
const options = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
const { n: _inSql, threads, memory, ...values } = parseArgs({ args, options, allowPositionals: true }).values;
await writeResult(sql, {
  ...values,
  input,
  output,
  threads: threads && Number(threads),
  memory: memory && Number.parseInt(memory, 10) << 20,
});
