import { cutToWidth } from '../base/text-width.ts';
import { terminalWidth } from '../output/terminal.ts';
import { writeFully } from '../output/write-fully.ts';

const SECOND_SCREEN = { enter: '\x1b[?1049h', leave: '\x1b[?1049l' };
const HOME = '\x1b[H';
const CLEAR = { line: '\x1b[K', below: '\x1b[J' };
const USUAL_HEIGHT = 24;

export function screenSize(): [width: number, height: number] {
  return [terminalWidth(1) ?? 0, process.stdout.rows || USUAL_HEIGHT];
}

/** The terminal's second screen. It is painted again when the window changes, and left while Ctrl-Z holds the run. */
export function createScreen() {
  const write = (text: string) => writeFully(1, Buffer.from(text));
  let content: { lines: string[]; status: string } | undefined;
  let isOnScreen = false;
  function paint(): void {
    if (!content) return;
    const [{ lines, status }, [width, height]] = [content, screenSize()];
    const shown = lines.length > height - 2 ? [...lines.slice(0, height - 2), '…'] : [...lines, ''];
    // Each line is cleared before it is written: clearing after a full one would take its last character.
    const frame = [...shown, status].map((line) => CLEAR.line + cutToWidth(line, width)).join('\n');
    write(`${isOnScreen ? '' : SECOND_SCREEN.enter}${HOME}${frame}${CLEAR.below}`);
    isOnScreen = true;
  }
  function leave(): void {
    if (isOnScreen) write(SECOND_SCREEN.leave);
    isOnScreen = false;
  }
  function suspend(): void {
    leave();
    // With no listener the signal stops the process, and this call returns when it goes on.
    process.kill(process.pid, 'SIGTSTP');
    process.once('SIGTSTP', suspend);
    paint();
  }
  process.on('exit', leave);
  return {
    show(lines: string[], status: string): void {
      if (!content) {
        process.stdout.on('resize', paint);
        process.once('SIGTSTP', suspend);
      }
      content = { lines, status };
      paint();
    },
    close(): void {
      content = undefined;
      leave();
    },
  };
}
