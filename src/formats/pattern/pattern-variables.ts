// The variables of Apache, Tomcat and nginx. All go by nginx's names, where it has one.

/** Apache's and Tomcat's directives. One with an argument that is not listed is the family's, or else the letter's. */
export const DIRECTIVES: Readonly<Record<string, string>> = {
  a: 'remote_addr',
  '{c}a': 'realip_remote_addr',
  '{peer}a': 'realip_remote_addr',
  A: 'server_addr',
  b: 'body_bytes_sent',
  B: 'body_bytes_sent',
  D: 'duration_us',
  f: 'request_filename',
  F: 'commit_time',
  h: 'remote_host',
  '{c}h': 'realip_remote_host',
  H: 'server_protocol',
  I: 'request_length',
  k: 'connection_requests',
  l: 'ident',
  L: 'request_id',
  '{c}L': 'connection',
  m: 'request_method',
  O: 'bytes_sent',
  p: 'server_port',
  '{remote}p': 'remote_port',
  P: 'pid',
  '{tid}P': 'thread_id',
  '{hextid}P': 'thread_id',
  q: 'marked_query',
  r: 'request',
  R: 'handler',
  s: 'original_status',
  '>s': 'status',
  S: 'bytes_transferred',
  t: 'time_local',
  '{msec_frac}t': 'time_fraction',
  '{usec_frac}t': 'time_fraction',
  T: 'request_time',
  '{ms}T': 'duration_ms',
  '{us}T': 'duration_us',
  '{ns}T': 'duration_ns',
  u: 'remote_user',
  U: 'uri',
  v: 'server_name',
  V: 'host',
  X: 'connection_status',
  '^FB': 'first_byte_time',
};

/** Where the text is known to be Tomcat's. */
export const TOMCAT_DIRECTIVES: Readonly<Record<string, string>> = { I: 'thread_name', S: 'session_id' };

/** Directives whose argument names a header or the like, and what is put before that name. */
export const FAMILIES: Readonly<Record<string, { prefix: string; isOptional?: boolean }>> = {
  i: { prefix: 'http_' },
  o: { prefix: 'sent_http_' },
  '^ti': { prefix: 'trailer_' },
  '^to': { prefix: 'sent_trailer_' },
  C: { prefix: 'cookie_' },
  r: { prefix: 'attribute_' },
  s: { prefix: 'session_' },
  // These keep the bare name, unless it is one of the server's own.
  c: { prefix: 'cookie_', isOptional: true },
  e: { prefix: 'env_', isOptional: true },
  n: { prefix: 'note_', isOptional: true },
  x: { prefix: 'ssl_', isOptional: true },
};

/** A directive that takes the name of a better one, where the pattern lacks that. */
export const STAND_INS: Readonly<Record<string, string>> = { remote_host: 'remote_addr', original_status: 'status' };

/** The variables that may fill each web column, the best first. */
export const SOURCES = {
  ip: [
    'remote_addr',
    'remote_addr_port',
    'proxy_protocol_addr',
    'http_x_real_ip',
    'http_cf_connecting_ip',
    'http_true_client_ip',
    'realip_remote_addr',
    'realip_remote_host',
  ],
  user: ['remote_user'],
  time: ['time_local', 'time_iso8601', 'msec'],
  request: ['request'],
  method: ['request_method'],
  url: ['request_uri'],
  path: ['uri', 'document_uri'],
  query: ['args', 'query_string', 'marked_query'],
  protocol: ['server_protocol'],
  status: ['status'],
  bytes: ['body_bytes_sent', 'bytes_sent'],
  referer: ['http_referer', 'http_referrer'],
  agent: ['http_user_agent'],
  forwarded_for: ['http_x_forwarded_for', 'proxy_add_x_forwarded_for'],
  vhost: ['host', 'server_name', 'http_host', 'ssl_server_name'],
} as const;

/** The variables that give `duration`, the finest first, with how many of their units a second has. */
export const DURATIONS: Readonly<Record<string, number>> = {
  duration_ns: 1e9,
  duration_us: 1e6,
  duration_ms: 1e3,
  request_time: 1,
};

/** What tells variables apart when nothing stands between them: the character that one starts with, or its width. */
export const FIRST_CHARACTERS: Readonly<Record<string, string>> = {
  uri: '/',
  document_uri: '/',
  request_uri: '/',
  is_args: '?',
  marked_query: '?',
};
export const WIDTHS: Readonly<Record<string, number>> = {
  status: 3,
  pipe: 1,
  is_args: 1,
  time_iso8601: 25,
  time_local: 26,
  request_id: 32,
};
