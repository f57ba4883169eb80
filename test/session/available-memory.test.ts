// The kernel's files are made up here, as they look from inside containers.

import { expect, test, vi } from 'vitest';
import { availableMemory } from '../../src/session/available-memory.ts';

const MIB = 1 << 20;
const machine = vi.hoisted(() => ({ files: {} }));

vi.mock('node:os', () => ({ freemem: () => 8000 * 2 ** 20 }));
vi.mock('node:fs', () => ({
  readFileSync(path) {
    if (path in machine.files) return `${machine.files[path]}\n`;
    throw new Error('ENOENT');
  },
}));

const stat = (figures) =>
  Object.entries(figures)
    .map(([name, size]) => `${name} ${size * MIB}`)
    .join('\n');
const version2 = (group) => ({
  '/proc/self/cgroup': `0::${group}`,
  '/proc/self/mountinfo': '30 25 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw',
});
const group2 = (path, limit, used, figures = {}, name = 'max') => ({
  [`/sys/fs/cgroup${path}/memory.${name}`]: limit * MIB || 'max',
  [`/sys/fs/cgroup${path}/memory.current`]: used * MIB,
  [`/sys/fs/cgroup${path}/memory.stat`]: stat(figures),
});
const version1 = (limit, figures) => ({
  '/proc/self/cgroup': '5:cpu:/\n4:memory:/docker/a b\n0::/',
  '/proc/self/mountinfo': '40 36 0:36 /docker/a\\040b /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory',
  '/sys/fs/cgroup/memory/memory.limit_in_bytes': limit,
  '/sys/fs/cgroup/memory/memory.usage_in_bytes': 2000 * MIB,
  '/sys/fs/cgroup/memory/memory.stat': stat({
    inactive_file: 1,
    total_inactive_file: 1000,
    total_active_file: 900,
    ...figures,
  }),
});

test.runIf(process.platform === 'linux').each([
  ['no control groups', {}, 8000],
  ['no limit', { ...version2('/'), ...group2('', 'max', 500) }, 8000],
  ['a full cache', { ...version2('/'), ...group2('', 2000, 2000, { inactive_file: 1000, active_file: 900 }) }, 1900],
  ['a full tmpfs', { ...version2('/'), ...group2('', 2000, 1950, { file: 1900, shmem: 1900 }) }, 50],
  ['memory.high', { ...version2('/a'), ...group2('/a', 500, 100, {}, 'high') }, 400],
  [
    'a tighter group above',
    { ...version2('/a/b'), ...group2('/a', 1000, 1000, { inactive_file: 300 }), ...group2('/a/b', 4000, 50) },
    300,
  ],
  ['a full cache in version 1', version1(2000 * MIB, {}), 1900],
  ['a hidden group above in version 1', version1('9223372036854771712', { hierarchical_memory_limit: 3000 }), 2900],
])('available memory with %s', (_, files, expected) => {
  machine.files = files;
  expect(availableMemory() / MIB).toBe(expected);
});
