import { type DiscoveryAdapter, type Json, listAt, stringAt } from '@reins/harness-sdk';

export const discovery: DiscoveryAdapter = {
  models: {
    args: ['--list-models', '--output-format', 'json'],
    read(stdout) {
      // Notices may come before the list.
      const list = /^\[$.*^\]$/ms.exec(stdout)?.[0];
      if (list === undefined) return undefined;
      return listAt(JSON.parse(list) as Json).flatMap((model) => stringAt(model, 'id') ?? []);
    },
  },
};
