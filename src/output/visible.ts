// Controls, the marks and overrides that reorder text, and Unicode's own line ends. Naming their classes would slow every start.
const CONTROLS = /[^ -~\xa0-\uffff]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const SHORT_ESCAPES: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r' };

// JSON has already escaped what is below a space, and `\u` keeps it valid for the rest.
function escapeControl(character: string): string {
  const digits = character.charCodeAt(0).toString(16);
  return (
    SHORT_ESCAPES[character] ?? (character < ' ' ? `\\x${digits.padStart(2, '0')}` : `\\u${digits.padStart(4, '0')}`)
  );
}

/** Text for one line of a terminal: whatever would act on the terminal is spelled out. */
export function visible(text: string): string {
  return text.replace(CONTROLS, escapeControl);
}

/** The same for text that is laid out with tabs and line feeds. */
export function visibleLines(text: string): string {
  return text.replace(CONTROLS, (found) => (found === '\t' || found === '\n' ? found : escapeControl(found)));
}
