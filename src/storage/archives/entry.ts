// What the readers of tar and zip files have in common.

import type { Member } from '../input-file.ts';

/** Gives fewer bytes than were asked for only at the end. */
export type ReadAt = (start: number, length: number) => Promise<Buffer>;

/** A file or a link. Folders, pipes and devices hold no lines. */
export interface ArchiveEntry extends Pick<Member, 'start' | 'zipped'> {
  /** As the archive spells it. */
  readonly name: string;
  readonly isLink: boolean;
  /** As it is stored. */
  readonly size: number;
  /** In milliseconds since 1970. */
  readonly modified: number;
  /** Why it cannot be read. */
  readonly obstacle?: string | undefined;
}
