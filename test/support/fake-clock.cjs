// Preloaded into a host. Its clock is ahead by the milliseconds in a file, and timers are left as sleep leaves them.
const { readFileSync } = require('node:fs');

if (process.argv[1]?.endsWith('serve.cjs') || process.type === 'browser') {
  const { now } = Date;
  Date.now = () => now() + Number(readFileSync(process.env.CLOCK_FILE, 'utf8'));
}
