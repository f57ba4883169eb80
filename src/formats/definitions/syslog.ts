import { levelName } from '../../functions/levels.ts';
import { call } from '../../functions/table.ts';
import * as codes from '../../kernel/assembly/codes.ts';
import { choice, constant, type Expression, operation } from '../../plan/expression.ts';
import type { Sample } from '../detect/sample.ts';
import { columnsOf, cut, type Format, field, firstPresent, textConstant } from '../format.ts';

const SCANNER = { kind: 'syslog' } as const;
const FACILITIES = `kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp security console solaris-cron
  local0 local1 local2 local3 local4 local5 local6 local7`.split(/\s+/);
const SEVERITIES = ['emerg', 'alert', 'crit', 'err', 'warning', 'notice', 'info', 'debug'];
const LEVEL_WORD = /^(trace|debug|info|notice|warn|warning|error|severe|critical|fatal)$/i;

function nameOf(names: readonly string[], part: 'quotient' | 'remainder'): Expression {
  const number = operation(part, 'integer', field(codes.SYSLOG_PRIORITY, 'integer'), constant(8, 'integer'));
  const position = operation('add', 'integer', number, constant(1, 'integer'));
  return call('split_part', textConstant(names.join(' ')), textConstant(' '), position);
}

/** logread and BusyBox write the level as `daemon.warn`. */
function writtenSeverity(): Expression {
  const word = operation('after', 'text', field(codes.SYSLOG_LEVEL), textConstant('.'));
  const spelled = (as: string, name: string) => ({
    when: operation('equal', 'boolean', word, textConstant(as)),
    result: textConstant(name),
  });
  return choice([spelled('warn', 'warning'), spelled('error', 'err')], word);
}

const severity = () => firstPresent(nameOf(SEVERITIES, 'remainder'), writtenSeverity());

/** Many a program's own log starts with a time in digits, and so does dmesg. A system log names a host and a program. */
function isDoubtful(sample: Sample): boolean {
  const fields = [
    field(codes.SYSLOG_TIME_TEXT),
    field(codes.SYSLOG_HOST),
    field(codes.SYSLOG_PROGRAM),
    field(codes.SYSLOG_PRIORITY, 'integer'),
  ];
  const records = sample.fields(SCANNER, fields);
  const hosts = new Set(records.map(([, host]) => host));
  const convincing = records.filter(([time, host, program, priority]) => {
    if (priority !== null || /^[a-z]/i.test(String(time))) return true;
    if (String(time).startsWith('[') && (hosts.size > 1 || host === null)) return false;
    return program !== null && ![host, program].some((word) => LEVEL_WORD.test(String(word)));
  });
  return convincing.length * 2 < records.length;
}

export const syslog: Format = {
  name: 'syslog',
  description: 'a time, perhaps a host, a program and a message',
  layout: (sample) => ({
    scanner: SCANNER,
    isDoubtful: isDoubtful(sample),
    columns: columnsOf({
      time: field(codes.SYSLOG_TIME, 'time'),
      time_text: cut(field(codes.SYSLOG_TIME_TEXT), 'squeezeSpaces'),
      host: field(codes.SYSLOG_HOST),
      program: field(codes.SYSLOG_PROGRAM),
      pid: field(codes.SYSLOG_PID, 'integer'),
      message: field(codes.SYSLOG_MESSAGE),
      facility: firstPresent(
        nameOf(FACILITIES, 'quotient'),
        operation('before', 'text', field(codes.SYSLOG_LEVEL), textConstant('.')),
      ),
      severity: severity(),
      mac: cut(field(codes.SYSLOG_MESSAGE), 'firstMac'),
    }),
    extras: columnsOf({
      level: firstPresent(levelName(severity()), operation('levelInMessage', 'text', field(codes.SYSLOG_MESSAGE))),
      repeats: field(codes.SYSLOG_REPEATS, 'integer'),
    }),
    hasRepeats: true,
  }),
};
