import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../../shared/errors.ts';
import { quoteWord } from '../../shared/shell-words.ts';
import { isWithheld, NO_SANDBOX, type Rules } from './rules.ts';

/* `sandbox.cjs <rules> <program> <arguments…>` runs a program in a sandbox, and stays as its network proxy. */

const LOOPBACK = /^(?:localhost|127\.0\.0\.1):(\d+)$/;
const isLinux = process.platform === 'linux';
const literally = (paths: string[]) => paths.map((path) => ({ path, literal: true as const }));
const localPortsOf = ({ domains }: Rules) => [
  ...new Set(domains?.flatMap((entry) => LOOPBACK.exec(entry)?.[1] ?? [])),
];

/** A file of the library that other programs open. They cannot look into a packaged app's archive. */
function vendored(name: string): string {
  const entry = createRequire(import.meta.filename).resolve('@anthropic-ai/sandbox-runtime');
  return join(entry, '../../vendor', name).replace('/app.asar/', '/app.asar.unpacked/');
}

function configOf(rules: Rules, temp: string): SandboxRuntimeConfig {
  const { domains, writable, readOnly, hidden, readable, programs } = rules;
  const ports = localPortsOf(rules);
  const network = domains && {
    allowedDomains: [...domains, ...ports.map((port) => `127.0.0.1:${port}`)],
    allowLocalPorts: ports.map(Number),
  };
  return {
    // With no list of domains, the network is left as it is.
    network: { deniedDomains: [], ...network } as SandboxRuntimeConfig['network'],
    filesystem: {
      allowWrite: literally([...writable, temp]),
      denyWrite: literally(readOnly),
      denyRead: literally(hidden),
      allowRead: literally(readable),
    },
    allowPty: true,
    // It would search the current folder for files to guard, and that is an empty one.
    ripgrep: { command: '/bin/true' },
    seccomp: { applyPath: vendored(`seccomp/${process.arch}/apply-seccomp`) },
    javaAgentJarPath: vendored('java-proxy-agent/srt-proxy-agent.jar'),
    ...programs,
  };
}

/** On Linux a limited network has a loopback of its own, so each allowed port there is relayed to the real one. */
function relays(rules: Rules): string[] {
  const { socatPath } = rules.programs;
  if (!isLinux || !socatPath) return [];
  return localPortsOf(rules).map(
    (port) =>
      `auth=\${HTTP_PROXY#http://}; (setsid ${quoteWord(socatPath)} TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr ` +
      `"PROXY:127.0.0.1:127.0.0.1:${port},proxyport=\${HTTP_PROXY##*:},proxyauth=\${auth%@*}" </dev/null >/dev/null 2>&1 &)`,
  );
}

async function main([given = '', ...argv]: string[]): Promise<number> {
  const rules: Rules = JSON.parse(given);
  const cwd = process.cwd();
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = process.env;
  const kept = Object.entries(inherited).filter(([name, value]) => !isWithheld(name, value ?? '', rules));
  if (isLinux && !(rules.programs.bwrapPath && rules.programs.socatPath))
    throw new Error('It needs bubblewrap and socat: "sudo apt-get install bubblewrap socat".');

  const temp = realpathSync(mkdtempSync(join(tmpdir(), 'reins-sandbox-')));
  process.on('exit', () => rmSync(temp, { recursive: true, force: true }));
  // The library puts empty files in the current folder, to guard their names.
  process.chdir('/dev');
  const { SandboxManager } = await import('@anthropic-ai/sandbox-runtime');
  await SandboxManager.initialize(configOf(rules, temp));
  // It only warns if it cannot shut off local sockets, which lead to the desktop, Docker and the keychain.
  const [warning] = SandboxManager.checkDependencies().warnings;
  if (warning) throw new Error(warning);

  // The library quotes its command several times over, which a long prompt would not survive.
  const words = Object.fromEntries([cwd, ...argv].map((word, at) => [`REINS_WORD_${at}`, word]));
  const names = Object.keys(words);
  const script = [
    ...relays(rules),
    ...rules.tempVariables.map((name) => `export ${name}=${quoteWord(temp)}`),
    `set -- ${names.map((name) => `"$${name}"`).join(' ')}`,
    `unset ${names.join(' ')}`,
    'cd "$1" && shift && exec "$@"',
  ];
  let wrapped = await SandboxManager.wrapWithSandbox(script.join('\n'), '/bin/bash');
  // In a session of its own the program would get no resize and no Ctrl-C. Nothing else reads this terminal.
  if (isatty(0)) wrapped = wrapped.replace(' --new-session ', ' ');
  const env = { ...Object.fromEntries(kept), ...words };
  const child = spawn('/bin/sh', ['-c', wrapped], { stdio: 'inherit', env });
  for (const signal of ['SIGHUP', 'SIGTERM', 'SIGINT', 'SIGQUIT'] as const)
    process
      .removeAllListeners(signal)
      .on(signal, () => signal === 'SIGINT' || signal === 'SIGQUIT' || child.kill(signal));
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  SandboxManager.cleanupAfterCommand();
  return code ?? 128 + constants.signals[signal];
}

main(process.argv.slice(2)).then(process.exit, (error) => {
  console.error(`The sandbox could not be made. ${messageOf(error)}`);
  process.exit(NO_SANDBOX);
});
