// A plain, slow reading of a whole log, for the engine to be compared with. A parser takes a line and gives its
// columns, one of the verdicts below, or undefined for a line that is to be skipped.

export const BLANK = Symbol('blank');
export const HEADER = Symbol('header');

const LONGEST_LINE = 16 << 20;

/** The lines as they are written, each with its number and its line end. */
export function linesOf(text) {
  const pieces = text.split(/(\r\n|\r|\n)/);
  if (pieces.at(-1) === '') pieces.pop();
  const lines = [];
  for (let index = 0; index < pieces.length; index += 2) {
    const written = pieces[index];
    const bare = written.replace(/^\0*\uFEFF?/, '');
    lines.push({ number: index / 2 + 1, written, end: pieces[index + 1] ?? '', text: bare });
  }
  return lines;
}

/** One line made of several, which counts as one. */
export function merged(lines, text) {
  const written = lines.map((line, index) => (index + 1 < lines.length ? line.written + line.end : line.written));
  return { number: lines[0].number, written: written.join(''), end: lines.at(-1).end, text };
}

export function readLog(lines, parse) {
  const rows = [];
  const skipped = [];
  let [blank, headers] = [0, 0];
  for (const line of lines) {
    const isBlank = /^[ \t]*$/.test(line.text);
    const verdict = line.text.length > LONGEST_LINE ? undefined : isBlank ? BLANK : parse(line.text, line);
    if (verdict === BLANK) blank++;
    else if (verdict === HEADER) headers++;
    else if (verdict) rows.push({ ...verdict, line: line.text });
    else skipped.push(line);
  }
  return {
    rows,
    counters: {
      input_lines: lines.length,
      records: rows.length,
      blank_lines: blank,
      header_lines: headers,
      skipped_lines: skipped.length,
      continued_lines: lines.reduce((sum, { written }) => sum + written.split(/\r\n|\r|\n/).length - 1, 0),
    },
    rejects: skipped.map(({ written }) => `${written.replace(/^\0+/, '')}\n`).join(''),
    firstSkipped: skipped[0]?.number,
  };
}

/** Digits as the library gives them. */
export function integerOf(digits) {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
}

export const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
