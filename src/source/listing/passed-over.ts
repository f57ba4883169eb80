// The names in a folder that are no logs.

/** What Hadoop, Spark and their committers keep beside a job's output, or have not finished writing. */
const MARKERS = [
  /^_(SUCCESS|temporary|logs|metadata|common_metadata|spark_metadata|delta_log|partition\.lst)$/,
  /^_(started_|committed_|committed_vacuum)\d+$/,
  /^_(distcp_(tmp|logs)_|_magic(_|$))/,
  /(\._COPYING_|_\$folder\$)$/,
];

export const PASSED_OVER = "Hidden names and Hadoop's markers, such as _SUCCESS, are left out.";

export function isMarker(name: string): boolean {
  return name.includes('_') && MARKERS.some((marker) => marker.test(name));
}

export function isPassedOver(name: string): boolean {
  return name.startsWith('.') || isMarker(name);
}

/** As with hidden names, a glob's step finds a marker only if it spells it out, as `_*` does. */
export function isHiddenFrom(step: string, name: string): boolean {
  return isMarker(name) && !step.startsWith('_') && !isMarker(step);
}
