const words =
  (name) =>
  (value = '') => ({ args: [name, ...(typeof value === 'string' ? [value] : [])] });

/** A harness whose every slot contributes its own name. */
export const example = (changes = {}, slots = {}) => ({
  id: 'toy',
  label: 'Toy',
  icon: { path: 'M0 0', color: '#000000' },
  command: 'toy',
  profiles: [{ id: 'toy', label: 'Toy', posture: 'default' }],
  defaultProfile: 'toy',
  supportedScopes: ['local'],
  policies: { ask: {} },
  provider: {
    ...Object.fromEntries(
      ['prompt', 'policy', 'effort', 'model', 'hooks', 'guidance', 'mcp', 'create', 'base'].map((name) => [
        name,
        words(name),
      ]),
    ),
    ...slots,
  },
  ...changes,
});
