import type { Measurement } from './measure.ts';

export interface Target {
  readonly label: string;
  /** Undefined when the target is set against a rival and none was run. */
  met(own: Measurement, fastestRival: Measurement | undefined, inputMegabytes: number): boolean | undefined;
}

export function timesFaster(ratio: number): Target {
  return { label: `${ratio}x faster`, met: (own, rival) => rival && rival.seconds >= own.seconds * ratio };
}

export const ahead: Target = { ...timesFaster(1), label: 'ahead' };

export function withinTimes(ratio: number): Target {
  return { ...timesFaster(1 / ratio), label: `within ${ratio}x` };
}

export function withinMilliseconds(limit: number): Target {
  return { label: `within ${limit} ms`, met: (own, rival) => rival && own.seconds - rival.seconds <= limit / 1000 };
}

export function both(one: Target, other: Target): Target {
  return { label: `${one.label}, ${other.label}`, met: (...figures) => other.met(...figures) && one.met(...figures) };
}

export function underMegabytes(limit: number): Target {
  return { label: `under ${limit} MB`, met: (own) => own.megabytes < limit };
}

export function megabytesPerSecond(rate: number): Target {
  return { label: `${rate} MB/s`, met: (own, _rival, inputMegabytes) => inputMegabytes >= own.seconds * rate };
}
