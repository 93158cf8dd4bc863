export const ASSISTANT_KEY = 'key-of-the-assistant';

/** Points the assistant at the world's mock model. Call it before a host is running. */
export async function setUpAssistant({ env, model, reins }, provider = 'compatible') {
  env.ASSISTANT_KEY = ASSISTANT_KEY;
  model.expectNoTitles();
  const address = provider === 'anthropic' ? model.url : `${model.url}/v1`;
  await reins('project', 'add', '.');
  await reins('assistant', 'setup', provider, 'm1', `--base-url=${address}`, '--key-env=ASSISTANT_KEY');
}

export const allSent = ({ model }) => JSON.stringify(model.requests.map(({ body }) => body));
