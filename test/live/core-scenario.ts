import { expect } from 'vitest';
import { answerTo, ask } from '../support/mock-model/script.ts';
import { finished, launch, requestFor, requestsFor, resume, say } from './agents.ts';

/**
 * What every runnable CLI must do: take a first prompt, read as working and then idle, take a follow-up, and come
 * back with its history after every process is killed. `beforeKill` gets the session's id, for checks that would
 * otherwise need a launch of their own. It must not prompt that session. Gives `{ id, prompts }`, with the session idle.
 */
export async function coreScenario(world, profile, { flags = [], beforeKill } = {}) {
  const { reins, model } = world;
  const first = ask.hold('core', 'amber');
  const id = await launch(world, profile, `--prompt=${first}`, ...flags);
  await reins.wait(id, 'working');
  await requestFor(world, first);
  model.release('core');
  await finished(world, id, answerTo('amber'));
  expect(await say(world, id, 'birch')).toEqual([first, 'birch']);
  const { nativeId } = await reins.session(id);
  expect(nativeId).toEqual(expect.any(String));
  await beforeKill?.(id);

  await world.killEverything();

  expect(await reins.session(id)).toMatchObject({ state: 'exited' });
  await resume(world, id);
  const prompts = await say(world, id, 'coral');
  expect(prompts).toEqual([first, 'birch', 'coral']);
  expect(requestsFor(world, first)).toHaveLength(1);
  expect(await reins.session(id)).toMatchObject({ nativeId });
  return { id, prompts };
}
