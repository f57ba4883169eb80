// What `map` gets from each format. A field that a line lacks is null.

interface Common {
  readonly line: string;
  readonly file: string;
  readonly template: string;
}

type Texts<Name extends string> = { readonly [Field in Name]: string | null };
type Place = 'country' | 'country_code' | 'province' | 'city';
type UrlPart = 'url' | 'path' | 'query' | 'page_id' | 'route';
type Agent = Texts<'agent' | 'browser' | 'os' | 'device'> & { readonly bot: boolean };
type Request = 'user' | 'request' | 'method' | 'protocol' | 'referer' | 'forwarded_for' | 'vhost';

export interface AccessRecord extends Common, Agent, Texts<'ip' | 'level' | Place | UrlPart | Request> {
  readonly time: Date;
  readonly status: number;
  readonly bytes: number | null;
  readonly asset: boolean;
  readonly page_view: boolean;
}

export interface TelecomRecord extends Common, Texts<'mac' | 'ssid' | 'ip' | 'host' | 'category' | Place> {
  readonly time: Date | null;
  readonly phone: string;
  readonly up_packets: number | null;
  readonly down_packets: number | null;
  readonly up_bytes: number;
  readonly down_bytes: number;
  readonly status: number;
}

export interface SyslogRecord extends Common, Texts<'host' | 'program' | 'message' | 'facility' | 'severity' | 'mac'> {
  readonly time: Date | null;
  readonly time_text: string;
  readonly pid: number | null;
  readonly level: string | null;
  readonly repeats: number;
}

export interface AppRecord extends Common, Texts<'level' | 'logger' | 'thread' | 'message' | 'exception'> {
  readonly time: Date | null;
  /** In MySQL's slow log. */
  readonly duration?: number | null;
}

type Visit = 'id' | 'referer' | 'guid' | 'session_id' | 'logged_province' | 'logged_city';

export interface TrackinfoRecord extends Common, Agent, Texts<'ip' | Place | UrlPart | Visit> {
  readonly time: Date | null;
}

export interface EtlRecord extends Common, Texts<'ip' | Place | UrlPart> {}

/** The fields of a format whose names only the file knows. Those that the file itself names are text, but for `time`. */
export type OpenRecord = Common & { readonly [field: string]: string | number | boolean | Date | null };

export interface LogRecords {
  access: AccessRecord;
  w3c: AccessRecord & OpenRecord;
  alb: AccessRecord & OpenRecord;
  s3: AccessRecord & OpenRecord;
  envoy: AccessRecord & OpenRecord;
  haproxy: AccessRecord & OpenRecord;
  nlb: AccessRecord & OpenRecord;
  npm: AccessRecord & OpenRecord;
  squid: AccessRecord & OpenRecord;
  gunicorn: AccessRecord & OpenRecord;
  uvicorn: AccessRecord & OpenRecord;
  lograge: AccessRecord & OpenRecord;
  zeek: OpenRecord;
  telecom: TelecomRecord;
  syslog: SyslogRecord;
  trackinfo: TrackinfoRecord;
  etl: EtlRecord;
  json: OpenRecord;
  logfmt: OpenRecord;
  csv: OpenRecord;
  tsv: OpenRecord;
  app: AppRecord;
  lines: Common & { readonly time: Date | null; readonly level: string | null };
}
