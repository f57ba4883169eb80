import * as codes from '../../kernel/assembly/codes.ts';

const REASONS: Readonly<Record<number, string>> = {
  [codes.NO_TIME]: 'expected a time',
  [codes.NO_CLIENT]: "expected a client's address or host name",
  [codes.NO_REQUEST]: 'expected a request in quotes',
  [codes.NO_STATUS]: 'expected a status of three digits',
  [codes.NO_SIZE]: 'expected a size in bytes, or -',
  [codes.NO_PHONE]: 'expected a phone number before MAC:SSID or an address',
  [codes.NO_COUNTER]: 'expected counters and a status, all digits',
  [codes.NO_INTEGER]: 'expected digits, or -',
  [codes.NO_MATCH]: 'does not match the pattern',
  [codes.NO_PAIR]: 'expected key=value',
  [codes.TOO_FEW_FIELDS]: 'too few fields',
  [codes.TOO_MANY_FIELDS]: 'too many fields',
  [codes.OPEN_QUOTE]: 'a quote is not closed',
  [codes.BAD_JSON]: 'not a whole JSON object',
  [codes.TOO_DEEP]: `nested deeper than ${codes.MAX_JSON_DEPTH} levels`,
  [codes.TOO_LONG]: `longer than ${codes.MAX_LINE_BYTES >> 20} MiB`,
};

/** Why a scanner skipped a line, in words. */
export function reasonText(reason: number): string {
  return REASONS[reason] as string;
}
