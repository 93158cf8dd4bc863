import { type DiscoveryAdapter, listAt, stringAt } from '@reins/harness-sdk';

export const discovery: DiscoveryAdapter = {
  models: {
    args: ['debug', 'models', '--bundled'],
    read: (stdout, ended) =>
      ended
        ? listAt(JSON.parse(stdout), 'models')
            .filter((model) => stringAt(model, 'visibility') === 'list')
            .flatMap((model) => stringAt(model, 'slug') ?? [])
        : undefined,
  },
};
