// Reads a mutated log in several ways. All must agree with each other, and with a plain count of the lines.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect, query } from '../../src/index.ts';
import { checkLineCount } from './line-count.ts';
import { mutate } from './mutate.ts';
import { isRefusal, unlessRefused } from './refusals.ts';
import { PATTERNS, SAMPLES, WRAPPINGS } from './samples.ts';

const PATTERN_TOKENS = [
  ...'$%{}"\'\\ \t\n[]:;#>!',
  '$status',
  '$request',
  '$time_local',
  '$uri',
  '${',
  '%t',
  '%r',
  '%{a}i',
  '%%',
  '中',
];
const REGEX_TOKENS = [...'()|*+?.^$中', ...String.raw`.* .*? \b \S+ \pL (?i) [^"] {2,9} (?<more>a|.)`.split(' ')];
const REGEXES = [
  String.raw`^(?<client>\S+) .*?\[(?<stamp>[^\]]+)\] "(?<request>.*)" (?<status>\d+)`,
  String.raw`(?i)(?<word>(?:\w+|中)*)\b(?<rest>.+)?$`,
];
/** Loading their databases takes longer than many cases do. */
const SLOW_COLUMNS = /^(country|country_code|province|city|browser|os|device|bot)$/;

const asBytes = (text) => Buffer.from(text).toString('latin1');

function mutatedLog(random, { head = [], lines }) {
  const wrap = random.chance(0.3) ? random.pick(WRAPPINGS) : (line) => [line];
  const share = random.pick([0.02, 0.1, 0.3, 0.8]);
  const perhapsMutated = (text) => (random.chance(share) ? mutate(random, text) : text);
  const ends = random.pick([['\n'], ['\n'], ['\r\n'], ['\n', '\r\n', '\r']]);
  const body = random.several(1, random.pick([3, 30, 100, 300]), () => random.pick(lines));
  const text = [...head, ...body]
    .flatMap((line) => wrap(perhapsMutated(asBytes(line)), random.below(300)))
    .map((line) => (random.chance(0.3) ? perhapsMutated(line) : line) + random.pick(ends))
    .join('');
  return Buffer.from(random.chance(0.3) ? mutate(random, text) : text, 'latin1');
}

/** Sizes from a few bytes up, with at most some hundreds of pieces. */
function cutting(random, bytes) {
  const size = () => 1 + random.below(random.pick([60, 600, 9000])) + Math.floor(bytes.length / 100);
  return random.pick([{ chunkBytes: size() }, { splitBytes: size() }, { chunkBytes: size(), splitBytes: size() }]);
}

async function checkReadings(random, folder, bytes, how) {
  const [input, rejects] = [join(folder, 'input.log'), join(folder, 'rejects')];
  writeFileSync(input, bytes);
  writeFileSync(join(folder, 'options.json'), JSON.stringify(how));
  const options = { input, year: 2024, tz: random.pick([undefined, undefined, 'Europe/Berlin']), ...how };
  const inspection = await unlessRefused(inspect(options));
  if (!inspection) return 'refused';
  const read = async (list, sizes) => {
    const { rows, counters } = await query(`SELECT ${list} FROM log`, {
      ...options,
      ...sizes,
      rejects,
      maxSkipped: '100%',
      threads: 1,
    });
    return { rows, counts: { ...counters, output_rows: 0, rejects: readFileSync(rejects, 'latin1') } };
  };
  const counted = await unlessRefused(read('count(*) AS n', cutting(random, bytes)));
  if (!counted) return 'refused';
  assert.equal(counted.counts.input_bytes, bytes.length);
  const tableRecords = /^[ct]sv$/.test(inspection.format) ? (await read('line', {})).rows.map(({ line }) => line) : [];
  checkLineCount(bytes, counted.counts, inspection, tableRecords);
  assert.equal(counted.rows[0].n, counted.counts.records);

  const isThorough = random.chance(0.03);
  const names = inspection.columns.filter(({ name, derived }) => isThorough || !derived || !SLOW_COLUMNS.test(name));
  const all = names.slice(0, 200).map(({ name }, index) => [`"${name.replaceAll('"', '""')}"`, `c${index}`]);
  const some = all.filter((_column, index) => index === 0 || random.chance(0.2));
  const select = (columns, sizes) => read(columns.map((pair) => pair.join(' AS ')).join(), sizes);
  // A value that does not convert fails each query that uses it, and no other.
  const whole = await unlessRefused(select(all, {}));
  const part = await select(random.chance(0.3) ? all : some, cutting(random, bytes)).catch((error) => {
    if (whole || !isRefusal(error)) throw error;
  });
  for (const { rows, counts } of [whole, part].filter(Boolean)) {
    assert.deepEqual(counts, counted.counts);
    assert.equal(rows.length, counts.records);
  }
  if (!whole) return 'counted';
  for (const [index, row] of part.rows.entries()) assert.deepEqual({ ...whole.rows[index], ...row }, whole.rows[index]);
  return 'read';
}

export function fuzzFormat(format) {
  return async (random, folder) =>
    checkReadings(
      random,
      folder,
      mutatedLog(random, await SAMPLES[format](random)),
      random.chance(0.8) ? { format } : {},
    );
}

export function fuzzPattern(random, folder) {
  const [pattern, line] = random.pick(PATTERNS);
  const how = { pattern: random.chance(0.6) ? mutate(random, pattern, PATTERN_TOKENS) : pattern };
  return checkReadings(random, folder, mutatedLog(random, { lines: [line] }), how);
}

export async function fuzzRegex(random, folder) {
  const regex = random.chance(0.7) ? mutate(random, random.pick(REGEXES), REGEX_TOKENS) : random.pick(REGEXES);
  return checkReadings(random, folder, mutatedLog(random, await SAMPLES.access(random)), { regex });
}
