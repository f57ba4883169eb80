import type { Answer } from './answers.ts';
import type { Log } from './logs/index.ts';
import type { Program } from './programs.ts';
import type { Target } from './targets.ts';

export interface Case {
  readonly name: string;
  /** What the case does, in Markdown. */
  readonly job?: string;
  readonly log: Log;
  readonly logfold: Program;
  /** Peers, or a baseline such as logfold itself with other options. */
  readonly rivals: readonly Program[];
  /** How answers are compared: byte for byte by default, and not at all (null) where a baseline does another job. */
  readonly answer?: Answer | null;
  readonly target: Target;
}
