// Reads an nginx `log_format` or an Apache `LogFormat` as it is pasted, with or without the directive around it.

import { UsageError } from '../../base/errors.ts';
import { DIRECTIVES, FAMILIES, SOURCES, STAND_INS, TOMCAT_DIRECTIVES } from './pattern-variables.ts';

/** Variables with nothing between them, by nginx's names where it has some, and the literal text after them. */
export interface Run {
  readonly names: readonly string[];
  readonly literal: string;
}

/** A format's own text, without the directive and the quotes around it. */
export interface PatternText {
  readonly text: string;
  readonly dialect: 'nginx' | 'apache' | 'tomcat';
  /** nginx's `escape=`, where it is not the default. Both others write nothing for an absent value, rather than a dash. */
  readonly escaping?: 'json' | 'none' | undefined;
}

export interface Pattern extends Pick<PatternText, 'escaping'> {
  readonly prefix: string;
  readonly runs: readonly Run[];
}

const STRFTIME = '(%Y-%m-%d|%F|%d/%b/%Y)[T :](%H:%M:%S|%T) ?(%z|Z)?';
const JAVA_TIME = "(yyyy-MM-dd|dd/MMM/yyyy)('T'|[ :])HH:mm:ss([.,]S+)? ?(Z|X+|'Z')?";
const READABLE_TIME = new RegExp(`^(sec|msec|usec|${STRFTIME}|${JAVA_TIME})?$`);
const OWN_NAMES = new Set([...Object.values(DIRECTIVES), ...Object.values(SOURCES).flat()]);

const NGINX_VARIABLE = /\$(?:\{(\w+)\}|(\w+))/g;
const APACHE_VARIABLE = /%[<>]?!?[\d,]*(?:\{([^}]*)\})?[<>]?(\^FB|\^t[io]|[a-zA-Z%])/g;
/** A quoted piece of a directive, or a comment between two. */
const PIECE = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|#[^\n]*/gs;
/** Apache writes a fraction and an offset with directives of their own. They are read with the time before them. */
const TIME_SEQUEL = /(?<=\}t)([.,]%\{(begin:|end:)?[mu]sec_frac\}t| ?%\{%z\}t)/g;
export const NGINX_COMBINED =
  '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"';
const COMMON = '%h %l %u %t "%r" %>s %b';
export const NICKNAMES: ReadonlyMap<string, string> = new Map([
  ['common', COMMON],
  ['combined', `${COMMON} "%{Referer}i" "%{User-Agent}i"`],
]);

function apacheName([written, given, letter = '']: RegExpExecArray, directives: typeof DIRECTIVES): string {
  const argument = letter === 't' ? given?.replace(/^(begin|end)(:|$)/, '') : given;
  const exact =
    directives[argument === undefined ? `${written.includes('>') ? '>' : ''}${letter}` : `{${argument}}${letter}`];
  if (exact) return exact;
  const family = FAMILIES[letter];
  if (argument !== undefined && family) {
    const name = argument.toLowerCase().replace(/\W/g, '_');
    return family.isOptional && !OWN_NAMES.has(name) ? name : family.prefix + name;
  }
  if (letter === 't' && !READABLE_TIME.test(argument ?? ''))
    throw new UsageError(`--pattern cannot read the time %{${given}}t. Use --regex, and strptime in the query.`);
  const name = directives[letter];
  if (name === undefined) throw new UsageError(`--pattern has ${written}, which neither Apache nor Tomcat knows.`);
  return name;
}

const TOMCAT = /^\s*(<Valve|pattern=)/;

