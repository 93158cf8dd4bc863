import { type DiscoveryAdapter, jsonLines, listAt, type Probe, stringAt } from '@reins/harness-sdk';

/** The answer to `initialize` lists what this login can use, and costs no call to a model. */
function listed(list: string, key: string, flags: string[]): Probe<string[]> {
  const streaming = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const request = { type: 'control_request', request_id: '1', request: { subtype: 'initialize' } };
  return {
    args: ['-p', ...streaming, '--no-session-persistence', ...flags],
    stdin: `${JSON.stringify(request)}\n`,
    read(stdout) {
      const answer = jsonLines(stdout).find((line) => stringAt(line, 'type') === 'control_response');
      const names = listAt(answer, 'response', 'response', list).flatMap((item) => stringAt(item, key) ?? []);
      return answer && names.filter((name) => name !== 'default');
    },
  };
}

export const discovery: DiscoveryAdapter = {
  models: listed('models', 'value', ['--safe-mode']),
  // Safe mode would hide the user's agents, so their hooks and servers are turned off one by one.
  roles: listed('agents', 'name', ['--strict-mcp-config', '--settings', '{"disableAllHooks":true}']),
};
