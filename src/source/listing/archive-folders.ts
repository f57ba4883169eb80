// A tar or zip file is read as a folder, with a folder's rules.

import { RunError } from '../../base/errors.ts';
import { type Archive, type Indexing, indexArchive } from '../../storage/archives/archive-index.ts';
import { KeptMemory } from '../../storage/archives/kept-bytes.ts';
import { displayName, type InputFile, type Listing, unreadable } from '../../storage/input-file.ts';
import { within } from '../../storage/paths.ts';
import { type Copy, UnpackedCopies, withoutCopies } from './copies.ts';
import { excluder } from './globs.ts';
import { isPassedOver, PASSED_OVER } from './passed-over.ts';
import { inRotationOrder } from './rotation-order.ts';

export interface ArchiveRules extends Omit<Indexing, 'memory'> {
  readonly exclude: readonly string[];
  /** Throws if the members and the kept bytes leave no room for a run. */
  checkRoom(): void;
}

/** A member that is wanted, or what is there instead. */
interface Found {
  readonly steps: readonly string[];
  readonly path: string;
  readonly file?: InputFile;
  readonly obstacle?: string | undefined;
}

const MOST_NESTING = 3;
const LONGEST_NAME = 4096;

/** As tar does when it unpacks, this keeps a name from leading out of the folder. */
function stepsOf(name: string): string[] {
  if (name.length > LONGEST_NAME) throw new Error(`a member's name is longer than ${LONGEST_NAME} characters`);
  const steps = name.split('/').filter((step) => !['', '.', '..'].includes(step));
  return steps.length > 0 ? steps : ['unnamed'];
}

function nestingOf({ path, member }: InputFile): number {
  // A zip that is kept in memory is a member of itself.
  return member ? nestingOf(member.archive) + Number(member.archive.path !== path) : 0;
}

/** `isRoot` holds down to where the members part: whoever packs `.pm2/logs` means that folder, hidden or not. */
function inReadingOrder(all: readonly Found[], depth = 0, isRoot = true): Found[] {
  const byName = Map.groupBy(all, ({ steps }) => `${steps[depth]}${steps.length > depth + 1 ? '/' : ''}`);
  const entries = [...byName].map(([key, found]) => ({
    name: key.replace(/\/$/, ''),
    isFolder: key.endsWith('/'),
    found,
  }));
  const isOnly = isRoot && entries.length === 1;
  return inRotationOrder(entries, ({ isFolder }) => isFolder)
    .filter(({ name }) => isOnly || !isPassedOver(name))
    .flatMap(({ isFolder, found }) => (isFolder ? inReadingOrder(found, depth + 1, isOnly) : found));
}

export class ArchiveFolders {
  readonly copies: Copy[] = [];
  readonly leftOut: { path: string; kind: string }[] = [];
  members = 0;
  private readonly memory = new KeptMemory();
  private readonly rules: ArchiveRules;
  private readonly isExcluded: (path: string) => boolean;
  private readonly unpacked: UnpackedCopies;

  constructor(rules: ArchiveRules, inputs: readonly InputFile[]) {
    this.unpacked = new UnpackedCopies(inputs);
    this.rules = rules;
    this.isExcluded = excluder(rules.exclude);
  }

  get keptBytes(): number {
    return this.memory.heldBytes;
  }

  /** The members to read, in order. */
  async list(archive: Archive): Promise<Listing[]> {
    const { file } = archive;
    if (nestingOf(file) >= MOST_NESTING)
      throw unreadable(file.path, `it is an archive within ${MOST_NESTING} others, so unpack the outer one first`);
    const { wanted, hasExcluded } = await this.find(archive);
    const listings = this.filesAmong(inReadingOrder(wanted)).map((file) => ({ file, identity: file.path }));
    if (listings.length === 0 && !hasExcluded && file.named)
      throw new RunError(`${displayName(file)} has no files to read. ${PASSED_OVER}`);
    const comparing = { ...this.rules, keepsLiveLogs: false };
    const { inputs, copies } = await withoutCopies(listings, comparing);
    const members = inputs.map((input) => input.file);
    const unpacked = await this.unpacked.among(members, file, comparing);
    for (const copy of [...copies, ...unpacked]) this.copies.push(copy);
    const leftOut = new Set(unpacked.map((copy) => copy.file));
    return inputs.filter((input) => !leftOut.has(input.file));
  }

  private async find(archive: Archive): Promise<{ wanted: Found[]; hasExcluded: boolean }> {
    const { rules, memory } = this;
    const wanted: Found[] = [];
    let [hasExcluded, hasRoom] = [false, true];
    try {
      for await (const entry of indexArchive(archive, { ...rules, memory })) {
        rules.signal?.throwIfAborted();
        const { size, modified, obstacle } = entry;
        const steps = stepsOf(entry.name);
        const path = this.pathUnlessExcluded(archive.file.path, steps);
        hasExcluded ||= path === undefined;
        if (path === undefined) continue;
        this.members++;
        // The rest are still counted, so that the refusal can say how much memory all would take.
        hasRoom &&= this.hasRoom();
        if (!hasRoom) continue;
        const member = entry.isLink || obstacle ? undefined : await entry.reach();
        const file = member && ({ path, kind: 'file', size, modified, named: false, member } as const);
        wanted.push({ steps, path, file, obstacle });
      }
    } catch (error) {
      rules.signal?.throwIfAborted();
      throw unreadable(archive.file.path, error);
    }
    rules.checkRoom();
    return { wanted, hasExcluded };
  }

  private hasRoom(): boolean {
    try {
      this.rules.checkRoom();
      return true;
    } catch {
      return false;
    }
  }

  private pathUnlessExcluded(folder: string, steps: readonly string[]): string | undefined {
    let path = folder;
    for (const step of steps) {
      path = within(path, step);
      if (this.isExcluded(path)) return undefined;
    }
    return path;
  }

  /** Of members with one name, the last would be left if the archive were unpacked. */
  private filesAmong(all: readonly Found[]): InputFile[] {
    const latest = new Map(all.flatMap(({ path, file }) => (file ? [[path, file]] : [])));
    for (const { path, file, obstacle } of all) {
      if (obstacle) throw unreadable(path, obstacle);
      if (!latest.has(path)) this.leftOut.push({ path, kind: 'a link' });
      else if (file && file !== latest.get(path)) this.leftOut.push({ path, kind: 'replaced by a later member' });
    }
    return [...latest.values()];
  }
}
