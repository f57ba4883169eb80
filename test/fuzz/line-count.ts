// Checks `input_lines` against the input itself. The engine gives it as the sum of the other counters, so a line that
// none of them has, or two of them have, shows only here.

import assert from 'node:assert/strict';
import { linesOf } from '../reference/read-log.ts';

/** A runtime's line that goes on in a later one, however damaged it is. */
const MAY_GO_ON = /std(out|err) P|"log":"(?!(?:[^"\\]|\\.)*\\n")/;
const KUBERNETES = /^2024-03-05T10:00:00\.\d{9}Z stdout ([FP]) /;
const DOCKER = /^\{"log":"(?:[ !#-[\]-~]|\\["\\t])*(\\n)?","stream":"stdout"\}$/;

/** Whether an undamaged line of a runtime goes on; undefined for any other line. */
function goesOn(text) {
  const [kubernetes, docker] = [KUBERNETES.exec(text), DOCKER.exec(text)];
  if (kubernetes) return kubernetes[1] === 'P';
  return docker ? docker[1] === undefined : undefined;
}

/** The fewest and the most lines that a container's runtime has cut off from earlier ones. They differ by the damaged ones. */
function laterPieces(texts) {
  const certain = texts.filter((text, index) => goesOn(text) && goesOn(texts[index + 1] ?? '') !== undefined);
  return [certain.length, texts.filter((text) => MAY_GO_ON.test(text)).length];
}

/** `records` has the text of each record of a table, whose quoted cells may hold line breaks. */
export function checkLineCount(bytes, { input_lines }, { reason }, records) {
  const texts = linesOf(bytes.toString('latin1')).map(({ text }) => text);
  const breaks = records.reduce((sum, text) => sum + (text.match(/\r\n|\r|\n/g)?.length ?? 0), 0);
  const isInRuntime = /inside (Docker|Kubernetes)/.test(reason);
  const [fewest, most] = isInRuntime ? laterPieces(texts) : [breaks, breaks];
  const joined = texts.length - input_lines;
  assert.ok(
    joined >= fewest && joined <= most + (isInRuntime ? breaks : 0),
    `${input_lines} lines counted of ${texts.length}, of which ${fewest} to ${most} belong to earlier ones`,
  );
}
