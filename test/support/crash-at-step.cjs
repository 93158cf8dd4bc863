// Preloaded into a host. A step is just before or just after a write to the ledger, or of a prompt to a keeper.
// On SIGUSR2 it takes a number from a file, which it deletes, and kills the host at that step.
const { readFileSync, rmSync } = require('node:fs');
const { Socket } = require('node:net');
const { StatementSync } = require('node:sqlite');

let left = 0;

function step() {
  if (--left === 0) process.kill(process.pid, 'SIGKILL');
}

function countCalls(holder, name, counts) {
  const original = holder[name];
  holder[name] = function (...args) {
    if (!counts(this, args)) return original.apply(this, args);
    step();
    const result = original.apply(this, args);
    step();
    return result;
  };
}

if (process.argv[1]?.endsWith('serve.cjs')) {
  countCalls(StatementSync.prototype, 'run', ({ sourceSQL }) =>
    /^(INSERT INTO|UPDATE) operations/.test(sourceSQL),
  );
  countCalls(Socket.prototype, 'write', (_, [data]) => data.includes('"writeIf"'));
  process.on('SIGUSR2', () => {
    left = Number(readFileSync(process.env.CRASH_STEP_FILE, 'utf8'));
    rmSync(process.env.CRASH_STEP_FILE);
  });
}
