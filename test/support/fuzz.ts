import * as fc from 'fast-check';

/** None of these names a program, a host or a path outside the world. */
export const ODD_VALUES = [
  ...[null, true, false, 0, 1, -1, 2.5, 1e308, [], {}, [null], [[]], { length: 3 }],
  ...[
    '',
    ' ',
    '-',
    '--x',
    '__proto__',
    'constructor',
    'toString',
    '\0',
    '\ud800',
    '\x1b[2J',
    '日本語',
    '%s*"\'',
  ],
  'x'.repeat(5000),
];

const oddValue = fc.constantFrom(...ODD_VALUES);

function* pathsIn(value, path = []) {
  yield path;
  if (value && typeof value === 'object')
    for (const [key, inner] of Object.entries(value)) yield* pathsIn(inner, [...path, key]);
}

function replaced(value, [key, ...rest], by) {
  if (key === undefined) return by;
  if (!value || typeof value !== 'object') return value;
  return Object.assign(structuredClone(value), { [key]: replaced(value[key], rest, by) });
}

/** One of the JSON `samples`, with a few of its parts removed or replaced. */
export const mutated = (samples) =>
  fc.constantFrom(...samples).chain((sample) => {
    const paths = [...pathsIn(sample)].slice(1);
    if (paths.length === 0) return fc.constant(sample);
    const edit = fc.tuple(fc.constantFrom(...paths), fc.option(oddValue, { nil: undefined }));
    return fc
      .array(edit, { minLength: 1, maxLength: 3 })
      .map((edits) =>
        JSON.parse(JSON.stringify(edits.reduce((value, each) => replaced(value, ...each), sample))),
      );
  });

export const samples = (arbitrary, numRuns) => fc.sample(arbitrary, { numRuns, seed: 10, unbiased: true });
