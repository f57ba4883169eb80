// Completion scripts, written from the commands and flags that Commander has. They never call logfold.

import type { Command, Option } from 'commander';
import { FORMATS } from '../formats/table.ts';
import { LEVELS } from '../functions/levels.ts';

interface Flag {
  /** The short name first, if it has one. */
  readonly names: readonly string[];
  readonly help: string;
  /** What follows it: nothing, a path, free text, or one of some words. */
  readonly value: undefined | 'path' | 'text' | readonly string[];
}

interface Completed {
  readonly name: string;
  readonly help: string;
  readonly flags: readonly Flag[];
  /** The words that its argument may be, where that is no path. */
  readonly words: readonly string[] | undefined;
}

function valueAfter({ long, flags, required, argChoices }: Option): Flag['value'] {
  if (!required) return undefined;
  if (long === '--format') return FORMATS.map(({ name }) => name);
  if (long === '--level') return LEVELS.map((name) => name.toLowerCase());
  return argChoices ?? (/<(file|dir|path)>/.test(flags) ? 'path' : 'text');
}

function commandsOf(program: Command): Completed[] {
  return program.commands.map((command) => ({
    name: command.name(),
    help: command.description(),
    words: command.registeredArguments[0]?.argChoices,
    flags: program
      .createHelp()
      .visibleOptions(command)
      .map((option) => ({
        names: [option.short ?? [], option.long ?? []].flat(),
        help: option.description,
        value: valueAfter(option),
      })),
  }));
}

/** In single quotes, as all three shells read them. */
function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** For the bash 3.2 of macOS too. With no word to offer, bash goes on to the names of files. */
function bash(commands: readonly Completed[]): string {
  const offer = (words: readonly string[]) => `words=${quoted(words.join(' '))}`;
  const cases = commands.map(({ name, flags, words = [] }) => {
    const values = flags.flatMap(({ names, value }) =>
      value ? `        ${names.join('|')}) ${offer(typeof value === 'string' ? [] : value)} ;;\n` : [],
    );
    return `    ${name})
      case $before in
${values.join('')}        *) if [[ $word == -* ]]; then ${offer(flags.flatMap(({ names }) => names))}; else ${offer(words)}; fi ;;
      esac ;;\n`;
  });
  return `_logfold() {
  local word=\${COMP_WORDS[COMP_CWORD]} before=\${COMP_WORDS[COMP_CWORD-1]} words=
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=\${COMP_WORDS[COMP_CWORD-2]}; fi
  if ((COMP_CWORD == 1)); then
    ${offer([...commands.map(({ name }) => name), '--help', '--version'])}
  else case \${COMP_WORDS[1]} in
${cases.join('')}  esac; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -o bashdefault -F _logfold logfold
`;
}

function zsh(commands: readonly Completed[]): string {
  const action = (value: NonNullable<Flag['value']>) =>
    value === 'path' ? '_files' : value === 'text' ? ' ' : `(${value.join(' ')})`;
  const specs = ({ names, help, value }: Flag) =>
    names.map((name) => {
      const described = `[${help.replace(/[\\[\]:]/g, '\\$&')}]`;
      return value ? `*${name}${name.length > 2 ? '=' : '+'}${described}:value:${action(value)}` : name + described;
    });
  const cases = commands.map(({ name, flags, words }) => {
    const all = [...flags.flatMap(specs), `*:argument:${action(words ?? 'path')}`];
    return `    ${name}) _arguments \\\n      ${all.map(quoted).join(' \\\n      ')} ;;\n`;
  });
  return `#compdef logfold
_logfold() {
  if ((CURRENT == 2)); then
    local -a names=(\n      ${commands.map(({ name, help }) => quoted(`${name}:${help}`)).join('\n      ')}\n    )
    _describe command names || _files
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
${cases.join('')}    *) _files ;;
  esac
}
if [[ $funcstack[1] == _logfold ]]; then _logfold "$@"; else compdef _logfold logfold; fi
`;
}

function fish(commands: readonly Completed[]): string {
  const takes = (value: Flag['value']) =>
    !value ? '' : value === 'path' ? ' -r' : value === 'text' ? ' -x' : ` -x -a ${quoted(value.join(' '))}`;
  const lines = commands.flatMap(({ name, help, flags, words }) => [
    `-n __fish_use_subcommand -a ${name} -d ${quoted(help)}`,
    ...(words ? [`-n '__logfold_runs ${name}' -f -a ${quoted(words.join(' '))}`] : []),
    ...flags.map(({ names, help, value }) => {
      const spelled = names.map((flag) => flag.replace(/^--?/, (dashes) => (dashes === '-' ? '-s ' : '-l ')));
      return `-n '__logfold_runs ${name}' ${spelled.join(' ')}${takes(value)} -d ${quoted(help)}`;
    }),
  ]);
  return `function __logfold_runs
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end
${lines.map((line) => `complete -c logfold ${line}\n`).join('')}`;
}

const WRITERS = { bash, zsh, fish };
export type Shell = keyof typeof WRITERS;

export function completionScript(program: Command, shell: Shell): string {
  return WRITERS[shell](commandsOf(program));
}
