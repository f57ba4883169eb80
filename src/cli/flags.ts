// Each flag is defined once, under the name that the library gives the same option.

import { InvalidArgumentError, Option } from 'commander';
import { OUTPUT_TYPES } from '../output/output-types.ts';
import { RUNNERS } from '../runners/cluster/options.ts';

const SIZE_UNITS = ['', 'k', 'm', 'g', 't'];

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `, ${least} or more` : ` from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number${range}.`);
  };
}

function size(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/i.exec(text) ?? [];
  const bytes = Math.floor(Number(amount) * 1024 ** SIZE_UNITS.indexOf(unit.toLowerCase()));
  if (bytes >= 1 << 20) return bytes;
  throw new InvalidArgumentError('Give a size of 1M or more, with its unit, such as 512M or 2G.');
}

function countOrShare(text: string): number | string {
  if (/^\d+$/.test(text)) return Number(text);
  if (/^\d+(?:\.\d+)?%$/.test(text) && Number.parseFloat(text) <= 100) return text;
  throw new InvalidArgumentError('Give a number of lines, such as 0, or a share, such as 5%.');
}

function group(heading: string, options: Option[]): Option[] {
  return options.map((option) => option.helpGroup(heading));
}

/** Gathers the values of a flag that is given more than once. */
function gather(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function readingFlags(): Option[] {
  return group('Reading:', [
    new Option('--format <name>', 'the format, where detection is not wanted').conflicts([
      'pattern',
      'patternFile',
      'regex',
    ]),
    new Option('--pattern <text>', 'an nginx log_format or Apache LogFormat; may be repeated')
      .argParser(gather)
      .conflicts('regex'),
    new Option('--pattern-file <file>', "take the patterns from nginx's or Apache's configuration")
      .argParser(gather)
      .conflicts('regex'),
    new Option('--regex <re>', 'a regular expression whose named groups are the columns'),
    new Option('--header', 'the input is a table with a header (default: guess)'),
    new Option('--no-header', 'the input is a table with no header'),
    new Option('--encoding <name>', "the input's encoding, such as gbk (default: utf-8, or marked utf-16)"),
    new Option('--exclude <glob>', 'files to leave out; may be repeated').argParser(gather),
    new Option('--client <source>', 'make ip the peer, or the first forwarded address').choices(['peer', 'forwarded']),
    new Option('--tz <zone>', "an IANA zone, an offset or local (default: the log's own clock, else local)"),
    new Option('--year <year>', "the first record's year, where times have none").argParser(wholeNumber(1970, 9999)),
  ]);
}

export function followFlag(): Option {
  return new Option('--follow', 'keep reading as the log grows, until Ctrl-C');
}

export function quietFlag(): Option {
  return new Option('-q, --quiet', 'print no notices and no progress, only errors');
}

export function queryFlags(): Option[] {
  return [
    quietFlag(),
    ...group('Choosing records:', [
      new Option('-w, --where <expr>', 'keep the records that meet a SQL condition; may be repeated').argParser(gather),
      new Option('--since <time>', 'from this date or time, today, yesterday, or a span back such as 24h'),
      new Option('--until <time>', 'up to, but not including, this time'),
      new Option('--level <level>', 'this level and above: trace, debug, info, warn, error or fatal'),
    ]),
    ...readingFlags(),
    ...group('Places:', [
      new Option('--geo <file>', 'another IP database: .mmdb or .xdb'),
      new Option('--lang <language>', 'the language of place names').choices(['en', 'zh']),
    ]),
    ...group('Writing:', [
      new Option('--to <type>', 'default: table on a terminal, else tsv').choices(Object.keys(OUTPUT_TYPES)),
      new Option('-o, --output <file>', 'write to a file, whose ending picks the type').conflicts('outDir'),
      new Option('--out-dir <dir>', 'write a Hadoop job folder: part files and _SUCCESS'),
      new Option('--reducers <n>', 'how many part files (default: 1)').argParser(wholeNumber(1)),
      new Option('--partition-by <expr>', "compute each row's part from the result's columns"),
    ]),
    ...group('Accounting:', [
      new Option('--counters <file>', 'write the counts of lines and records as JSON'),
      new Option('--rejects <file>', 'write the skipped lines'),
      new Option('--max-skipped <n|p%>', 'fail past this many skipped lines (default: 50%)').argParser(countOrShare),
    ]),
    ...group('Resources:', [
      new Option('--threads <n>', 'the most threads to use (default: one for each core)').argParser(wholeNumber(1)),
      new Option('--memory <size>', 'the most memory to use, such as 512M (default: 1G at most)').argParser(size),
    ]),
    ...group('Clusters:', [
      new Option('--on <runner>', 'where the tasks run (default: local)').choices(RUNNERS),
      new Option('-D, --define <name=value>', 'a Hadoop or Spark setting; may be repeated').argParser(gather),
      new Option('--queue <name>', 'the YARN queue'),
      new Option('--node <path>', "Node.js on the cluster's nodes (default: node, on their PATH)"),
      new Option('--ship-node', 'send along this Node.js, or the local file that --node names'),
      new Option('--split-bytes <size>', 'how much input makes one task (default: 1G on a cluster)').argParser(size),
      new Option('--merge-tasks <n>', 'how many reducers share the merge (default: one for every 8G)').argParser(
        wholeNumber(1),
      ),
    ]),
  ];
}