function unquoted(text: string): string {
  const tomcat = /(?:^|\s)pattern="([^"]*)"/.exec(text)?.[1];
  if (tomcat !== undefined && TOMCAT.test(text)) return tomcat;
  const pieces = [...text.matchAll(PIECE)].flatMap((match) => match[1] ?? match[2] ?? []);
  const [, directive, bare = ''] = /^(log_format|LogFormat|CustomLog)\s+(?:\S+\s+)?(.*)$/is.exec(text) ?? [];
  if (directive && pieces.length === 0) return bare.replace(/;$/, '');
  if (directive) return /^CustomLog/i.test(directive) ? (pieces.at(-1) as string) : pieces.join('');
  // One variable in quotes is a field of the log; several are the whole format.
  const isWrapped = /^'.*';?$/s.test(text) || (pieces.length === 1 && /^".*[%$].* .*"(\s+\w+)?;?$/s.test(text));
  return isWrapped ? pieces.join('') : text;
}

/** The format's own text, out of its directive and its quotes. */
function bareText(pasted: string): string {
  const text = unquoted(pasted.trim().replace(/\\\r?\n/g, ''));
  return (NICKNAMES.get(text) ?? text)
    .replaceAll('&quot;', '"')
    .replace(/\\(["'\\t])/g, (_escape, letter) => (letter === 't' ? '\t' : letter));
}

export function escapingOf(text: string): PatternText['escaping'] {
  return /\bescape=(json|none)\b/.exec(text)?.[1] as PatternText['escaping'];
}

export function readPattern(pasted: string): Pattern {
  const text = bareText(pasted);
  const dialect = /\$\{?[a-z]/i.test(text) ? 'nginx' : TOMCAT.test(pasted) ? 'tomcat' : 'apache';
  return parsePattern({ text, dialect, escaping: escapingOf(pasted) });
}

export function nginxPattern(text: string, escaping?: PatternText['escaping']): Pattern {
  return parsePattern({ text, dialect: 'nginx', escaping });
}

export function parsePattern({ text: written, dialect, escaping }: PatternText): Pattern {
  const text = written.replace(TIME_SEQUEL, '');
  const isNginx = dialect === 'nginx';
  const directives = dialect === 'tomcat' ? { ...DIRECTIVES, ...TOMCAT_DIRECTIVES } : DIRECTIVES;
  const literals = [''];
  const names: string[] = [];
  const addLiteral = (literal: string) => literals.push(literals.pop() + literal);
  let done = 0;
  for (const match of text.matchAll(isNginx ? NGINX_VARIABLE : APACHE_VARIABLE)) {
    const [whole, first, second = ''] = match;
    addLiteral(text.slice(done, match.index));
    done = match.index + whole.length;
    if (whole === '%%') {
      addLiteral('%');
      continue;
    }
    // Apache writes the brackets of a plain %t itself.
    const isBracketed = !isNginx && second === 't' && first === undefined;
    if (isBracketed) addLiteral('[');
    names.push(isNginx ? (first ?? second).toLowerCase() : apacheName(match, directives));
    literals.push(isBracketed ? ']' : '');
  }
  addLiteral(text.slice(done));
  if (names.length === 0)
    throw new UsageError(
      '--pattern has no $variable or %directive. Put it in single quotes, so that the shell leaves it alone.',
    );
  const runs: Run[] = [];
  for (const [index, own] of names.entries()) {
    const better = isNginx ? undefined : STAND_INS[own];
    addVariable(runs, better && !names.includes(better) ? better : own, literals[index + 1] as string);
  }
  return { prefix: literals[0] as string, runs: runs.flatMap(partsOfBareRequest), escaping };
}

function addVariable(runs: Run[], name: string, literal: string): void {
  const before = runs.at(-1);
  // An IPv6 address has colons of its own.
  const isPort = String(before?.names) === 'remote_addr' && before?.literal === ':' && name.endsWith('_port');
  if (isPort) runs.splice(-1, 1, { names: ['remote_addr_port'], literal });
  else if (before?.literal === '') runs.splice(-1, 1, { names: [...before.names, name], literal });
  else runs.push({ names: [name], literal });
}

/** A request with no quotes around it ends after its third word. */
function partsOfBareRequest(run: Run): Run[] {
  if (String(run.names) !== 'request' || run.literal !== ' ') return [run];
  return ['request_method', 'request_uri', 'server_protocol'].map((name) => ({ names: [name], literal: ' ' }));
}
