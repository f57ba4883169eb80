import type { Inspection } from '../api/inspect.ts';
import { cutToWidth, padToWidth, textWidth } from '../base/text-width.ts';
import { terminalWidth } from '../output/terminal.ts';
import { visible } from '../output/visible.ts';

const INDENT = '  ';
const MOST_FILES = 10;
const WIDEST_EXAMPLE = 48;
const PIPED_WIDTH = 120;

/** Lines up all cells but the last of each row. */
function aligned(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(visible));
  const widths = cells[0]?.map((_, index) => Math.max(...cells.map((row) => textWidth(row[index] ?? '')))) ?? [];
  return cells.map((row) =>
    row
      .map((cell, index) => padToWidth(cell, widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', heading, ...lines.map((line) => INDENT + line)] : [];
}

function fileLines(files: Inspection['files']): string[] {
  // Files that are left out are the ones to see.
  const shown = files.toSorted((left, right) => Number(left.read) - Number(right.read)).slice(0, MOST_FILES);
  const lines = aligned(shown.map(({ path, format, read }) => [path, format, read ? '' : 'left out']));
  return files.length > shown.length ? [...lines, `and ${files.length - shown.length} more`] : lines;
}

function columnLines(columns: Inspection['columns'], width: number): string[] {
  const rows = columns.map(({ name, type, examples }) => [
    name,
    type,
    examples.map((example) => cutToWidth(visible(example), WIDEST_EXAMPLE)).join(', '),
  ]);
  return aligned(rows).map((line) => cutToWidth(line, width));
}

/** The stretch of a line around the place where it fails, and a caret under that place. */
function failureLines({ file, line, text, position, reason }: Inspection['failures'][number], width: number): string[] {
  const before = [...text.slice(Math.max(0, position - width), position)].map(visible);
  let isCut = position > width;
  for (; textWidth(before.join('')) > width * 0.7; isCut = true) before.shift();
  const lead = (isCut ? '…' : '') + before.join('');
  const excerpt = cutToWidth(lead + visible(text.slice(position, position + width)), width);
  return [visible(`${file}:${line}: ${reason}`), INDENT + excerpt, `${INDENT}${' '.repeat(textWidth(lead))}^`];
}

export function describeInspection(inspection: Inspection): string {
  const { format, reason, zone, zoneReason, files, columns, sampledLines, failures } = inspection;
  const width = Math.max(40, terminalWidth(1) ?? PIPED_WIDTH) - 2 * INDENT.length;
  const columnsOf = (derived: boolean) =>
    columnLines(
      columns.filter((column) => column.derived === derived),
      width,
    );
  const lines = [
    ...aligned([
      ['Format', `${format} (${reason})`],
      ['Time zone', `${zone} (${zoneReason})`],
      [
        'Sample',
        `${sampledLines} ${sampledLines === 1 ? 'line' : 'lines'}${failures.length > 0 ? '' : ', none skipped'}`,
      ],
    ]),
    ...section('Files', files.length > 1 ? fileLines(files) : []),
    ...section('Columns', columnsOf(false)),
    ...section('Columns that SELECT * leaves out', columnsOf(true)),
    ...section(
      'Lines that would be skipped',
      failures.flatMap((failure) => failureLines(failure, width)),
    ),
  ];
  return `${lines.join('\n')}\n`;
}
