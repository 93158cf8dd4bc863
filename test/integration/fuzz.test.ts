import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { HARNESS_REGISTRATIONS } from '../../src/main/harness/registry.ts';
import { API } from '../../src/shared/api.ts';
import { PALETTES } from '../../src/shared/terminal/palettes.ts';
import { mutated, ODD_VALUES, samples } from '../support/fuzz.ts';
import { test as withKeeper } from '../support/keeper.ts';
import { loadRecording, recordingNames } from '../support/recordings.ts';
import { FORMATS, jsonLines, transcriptText, turn } from '../support/transcripts.ts';
import { hostApi, test } from './fake-agent/index.ts';
import { scratchIndex } from './scratch-index.ts';

const HOOKS = recordingNames().flatMap((name) =>
  loadRecording(name).events.flatMap(({ hook }) => hook ?? []),
);
const randomBytes = fc.uint8Array({ minLength: 1, maxLength: 300 });

async function sendBytes(path, bytes) {
  const socket = connect(path).on('error', () => {});
  await once(socket.resume().end(Buffer.concat([bytes, Buffer.from('\n')])), 'close').catch(() => {});
}

async function bugsLogged({ reins, dataFolder }) {
  await reins('quit');
  const log = join(dataFolder, 'host.log');
  return (existsSync(log) ? readFileSync(log, 'utf8') : '').match(/^\S+ (Uncaught|Answering).*\n.*/gm) ?? [];
}

withKeeper('no message to the keeper harms a terminal that it does not name', async ({ keeper }) => {
  const [bystander, { id }] = [await keeper.run('cat'), await keeper.run('cat >/dev/null')];
  const size = { cols: 90, rows: 30 };
  const spawn = { id: 'new', file: 'true', args: [], cwd: keeper.root, env: {}, size, folder: keeper.root };
  const calls = Object.entries({
    ...{ hello: { palette: PALETTES.dark }, palette: PALETTES.light, spawn, follow: { id: 'far', size } },
    ...{ unfollow: { id }, reach: { host: 'none' }, facts: { id }, read: { id, all: true } },
    ...{ attach: { id, view: 1, scrollback: true }, ack: { view: 1, seq: 1 }, detach: { view: 1 } },
    ...{ input: { id, data: 'a' }, writeIf: { id, data: 'a', revision: 0 }, resize: { id, size } },
    ...{ focus: { id, focused: true }, callbackResponse: { request: 1, response: { status: 200 } } },
  }).map(([method, params]) => ({ id: -1, method, params }));

  for (const call of await samples(mutated(calls), 3000)) keeper.socket.write(`${JSON.stringify(call)}\n`);
  await bystander.facts();
  for (const bytes of await samples(randomBytes, 100)) await sendBytes(keeper.socketPath, bytes);

  await keeper.connect();
  await bystander.type('still here\r');
  await bystander.shows('still here\nstill here');
});

test('the API answers any input, and never with a fault of its own', async ({ world, launch }) => {
  world.write('bin/ssh', '#!/bin/sh\nexit 255\n', 0o755);
  const { id } = await launch();
  const api = await hostApi(world);
  const likely = [
    id,
    'project',
    'claude',
    'name',
    world.project,
    0,
    1,
    true,
    [],
    ['name'],
    { cols: 80, rows: 24 },
  ];
  const value = fc.constantFrom(...likely, ...ODD_VALUES);
  // These would end the test's own host or session, open a port, or wait as they are asked to.
  const spared = /^(host\.quit|web\.|sessions\.(stop|remove|wait|send|fork))/;
  const faults = [];
  for (const [method, { input }] of Object.entries(API).filter(([name]) => !spared.test(name))) {
    // Mostly values that the schema takes, so that the handler is reached.
    const fields = Object.entries(input.shape).map(([key, schema]) => {
      const taken = [...likely, ...ODD_VALUES, ...(schema.options ?? []), undefined].filter(
        (each) => schema.safeParse(each).success,
      );
      const sound = key === 'id' ? [...taken, ...taken.map(() => id)] : taken;
      return [
        key,
        sound.length > 0 ? fc.oneof({ arbitrary: fc.constantFrom(...sound), weight: 9 }, value) : value,
      ];
    });
    for (const params of await samples(fc.record(Object.fromEntries(fields)), fields.length > 0 ? 25 : 1))
      await api.call(method, params).catch(({ code, message }) => {
        if (['internal', 'disconnected'].includes(code) && !/ssh|reach|connect/i.test(message))
          faults.push(`${method} ${JSON.stringify(params).slice(0, 200)}: ${message.slice(0, 200)}`);
      });
  }
  for (const bytes of await samples(randomBytes, 100))
    await sendBytes(join(world.dataFolder, 'run/host.sock'), bytes);

  expect(faults).toEqual([]);
  expect(await api.call('sessions.get', { id })).toMatchObject({ end: null });
  expect(await bugsLogged(world)).toEqual([]);
});

test('every harness reads any hook payload without a fault', async () => {
  const events = [...new Set(HOOKS.map((hook) => hook.hook_event_name))];
  for (const [event, payload] of await samples(fc.tuple(fc.constantFrom(...events), mutated(HOOKS)), 3000))
    for (const { observe } of HARNESS_REGISTRATIONS)
      expect(() => observe?.hook?.(event, payload, [])).not.toThrow();
});

test('garbled hook events leave a session in its conversation, and able to go on', async ({
  world,
  launch,
}) => {
  const agent = await launch();
  await world.reins.wait(agent.id, 'idle');
  const { nativeId } = await agent.session();
  const ours = HOOKS.map((hook) => ({ ...hook, session_id: nativeId }));
  const texts = fc.oneof(mutated(ours).map(JSON.stringify), fc.json(), fc.string({ unit: 'binary' }));
  const events = fc.constantFrom('UserPromptSubmit', 'PermissionRequest', 'PostToolUse', 'Stop');
  for (const [event, text] of await samples(fc.tuple(events, texts), 150))
    expect(await agent.hook(event, text)).toBe(0);

  await agent.submit('Go on');
  await expect.poll(agent.session).toMatchObject({ state: 'idle', nativeId });
  expect(await bugsLogged(world)).toEqual([]);
});

test.each(Object.keys(FORMATS))(
  'garbled %s transcripts hide no other, and count no nonsense',
  async (harness) => {
    const index = scratchIndex();
    index.write(harness, 'sound', [turn('heron')]);
    const text = transcriptText(harness, {
      id: 'garbled',
      cwd: '/work/app',
      turns: [turn('one'), turn('two')],
    });
    const records = text.trim().split('\n').map(JSON.parse);
    const record = fc.oneof(fc.constantFrom(...records), mutated(records));
    for (const [at, lines] of (await samples(fc.array(record, { minLength: 10 }), 100)).entries())
      writeFileSync(index.write(harness, `garbled-${at}`, [turn('one')]), jsonLines(lines));

    await index.refresh();
    expect(index.ids('heron')).toEqual(['sound']);
    for (const { id } of index.find('')) index.read(id);
    const counts = index.usage().flatMap(({ tokens }) => Object.values(tokens ?? {}));
    expect(counts.filter((count) => !Number.isSafeInteger(count) || count < 0)).toEqual([]);
  },
);
