// How much memory this process could still take. `process.availableMemory` will not do: it counts a control group's
// page cache as used, and sees no limit but that of the process's own group.

import { readFileSync } from 'node:fs';
import { freemem, totalmem } from 'node:os';
import { posix } from 'node:path';

/** The two versions of control groups. `cache` names the lines of memory.stat that the kernel can drop; tmpfs is not among them. */
const HIERARCHIES = [
  {
    membership: /^\d+:(?:[^:\n]*,)?memory(?:,[^:\n]*)?:(.*)$/m,
    mount: / - cgroup \S+ \S*\bmemory\b/,
    limits: ['memory.limit_in_bytes'],
    usage: 'memory.usage_in_bytes',
    cache: /^total_(?:in)?active_file (\d+)$/gm,
    /** The least limit of the group and those above it, which a container cannot see. */
    inherited: /^hierarchical_memory_limit (\d+)$/m,
  },
  {
    membership: /^0::(.*)$/m,
    mount: / - cgroup2 /,
    limits: ['memory.max', 'memory.high'],
    usage: 'memory.current',
    cache: /^(?:(?:in)?active_file|slab_reclaimable) (\d+)$/gm,
    inherited: undefined,
  },
];

type Hierarchy = (typeof HIERARCHIES)[number];

/** A file that is absent or closed to us sets no limit. */
function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The folders of a group and of those above it, as far as they are mounted. A container's mount begins at its own group. */
function foldersOf(group: string, { mount }: Hierarchy): string[] {
  const unescaped = (path: string) =>
    path.replace(/\\(\d{3})/g, (_escape, code) => String.fromCharCode(Number.parseInt(code, 8)));
  const mounts = textOf('/proc/self/mountinfo')
    .split('\n')
    .filter((line) => mount.test(line));
  return mounts.flatMap((line) => {
    const [root = '/', top = ''] = line.split(' ').slice(3, 5).map(unescaped);
    const steps = posix.relative(root, group).split('/').filter(Boolean);
    return steps[0] === '..' ? [] : [top, ...steps.map((_step, last) => posix.join(top, ...steps.slice(0, last + 1)))];
  });
}

function roomIn(folder: string, { limits, usage, cache, inherited }: Hierarchy): number {
  const stat = textOf(`${folder}/memory.stat`);
  const given = [...limits.map((name) => textOf(`${folder}/${name}`)), inherited?.exec(stat)?.[1] ?? ''];
  const limit = Math.min(...given.map((text) => Number.parseInt(text, 10)).filter(Number.isFinite));
  const droppable = stat.matchAll(cache).reduce((sum, [, bytes]) => sum + Number(bytes), 0);
  return limit - Math.max(Number(textOf(`${folder}/${usage}`)) - droppable, 0);
}

export function availableMemory(): number {
  // macOS fills its memory with caches, and counts none of that as available.
  if (process.platform === 'darwin') return totalmem() / 2;
  if (process.platform !== 'linux') return process.availableMemory();
  const memberships = textOf('/proc/self/cgroup');
  for (const hierarchy of HIERARCHIES) {
    const group = hierarchy.membership.exec(memberships)?.[1];
    // On Linux `freemem` is MemAvailable, which has the machine's cache in it.
    if (group !== undefined)
      return Math.min(freemem(), ...foldersOf(group, hierarchy).map((folder) => roomIn(folder, hierarchy)));
  }
  return freemem();
}
