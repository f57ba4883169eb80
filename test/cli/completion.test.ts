// Each shell is asked what a press of Tab would offer.

import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { logfold, scratch } from '../support/helpers.ts';

const NO_PROGRAM = 'logfold() { :; }';

/** Types into an interactive shell on a terminal of zsh's making. Ctrl-T then shows what the line has become. */
function typedInto(shell, setUp) {
  const driver = `zmodload zsh/zpty; zpty child '${shell}'; zpty -w child 'source ./set-up'
    zpty -r child text '*READY*'
    for line; do zpty -wn child "$line"$'\\t\\C-t'; zpty -r child text '*<<*>>'; print -r -- \${\${text##*<<}%>>*}; done
    zpty -d child`;
  return { needs: ['zsh', shell.split(' ')[0]], setUp: `${NO_PROGRAM}; ${setUp}; PS1=READY`, driver };
}

const ZSH_KEYS = 'show() { print -r "<<$BUFFER>>"; BUFFER=; }; zle -N show; bindkey -e; bindkey "^T" show';
const BASH_KEYS = `show() { echo "<<$READLINE_LINE>>"; READLINE_LINE=; }; bind -x '"\\C-t": show'`;
const SHELLS = {
  bash: typedInto('bash --norc', `source ./_logfold; ${BASH_KEYS}`),
  zsh: typedInto('zsh -f', `autoload compinit; compinit -u -D; source ./_logfold; ${ZSH_KEYS}`),
  'zsh from fpath': typedInto('zsh -f', `fpath+=$PWD; autoload compinit; compinit -u -D; ${ZSH_KEYS}`),
  fish: {
    needs: ['fish'],
    driver: `function logfold; end; source ./_logfold
      for line in $argv; echo (string replace -r '\\S*$' '' $line)(complete -C $line | cut -f1); end`,
  },
};

const COMPLETED = {
  'logfold prov': 'logfold provinces',
  'logfold status --max': 'logfold status --max-skipped',
  'logfold top path --ro': 'logfold top path --rows',
  'logfold status --to parq': 'logfold status --to parquet',
  'logfold status --to=parq': 'logfold status --to=parquet',
  'logfold inspect --format sys': 'logfold inspect --format syslog',
  'logfold status --follow mine': 'logfold status --follow mine.log',
  'logfold sql -f dai': 'logfold sql -f daily.sql',
  'logfold completion fi': 'logfold completion fish',
  'logfold mine': 'logfold mine.log',
};

describe.each(Object.entries(SHELLS))('%s', (name, { needs, setUp = '', driver }) => {
  const isPresent = needs.every((shell) => spawnSync(shell, ['--version']).status === 0);

  test.runIf(isPresent)('completes commands, flags, their values and files', () => {
    const script = logfold(['completion', name.split(' ')[0]]).stdout;
    const cwd = scratch({ _logfold: script, 'set-up': setUp, 'mine.log': '', 'daily.sql': '' });
    const args = ['-c', driver, ...(needs[0] === 'zsh' ? ['driver'] : []), ...Object.keys(COMPLETED)];
    const env = { PATH: process.env.PATH, HOME: cwd, TERM: 'xterm' };
    const { stdout } = spawnSync(needs[0], args, { cwd, env, encoding: 'utf8', timeout: 20_000 });
    expect(stdout.trimEnd().split(/[ =]*\n/)).toEqual(Object.values(COMPLETED));
  });
});
