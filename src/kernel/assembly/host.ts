// What the kernel asks of the JavaScript around it.

/** Fails the run by throwing. `row` is in the batch at hand. */
export declare function fail(fault: i32, row: usize): void;

/** Fails the run by throwing, where a block is too large for the kernel's addresses. */
export declare function outOfMemory(): void;

/** Writes the start, end and offset of the period around a moment, in the local zone or on the run's clock. */
export declare function findPeriod(isLocal: bool, micros: f64, into: usize): void;
export declare function wallClockToUtc(isLocal: bool, seconds: f64): f64;
/** Shows a record's offset to the run's clock, and tells whether that has moved. */
export declare function seeOffset(utcSeconds: f64, offset: i32): bool;
/** The offset that a zone's name stands for, or else AMBIGUOUS_OFFSET or UNKNOWN_OFFSET. */
export declare function offsetOfName(start: usize, end: usize, wallClock: f64): i32;

/** The nearest float to a decimal that is too long for exact arithmetic. */
export declare function readFloat(start: usize, end: usize): f64;
/** Writes the shortest decimal that reads back as the value, and gives its end. */
export declare function writeFloat(at: usize, value: f64): usize;

/** A clock that starts anywhere. */
export declare function seconds(): f64;

/** Copies the next bytes of one of a merge's runs, and gives their count: 0 at its end. */
export declare function readRun(merge: usize, run: usize, into: usize, capacity: usize): usize;
