// The log formats in a configuration file of nginx or Apache, and in the files that it includes.

import { accessSync, constants, globSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { apacheDirectives, type Directive, nginxDirectives } from './config-syntax.ts';
import { checkedFields } from './pattern-layout.ts';
import { escapingOf, NGINX_COMBINED, NICKNAMES, type Pattern, type PatternText, parsePattern } from './pattern-text.ts';

const LARGEST_FILE = 64 << 20;

/** What a directive does. */
interface Meaning {
  readonly defines?: PatternText & { readonly name: string | undefined };
  /** The name of the format that a log is written in. */
  readonly uses?: string | undefined;
  readonly includes?: string | undefined;
  readonly root?: string | undefined;
}

interface Server {
  readonly dialect: PatternText['dialect'];
  /** The formats that need no definition. */
  readonly builtIn: ReadonlyMap<string, string>;
  directivesOf(text: string): Directive[];
  meaningOf(directive: Directive): Meaning;
}

const NGINX: Server = {
  dialect: 'nginx',
  builtIn: new Map([['combined', NGINX_COMBINED]]),
  directivesOf: nginxDirectives,
  meaningOf([directive, first, ...rest]) {
    if (directive === 'include') return { includes: first };
    // Whatever names no format has this one.
    if (directive === 'http' || directive === 'server') return { uses: 'combined' };
    if (directive === 'access_log' && first !== 'off') return { uses: rest[0] ?? 'combined' };
    if (directive !== 'log_format') return {};
    const option = rest[0]?.startsWith('escape=') ? rest.shift() : undefined;
    return { defines: { name: first, text: rest.join(''), dialect: 'nginx', escaping: escapingOf(option ?? '') } };
  },
};

const APACHE: Server = {
  dialect: 'apache',
  builtIn: NICKNAMES,
  directivesOf: apacheDirectives,
  meaningOf([directive, first = '', second]) {
    if (directive === 'include' || directive === 'includeoptional') return { includes: first };
    if (directive === 'serverroot') return { root: first };
    if (directive === 'transferlog') return { uses: 'common' };
    const isLog = directive === 'customlog' || directive === 'globallog';
    if (!isLog && directive !== 'logformat') return {};
    const [text = '', name] = isLog ? [second] : [first, second];
    return text.includes('%') ? { defines: { name, text, dialect: 'apache' } } : { uses: text };
  },
};

function textOf(path: string): string {
  try {
    if (statSync(path).size <= LARGEST_FILE) return readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const fault = code === 'ENOENT' ? 'does not exist' : code === 'EISDIR' ? 'is a folder' : `cannot be read (${code})`;
    throw new UsageError(`--pattern-file: ${path} ${fault}. Name a readable configuration file, or give --pattern.`);
  }
  throw new UsageError(
    `--pattern-file: ${path} is too large for a configuration file. Name the server's, not its log.`,
  );
}

function isReadableFile(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file may have been copied from its server without what it includes, and some of that is only for root to read. */
function includedFiles(glob: string, cwd: string): string[] {
  const found = globSync([glob, `${glob}/**`], { cwd }).map((path) => resolve(cwd, path));
  return found
    .filter(isReadableFile)
    .map((path) => realpathSync(path))
    .sort();
}

function meaningsOf(server: Server, mainText: string, folder: string): Meaning[] {
  const seen = new Set<string>();
  let root = folder;
  const read = (text: string): Meaning[] =>
    server.directivesOf(text).flatMap((directive) => {
      const meaning = server.meaningOf(directive);
      if (meaning.root) root = resolve(folder, meaning.root);
      if (!meaning.includes) return meaning.defines || meaning.uses ? [meaning] : [];
      return includedFiles(meaning.includes, root).flatMap((path) =>
        seen.size < seen.add(path).size ? read(textOf(path)) : [],
      );
    });
  return read(mainText);
}

/** An older log may be in a format that is no longer used, so those are kept, after the others. */
function formatsOf({ dialect, builtIn }: Server, meanings: readonly Meaning[], path: string): PatternText[] {
  const defined = meanings.flatMap(({ defines }) => defines ?? []);
  const used = new Set(meanings.flatMap(({ uses }) => uses ?? []));
  const undefinedNames = [...used].filter((name) => !defined.some((format) => format.name === name));
  const missing = undefinedNames.find((name) => !builtIn.has(name));
  if (defined.length === 0 && missing !== undefined)
    throw new UsageError(
      `${path} uses the log format '${missing}', which it does not define. Name the file that does.`,
    );
  const isUnused = ({ name }: (typeof defined)[number]) => Number(name !== undefined && !used.has(name));
  return [
    ...defined.toSorted((one, other) => isUnused(one) - isUnused(other)),
    ...[...builtIn].filter(([name]) => undefinedNames.includes(name)).map(([, text]) => ({ text, dialect })),
  ];
}

export function patternsInFile(path: string): Pattern[] {
  const text = textOf(path);
  // nginx ends each directive with a semicolon, and has none of Apache's that matter here.
  const isApache = /^\s*((LogFormat|CustomLog|GlobalLog|TransferLog|ServerRoot)\s|Include(Optional)?\s[^;\n]*$)/im;
  const server = isApache.test(text) && !/^\s*(log_format|access_log|http|server)\s/m.test(text) ? APACHE : NGINX;
  const formats = formatsOf(server, meaningsOf(server, text, dirname(path)), path);
  const patterns = new Map<string, Pattern>();
  let fault: UsageError | undefined;
  for (const format of formats) {
    try {
      const pattern = parsePattern(format);
      patterns.set(JSON.stringify(pattern), pattern);
    } catch (error) {
      // It may be another log's. If not, this log's lines are skipped and counted.
      if (!(error instanceof UsageError)) throw error;
      fault ??= new UsageError(`${path}: ${error.message}`);
    }
  }
  if (patterns.size === 0)
    throw fault ?? new UsageError(`${path} has no log_format, LogFormat or CustomLog. Name the file that has them.`);
  // Apache comes with a format of the agent alone, which would take any line.
  const telling = [...patterns.values()].filter((pattern) => checkedFields(pattern) > 0);
  return telling.length > 0 ? telling : [...patterns.values()];
}
