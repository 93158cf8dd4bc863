import type { DiscoveryAdapter } from '@reins/harness-sdk';

export const discovery: DiscoveryAdapter = {
  models: {
    args: ['--offline', '--list-models'],
    read(stdout, ended) {
      if (!ended) return undefined;
      const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/));
      const header = rows.findIndex(([first, second]) => first === 'provider' && second === 'model');
      // With no login there is advice instead of a table.
      if (header < 0) return [];
      return rows.slice(header + 1).flatMap(([provider, model]) => (model ? `${provider}/${model}` : []));
    },
  },
};
