import { fakeAgent, useOnlyFakeAgent } from '../../integration/fake-agent/control.ts';
import { until } from '../../support/until.ts';
import { percentile, repeat, timed } from '../rig/measure.ts';
import { windowlessHost } from '../rig/run.ts';

const ROUNDS = 40;
const REST_MS = 20;
const CALL = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_response: 'x'.repeat(10_000) };

export const hooks = {
  name: 'hooks',
  about: "a tool call's hook, against a shell that does nothing; and an approval's way back",
  async run({ newWorld, report }) {
    const world = await newWorld();
    useOnlyFakeAgent(world);
    const { launch, rpc } = await windowlessHost(world);
    const agent = fakeAgent(world, await launch('claude'));
    await agent.report('blocked');
    const median = async (run) => percentile(await repeat(ROUNDS, REST_MS, run), 0.5);

    // Both include the request to the stand-in CLI, and its start of a process.
    const floor = await median(() => timed(() => agent.shell(':')));
    const value = await median(() => timed(() => agent.hook('PostToolUse', CALL)));
    report('a hook in a tool call', { value, floor, limit: 15 });

    const answered = await median(async () => {
      await agent.ask(CALL);
      const { id } = await until('an approval', async () => {
        const { items } = await rpc.call('inbox.list', { view: 'waiting' });
        return items.find(({ content }) => content.kind === 'approval');
      });
      return timed(() => rpc.call('inbox.answer', { id, answer: { action: 'approve' } }));
    });
    report('an approval, until its hook has it', { value: answered });
  },
};
