// Preloaded into a command, this writes its peak memory in KiB to descriptor 3.

const { readFileSync, writeSync } = require('node:fs');

// Linux's maxRSS starts from that of the parent, which may be large.
function peak() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
}

process.on('exit', () => writeSync(3, String(peak())));
