// What the samples say a user should know before trusting a query's answer.

import { jsonDocumentRemedy } from '../formats/detect.ts';
import { field } from '../formats/format.ts';
import { displayName } from '../input/input-file.ts';
import * as codes from '../kernel/assembly/codes.ts';
import type { Value } from '../plan/values.ts';
import type { QueryOptions } from './options.ts';
import type { Survey, SurveyedFile } from './survey.ts';

const MOST_NAMED_FILES = 20;
const MOST_EXAMINED_FILES = 8;
const FROM_TAIL = ['referer', 'agent', 'browser', 'os', 'device', 'bot', 'page_view'];

/** The first access log in which over half of the sampled records pass a test. */
function fileWhereMost(
  files: readonly SurveyedFile[],
  fields: readonly number[],
  test: (record: Value[]) => boolean,
): string | undefined {
  const found = files
    .filter(({ layout }) => layout.scanner.kind === 'access')
    .slice(0, MOST_EXAMINED_FILES)
    .find(({ fit }) => {
      const records = fit.sample.fields(
        fit.layout.scanner,
        fields.map((index) => field(index)),
      );
      return records.filter(test).length * 2 > records.length;
    });
  return found && displayName(found.file);
}

export function adviceOn(
  { choice, files }: Survey,
  used: readonly string[],
  options: QueryOptions & { requestsOnly?: boolean },
): string[] {
  const advice = choice.leftOut
    .slice(0, MOST_NAMED_FILES)
    .map(({ path, kind }) => `left out ${path}: it is ${kind}, and this run reads ${choice.name}.`);
  if (choice.leftOut.length > MOST_NAMED_FILES) {
    advice.push(`left out ${choice.leftOut.length - MOST_NAMED_FILES} more files; logfold inspect lists them.`);
  }
  if (choice.name === 'lines' && options.format === undefined && options.requestsOnly) {
    advice.push('no log format fits the input, so every line counts. Give --pattern or --regex to read it as a log.');
  }
  const [first] = files;
  const remedy = choice.name === 'lines' && options.format === undefined && first && jsonDocumentRemedy(first.sample);
  if (remedy) advice.push(`${displayName(first.file)} is read as plain lines. ${remedy}`);
  const guessed = files.find(({ fit }) => fit.layout.isHeaderGuessed);
  if (guessed)
    advice.push(
      `the first row of ${displayName(guessed.file)} is taken for a header. Say so with --header, or --no-header.`,
    );
  const uses = (names: readonly string[]) => names.some((name) => used.includes(name));
  const extended = uses(FROM_TAIL) && fileWhereMost(files, [codes.ACCESS_REST], ([rest]) => rest !== null);
  if (extended) {
    advice.push(
      `the lines of ${extended} go on past the known layouts, so referer and agent may be other fields. Give its log format with --pattern.`,
    );
  }
  return advice;
}
