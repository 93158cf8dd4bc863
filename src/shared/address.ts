/** A folder on some machine. `host` is what the user would give to `ssh`, or null for this machine. */
export interface Place {
  host: string | null;
  path: string;
}

const WINDOWS_PATH = /^[a-z]:\\/i;

/** Reads `host:path` as scp does: a colon before any slash makes it remote, and brackets hold an IPv6 address. */
export function parseAddress(address: string): Place {
  if (WINDOWS_PATH.test(address)) return { host: null, path: address };
  const [, host, path] = /^((?:[^/:[]*\[[^/\]]+\])|[^/:]+):(.*)$/s.exec(address) ?? [];
  return host === undefined || path === undefined ? { host: null, path: address } : { host, path };
}

export function formatAddress({ host, path }: Place): string {
  return host === null ? path : `${host}:${path}`;
}

/** Why `ssh` must not be given this name. It could read it as an option, or pass it to a shell in a ProxyCommand. */
export function hostNameProblem(host: string): string | null {
  if (/(^|@)-/.test(host)) return `"${host}" is not a host: a name cannot start with a hyphen.`;
  if (/^([\p{L}\p{N}_.+@-]+@)?([\p{L}\p{N}_.+-]+|\[[\da-f:.]+\])$/iu.test(host)) return null;
  return `"${host}" is not a host. Give a name from your ssh config, or user@host. Ports and options go in that config.`;
}
