import { UsageError } from '../base/errors.ts';
import { access } from './definitions/access.ts';
import { alb, nlb } from './definitions/alb.ts';
import { app } from './definitions/app.ts';
import { csv, tsv } from './definitions/csv.ts';
import { json, logfmt } from './definitions/keyed.ts';
import { lines } from './definitions/lines.ts';
import { s3 } from './definitions/s3.ts';
import { envoy, haproxy, SERVER_FORMATS } from './definitions/servers.ts';
import { etl, trackinfo } from './definitions/shop.ts';
import { syslog } from './definitions/syslog.ts';
import { telecom } from './definitions/telecom.ts';
import { w3c, zeek } from './definitions/w3c.ts';
import type { Format } from './format.ts';

/** In the order that detection tries them: those that ask the most of a line come first. */
export const FORMATS: readonly Format[] = [
  access,
  w3c,
  zeek,
  trackinfo,
  json,
  telecom,
  alb,
  nlb,
  etl,
  s3,
  envoy,
  haproxy,
  syslog,
  ...SERVER_FORMATS,
  logfmt,
  tsv,
  csv,
  app,
  lines,
];

export function formatNamed(name: string): Format {
  const format = FORMATS.find((candidate) => candidate.name === name.toLowerCase());
  if (format) return format;
  throw new UsageError(`unknown format '${name}'. The formats are ${FORMATS.map((known) => known.name).join(', ')}.`);
}
