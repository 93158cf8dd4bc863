import type { DiscoveryAdapter, Probe } from '@reins/harness-sdk';

/** OpenCode lists these as primary, but uses them only by itself. */
const INTERNAL_AGENTS = ['compaction', 'summary', 'title'];

function listed(args: string[], line: RegExp, hidden: string[] = []): Probe<string[]> {
  return {
    args,
    read: (stdout, ended) =>
      ended ? (stdout.match(line) ?? []).filter((name) => !hidden.includes(name)) : undefined,
  };
}

export const discovery: DiscoveryAdapter = {
  models: listed(['models'], /^[^\s/]+\/\S+$/gm),
  roles: listed(['agent', 'list'], /^\S.*(?= \((primary|all)\)$)/gm, INTERNAL_AGENTS),
};
