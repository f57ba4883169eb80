import { HEADER, MONTHS } from './read-log.ts';

const FACILITIES = { 0: 'kern', 1: 'user', 3: 'daemon', 4: 'auth', 16: 'local0', 23: 'local7' };
const SEVERITIES = 'emerg alert crit err warning notice info debug'.split(' ');
const CLOCK = String.raw`\d\d:\d\d:\d\d(?:\.\d+)?`;
const CLASSIC = `(?:[A-Z][a-z]{2} )?(?<month>${MONTHS.join('|')}) +(?<day>\\d\\d?) (?<clock>${CLOCK})(?: (?<year>20\\d\\d))?`;
const ISO = String.raw`\d{4}-\d\d-\d\dT${CLOCK}(?:Z|[+-]\d\d:?\d\d)`;
const LEVEL = String.raw`(?<facility>daemon|kern|user|authpriv)\.(?<severity>info|notice|warn|err)`;
const PLAIN = new RegExp(
  String.raw`^(?:<(?<priority>\d+)>)?(?<stamp>${CLASSIC}|${ISO})(?: +|$)(?:(?!${LEVEL.replace(/\?<\w+>/g, '?:')}(?: |$))(?<host>[^ ]*[^ :\]])(?: +|$))?(?:${LEVEL}(?: +|$))?(?:(?<program>[^ [][^ ]*?)(?:\[(?<pid>\d+)\]:?|:)(?: |$))?(?<message>.*)$`,
  's',
);
const STRUCTURED =
  /^<(?<priority>\d+)>1 (?<stamp>\S+) (?<host>\S+) (?<program>\S+) (?<pid>\S+) \S+ (?:-|(?:\[(?:"(?:\\.|[^"\\])*"|[^"\]])*\])+)(?: \uFEFF?(?<message>.*))?$/s;
const MAC =
  /(?<![\da-f]|\b[\da-f]{1,4}[:-])(?:[\da-f]{2}([:-]))(?:[\da-f]{2}\1){4}[\da-f]{2}(?![\da-f]|\1[\da-f]+\b)|(?<=STA)(?:[\da-f]{2}:){5}[\da-f]{2}/i;

const present = (text) => (text === undefined || text === '-' ? null : text);

/** A parser for one file, read in UTC, whose times with no year are in `usualYear`. */
export function syslogParser(usualYear) {
  const timeOf = ({ stamp, month, day, clock, year }) => {
    if (month === undefined) return stamp === '-' ? null : new Date(stamp);
    return new Date(
      Date.UTC(Number(year ?? usualYear), MONTHS.indexOf(month), Number(day)) + Date.parse(`1970-01-01T${clock}Z`),
    );
  };
  return (line) => {
    if (/^-- .* --$/.test(line)) return HEADER;
    const found = (STRUCTURED.exec(line) ?? PLAIN.exec(line))?.groups;
    if (!found) return undefined;
    const { priority, stamp, host, program, pid, facility = null, severity = null, message = '' } = found;
    return {
      time: timeOf(found),
      time_text: present(stamp.replace(/ +/g, ' ')),
      host: present(host),
      program: present(program),
      pid: /^\d+$/.test(pid) ? Number(pid) : null,
      message,
      facility: priority ? FACILITIES[priority >> 3] : facility,
      severity: priority ? SEVERITIES[priority & 7] : severity === 'warn' ? 'warning' : severity,
      mac: MAC.exec(message)?.[0].toLowerCase().replaceAll('-', ':') ?? null,
    };
  };
}
