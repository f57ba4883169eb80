// RFC 4180, with a header in the first line.

import { BLANK, HEADER, merged } from './read-log.ts';

const OPEN = Symbol('a quote is open');

/** The cells of a record; OPEN where more lines may complete it; undefined where none can. */
function cellsOf(text, separator) {
  const cells = [];
  for (let rest = text; ; ) {
    const quoted = /^"((?:[^"]|"")*)"(?!") */.exec(rest);
    if (!quoted && rest.startsWith('"')) return OPEN;
    const isWhole = quoted && [undefined, separator].includes(rest[quoted[0].length]);
    if (quoted && !isWhole && /[\r\n]/.test(quoted[0])) return undefined;
    const written = isWhole ? quoted[0] : rest.split(separator)[0];
    cells.push(isWhole ? quoted[1].replaceAll('""', '"') : written);
    if (written === rest) return cells;
    rest = rest.slice(written.length + 1);
  }
}

/** Joins the lines of each record that has quoted line breaks and as many cells as the header. */
export function csvRecords(lines, separator, width) {
  const records = [];
  for (let first = 0; first < lines.length; first++) {
    let [last, text] = [first, lines[first].text];
    while (cellsOf(text, separator) === OPEN && last + 1 < lines.length)
      text += lines[last].end + lines[++last].written;
    const cells = cellsOf(text, separator);
    const fits = Array.isArray(cells) && cells.length >= width && !cells.slice(width).some(Boolean);
    records.push(fits ? merged(lines.slice(first, last + 1), text) : lines[first]);
    if (fits) first = last;
  }
  return records;
}

export function csvParser(names, separator) {
  return (line) => {
    if (line === names.join(separator)) return HEADER;
    const cells = cellsOf(line, separator);
    if (!Array.isArray(cells) || cells.slice(names.length).some(Boolean)) return undefined;
    if (!cells.some(Boolean)) return BLANK;
    if (cells.length < 2) return undefined;
    return Object.fromEntries(names.map((name, index) => [name, cells[index] || null]));
  };
}
