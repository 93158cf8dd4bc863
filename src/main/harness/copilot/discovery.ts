import type { DiscoveryAdapter } from '@reins/harness-sdk';

/** Only the help for the `model` setting lists them. It names all that this release knows, whatever the plan. */
export const discovery: DiscoveryAdapter = {
  models: {
    args: ['help', 'config'],
    read(stdout, ended) {
      if (!ended) return undefined;
      const list = /^ *`model`:.*\n((?: *- ".*"\n)+)/m.exec(stdout)?.[1] ?? '';
      return [...list.matchAll(/"(.*)"/g)].flatMap(([, name]) => name ?? []);
    },
  },
};
