// Cuts the configuration files of nginx and Apache into directives, by each server's own rules for quotes and comments.

/** A directive's name, and its arguments without their quotes. */
export type Directive = readonly string[];

const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"|'([^'\\]*(?:\\.[^'\\]*)*)'`;
/** A comment, a quote or a closing brace counts only where a word would begin. */
const NGINX_TOKEN = new RegExp(String.raw`#[^\n]*|([;{}])|${QUOTED}|((?:\$\{|\\.|[^\s;{])+)`, 'gs');
const APACHE_WORD = new RegExp(String.raw`${QUOTED}|(\S+)`, 'g');
const CONTROLS: Readonly<Record<string, string>> = { t: '\t', r: '\r', n: '\n' };

function unescaped(text: string): string {
  return text.replace(/\\(["'\\trn])/g, (_escape, letter: string) => CONTROLS[letter] ?? letter);
}

export function nginxDirectives(text: string): Directive[] {
  const directives: string[][] = [[]];
  for (const [, mark, ...forms] of text.matchAll(NGINX_TOKEN)) {
    const word = forms.find((form) => form !== undefined);
    if (mark) directives.push([]);
    else if (word !== undefined) directives.at(-1)?.push(unescaped(word));
  }
  return directives;
}

/** A backslash at a line's end joins the next line on, even to a comment. Names are given in lower case. */
export function apacheDirectives(text: string): Directive[] {
  const lines = text.replace(/\\\r?\n/g, '').split('\n');
  return lines.map((line) => {
    const words = [...line.matchAll(APACHE_WORD)].map(([, ...forms]) => unescaped(forms.join('')));
    return [words[0]?.toLowerCase() ?? '', ...words.slice(1)];
  });
}
