// The head of a program's line: a time, a level, a logger and a thread, in nearly any order. No layout is named here.
// Each part is known by its shape and its place:
//
//   2026-03-05 10:00:00,123 ERROR [main] com.example.App - text     [Thu Mar 05 10:00:00 2026] [core:error] [pid 7] text
//   2026-03-05 10:00:00,123 - shop - ERROR - text                   E, [2026-03-05T10:00:00.123456 #7] ERROR -- : text
//   03-05 10:00:00.123  1702  2395 E Shop: text                     E0305 10:00:00.123456    7 shop.go:42] text
//
// The time is found first (head-time.ts), then the level (head-level.ts), and then what names there are (head-names.ts).
// Each step goes on from the one before.

@unmanaged
class Head {
  timeStart: usize;
  timeEnd: usize;
  /** Whether the time is a count since 1970. Any other is in `leading`. */
  isCount: bool;
  /** Whether the level has been sought. */
  isRead: bool;
  level: i32;
  logger: i64;
  thread: i64;
  /** Whether later brackets cannot be the thread. */
  isThreadSettled: bool;
  /** Where the head goes on, and the joint before that place; or UNREAD, where that comes next. */
  rest: usize;
  joint: i32;
  /** Whether the message begins there. */
  isEnded: bool;
}

export const head = changetype<Head>(memory.data(offsetof<Head>(), 4));

export const UNREAD = -1;

export function endHead(message: usize): void {
  head.rest = message;
  head.isEnded = true;
}

export function settleThread(name: i64): void {
  head.thread = name;
  head.isThreadSettled = true;
}
