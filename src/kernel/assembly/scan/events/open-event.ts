// The event that is being read, and how far the scan has come.

@unmanaged
class OpenEvent {
  /** Where it lies in the chunk; the start is 0 where none is open. */
  start: usize;
  end: usize;
  /** Lines into the batch. */
  line: usize;
  /** Its text so far, unless that had to be joined, and how much of it the first line has. */
  textStart: usize;
  textEnd: usize;
  firstLineBytes: usize;
  isJoined: bool;
  /** Whether it began inside a stretch of a container's pieces, at whose end it is known to be whole. */
  isInStretch: bool;
}

export const event = changetype<OpenEvent>(memory.data(offsetof<OpenEvent>(), 4));

@unmanaged
class Progress {
  /** The next line: its start, its place among the listed ends, and its number in the batch. */
  cursor: usize;
  index: usize;
  line: usize;
  /** The next free row. The open event has the one before. */
  row: usize;
}

export const progress = changetype<Progress>(memory.data(offsetof<Progress>(), 4));
