import { policiesOf, rosterProblems } from '@reins/harness-sdk';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { HARNESS_REGISTRATIONS } from '../registry.ts';
import { AMBIENT, OLD_ID, plan, requestsFor, TARGET } from './launches.ts';
import { surface } from './screens.ts';

/** Longer files are programs, which have tests of their own. */
const MAX_GOLDEN_FILE_LENGTH = 2500;
const AWKWARD_PROMPTS = ['doctor', '-x', '--help me', '/etc is full', '!ls', '@file', 'a "b" $(c)\n漢字'];

function golden(harness, name, { args, env, files, links, overlays, promptToType }) {
  const isProgram = (path, text) => /\.(sh|m?js)$/.test(path) || text.length > MAX_GOLDEN_FILE_LENGTH;
  return [
    `## ${name}`,
    `command ${typeof harness.command === 'string' ? harness.command : '(login shell)'}`,
    ...args.map((arg) => `arg ${arg}`),
    ...Object.entries(env).map(([variable, value]) => `env ${variable}=${value}`),
    ...Object.entries(files).map(([path, text]) =>
      isProgram(path, text) ? `file ${path}` : `file ${path} ${text}`,
    ),
    ...Object.entries(links).map(([path, target]) => `link ${path} ${target}`),
    ...Object.entries(overlays).map(([path, overlay]) => `overlay ${path} ${JSON.stringify(overlay)}`),
    ...(promptToType === undefined ? [] : [`type ${promptToType}`]),
  ].join('\n');
}

function frozen(value) {
  for (const inner of Object.values(value)) if (typeof inner === 'object') frozen(inner);
  return Object.freeze(value);
}

afterEach(() => vi.restoreAllMocks());

test('every profile is owned once, and the roster is sound', () => {
  const profiles = HARNESS_REGISTRATIONS.flatMap((harness) => harness.profiles.map(({ id }) => id));
  expect(profiles).toEqual([...new Set(profiles)]);
  expect(rosterProblems(HARNESS_REGISTRATIONS)).toEqual([]);
});

describe.each(HARNESS_REGISTRATIONS.map((harness) => [harness.id, harness]))('%s', (id, harness) => {
  const requests = requestsFor(harness);
  const planAll = () => Object.values(requests).map((request) => plan(harness, frozen(request)));

  test('launches match the golden file', async () => {
    const blocks = Object.entries(requests).map(([name, request]) =>
      golden(harness, name, plan(harness, request)),
    );
    await expect(`${blocks.join('\n\n')}\n`).toMatchFileSnapshot(`../${id}/__tests__/launches.golden`);
  });

  test('secrets go into env and nowhere else', () => {
    for (const request of Object.values(requests)) {
      const { env, ...rest } = plan(harness, { ...AMBIENT, ...request });
      expect(JSON.stringify(rest)).not.toContain('canary');
      expect(Object.values(env).includes(TARGET.secrets.key)).toBe(request.auth !== undefined);
    }
  });

  test('the provider is pure', () => {
    const sources = [vi.spyOn(Date, 'now'), vi.spyOn(Math, 'random'), vi.spyOn(crypto, 'randomUUID')];
    const [first, second] = [planAll(), planAll()];
    expect(sources.flatMap((source) => source.mock.calls)).toEqual([]);
    expect(second).toEqual(first);
  });

  test('adapters make nothing of what they do not know', () => {
    const blank = { ...surface('▮'), screen: { ...surface('▮').screen, bracketedPaste: 'never' } };
    const { observe } = harness;
    const readings = [
      observe?.screen?.(blank),
      observe?.title?.('')?.reading,
      observe?.hook?.('NoSuchEvent', {}, [])?.reading,
    ];
    expect(readings).toEqual([undefined, undefined, undefined]);
  });

  if (requests.prompt) {
    test.each(AWKWARD_PROMPTS)('the prompt %j arrives whole, and is no flag', (prompt) => {
      const { args, promptToType } = plan(harness, { prompt });
      if (promptToType !== undefined)
        return expect([promptToType, args]).toEqual([prompt, plan(harness, {}).args]);
      const word = args.at(-1);
      expect(word.endsWith(prompt)).toBe(true);
      expect(args.slice(0, -1)).toEqual(plan(harness, requests.prompt).args.slice(0, -1));
      if (word === prompt && prompt.startsWith('-')) expect(args.at(-2)).toBe('--');
    });
  }

  if (requests.resume) {
    test('a resume names its conversation, and has no prompt in argv', () => {
      const { args, env } = plan(harness, { ...requests.resume, prompt: 'first words' });
      expect(JSON.stringify([args, env])).toContain(OLD_ID);
      expect(args.filter((arg) => /first words|^--(continue|last)$|(^|=)latest$/.test(arg))).toEqual([]);
    });
  }

  if (policiesOf(harness).length > 1) {
    test('the narrowest and widest policies differ, and no extra flag sets either', () => {
      const launches = policiesOf(harness).map((policy) => plan(harness, { ...AMBIENT, policy }));
      expect(launches[0]).not.toEqual(launches.at(-1));
      const telling = launches.flatMap(({ args }) => args.map((arg) => arg.split('=')[0]));
      expect(Object.keys(harness.extraFlags ?? {}).filter((flag) => telling.includes(flag))).toEqual([]);
    });
  }
});
