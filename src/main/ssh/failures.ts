import { lastLine } from '../system/start-process.ts';

export interface LoginFailure {
  message: string;
  /**
   * `network` never reached the login, so trying again costs the host nothing. `behind-jump` costs a login
   * to a jump host each time. `dropped` ended during the login. `final` needs the user.
   */
  kind: 'network' | 'behind-jump' | 'dropped' | 'final';
}

export const CHANGED_KEY = 'REMOTE HOST IDENTIFICATION HAS CHANGED';
const VERBOSE_LINE = /^(debug\d|OpenSSH_|Authenticated |Transferred: |Bytes per second)/;
const NETWORK =
  /timed out|not responding|unreachable|is down|No route|Broken pipe|connect to host|forwarding failed|Connection (refused|closed|reset)/i;

/** Reads what `ssh -v` printed before it gave up. */
export function explainFailure(host: string, log: string): LoginFailure {
  const said = log
    .split(/\r?\n/)
    .filter((line) => !VERBOSE_LINE.test(line))
    .join('\n');
  const line = (pattern: RegExp) => said.split('\n').find((each) => pattern.test(each));
  const quoted = (text = lastLine(said)) => text.replace(/^ssh: |\.$/g, '').slice(0, 300);
  const final = (message: string): LoginFailure => ({ kind: 'final', message });
  const tryIt = `Check that "ssh ${host}" works in a terminal.`;

  if (said.includes(CHANGED_KEY)) {
    const entry = /Offending \S+ key in (.*):(\d+)/.exec(said);
    const where = entry ? `line ${entry[2]} of ${entry[1]}` : 'the old key from known_hosts';
    return final(
      `The host key of ${host} has changed, so Reins did not connect. Someone may be intercepting the connection. If you know that the key was replaced, remove ${where}.`,
    );
  }
  if (said.includes('Host key verification failed'))
    return final(`The host key of ${host} is not known, and was not accepted. ${tryIt}`);
  const denied = line(/Permission denied \(|Too many authentication failures/);
  if (denied)
    return final(`${host} refused the login (${quoted(denied)}). Check your user name, key or password.`);
  const unresolved = line(/Could not resolve hostname/);
  if (unresolved) {
    const message = `${host} was not found (${quoted(unresolved)}). Check the name, your ssh config and your network.`;
    return { kind: 'network', message };
  }
  const cause = line(NETWORK);
  if (!cause) return final(`ssh could not connect to ${host} (${quoted()}). ${tryIt}`);
  // A jump host's login comes first in the same log.
  const wasLoggingIn =
    log.lastIndexOf('Authentications that can continue') > log.lastIndexOf('Authenticated to');
  return {
    kind: wasLoggingIn ? 'dropped' : log.includes('Authenticated to') ? 'behind-jump' : 'network',
    message: `${host} cannot be reached (${quoted(cause.split(': ').at(-1))}). Check that it is running, and your network or VPN.`,
  };
}
