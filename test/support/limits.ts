import { Store } from '../../src/main/store/store.ts';
import { locateDataFolder } from '../../src/main/system/data-folder.ts';

const HOUR_MS = 3_600_000;

export const inTwoHours = () => Math.floor(Date.now() / 60_000) * 60_000 + 2 * HOUR_MS;

/** Moves every usage limit into the past, as three hours would. No host may be running. */
export function passLimits(world) {
  const store = new Store(locateDataFolder(world.env));
  for (const record of store.sessions()) {
    const { limit } = record.launch;
    if (!limit) continue;
    limit.at -= 3 * HOUR_MS;
    limit.resetsAt -= 3 * HOUR_MS;
    store.saveSession(record, false);
  }
  store.close();
}

/** Has a fake agent fail a turn as Claude Code does at a usage limit. */
export async function hitLimit(agent, resetsAt) {
  const timeZone = 'Asia/Kathmandu';
  const time = new Date(resetsAt).toLocaleTimeString('en-US', { timeZone, timeStyle: 'short' });
  const text = `You've hit your 5-hour limit · resets ${time.replace(/\s/, '').toLowerCase()} (${timeZone})`;
  await agent.behave('hold');
  await agent.submit('work');
  await agent.hook('StopFailure', { error: 'rate_limit', last_assistant_message: text });
  await agent.report('error');
  await agent.behave('answer');
  return text;
}

/** Claude Code tells of usage limits only when it is signed in to a subscription. */
export function subscribe({ env }) {
  delete env.ANTHROPIC_AUTH_TOKEN;
  env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy';
}
