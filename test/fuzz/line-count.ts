// Checks `input_lines` against the input itself. The engine gives it as the sum of the other counters, so a line that
// none of them has, or two of them have, shows only here.

import assert from 'node:assert/strict';
import { linesOf } from '../reference/read-log.ts';

/** A runtime's line that goes on in a later one, however damaged it is. Docker cuts only at 16 KiB. */
const MAY_GO_ON = /std... [Pp]|^(?=.*"log").{16384}/s;
const KUBERNETES = /^2024-03-05T10:00:00\.\d{9}Z stdout ([FP]) /;

/** The tag of an undamaged line of Kubernetes: P where it goes on. */
const tagOf = (text = '') => KUBERNETES.exec(text)?.[1];

/** The fewest and the most lines that a container's runtime has cut off from earlier ones. They differ by the damaged ones. */
function laterPieces(texts) {
  const certain = texts.filter((text, index) => tagOf(text) === 'P' && tagOf(texts[index + 1]));
  return [certain.length, texts.filter((text) => MAY_GO_ON.test(text)).length];
}

/** `records` has the text of each record of a table, whose quoted cells may hold line breaks. */
export function checkLineCount(bytes, { input_lines, continued_lines }, { format, reason }, records) {
  // There the lines are objects.
  if (reason.includes('inside a JSON document')) return;
  const texts = linesOf(bytes.toString('latin1')).map(({ text }) => text);
  assert.equal(input_lines + continued_lines, texts.length);
  // Which lines begin events is checked by reading them in several ways.
  if (format === 'app') return;
  const breaks = records.reduce((sum, text) => sum + (text.match(/\r\n|\r|\n/g)?.length ?? 0), 0);
  const isInRuntime = /inside (Docker|Kubernetes)/.test(reason);
  const [fewest, most] = isInRuntime ? laterPieces(texts) : [breaks, breaks];
  const joined = texts.length - input_lines;
  assert.ok(
    joined >= fewest && joined <= most + (isInRuntime ? breaks : 0),
    `${input_lines} lines counted of ${texts.length}, of which ${fewest} to ${most} belong to earlier ones`,
  );
}
