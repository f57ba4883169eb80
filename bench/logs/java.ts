import type { Random } from './random.ts';
import { clock, distinct, type LineMaker, WORDS } from './values.ts';

const capitalized = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

const THROWN = ['java.lang.IllegalStateException', 'java.net.SocketTimeoutException', 'java.sql.SQLException'];

/** A service's log in Log4j's usual layout. Errors and some warnings have a trace, which makes a fifth of the bytes. */
export function log4jEvents(random: Random): LineMaker {
  const className = () => `${capitalized(random.any(WORDS))}${random.any(['Service', 'Store', 'Client', 'Handler'])}`;
  const loggers = distinct(300, () => `com.example.${random.any(WORDS)}.${className()}`);
  const frames = distinct(2000, () => {
    const name = className();
    return `\n\tat com.example.${random.any(WORDS)}.${name}.${random.any(WORDS)}(${name}.java:${random.magnitude(10, 900)})`;
  });
  const messages = [
    () => `served /item/${random.magnitude(1, 1e6)} to u${random.magnitude(1, 1e6)} in ${random.magnitude(1, 3000)} ms`,
    () => `cache of ${random.any(WORDS)} has ${random.magnitude(1, 1e5)} entries`,
    () => `connected to 192.0.2.${random.below(256)}:${random.magnitude(1024, 65_000)}`,
    () => `order ${random.below(1e8)} moved from ${random.any(['new', 'paid'])} to ${random.any(['packed', 'sent'])}`,
  ];
  const stack = () => Array.from({ length: random.magnitude(5, 40) }, () => random.popular(frames)).join('');
  const cause = () => (random.chance(0.4) ? `\nCaused by: java.io.IOException: closed${stack()}\n\t... 12 more` : '');
  const stamp = clock((date) => date.toISOString().slice(0, 19).replace('T', ' '));
  return (time) => {
    const draw = random.fraction();
    const level = draw < 0.015 ? 'ERROR' : draw < 0.07 ? 'WARN ' : draw < 0.3 ? 'DEBUG' : 'INFO ';
    const trace = draw < 0.02 ? `\n${random.popular(THROWN)}: no ${random.any(WORDS)}${stack()}${cause()}` : '';
    const head = `${stamp(time)},${String(time % 1000).padStart(3, '0')} ${level} [http-${random.below(200)}]`;
    return `${head} ${random.popular(loggers)} - ${random.popular(messages)()}${trace}`;
  };
}
