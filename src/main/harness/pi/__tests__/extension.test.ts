import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { extension } from '../extension.ts';

const cwd = mkdtempSync(join(tmpdir(), 'reins-gate-'));
symlinkSync(tmpdir(), join(cwd, 'link'));
symlinkSync(join(tmpdir(), 'nowhere', 'yet'), join(cwd, 'dangling'));
afterAll(() => rmSync(cwd, { recursive: true }));

/** What becomes of a tool call when the dialog, if one opens, ends as `answer` does. */
async function outcome(policy, toolName, input = {}, answer = async () => true) {
  const handlers = {};
  const pi = { on: (name, handle) => Object.assign(handlers, { [name]: handle }), registerMcpServer() {} };
  extension(pi, { policy, mcp: { name: 'reins' } });
  let asked = false;
  const confirm = () => {
    asked = true;
    return answer();
  };
  const result = await handlers.tool_call?.({ toolName, input }, { cwd, ui: { confirm } });
  return result?.block ? 'blocked' : asked ? 'asked' : 'ran';
}

test.for([
  ['plan', ['ran', 'ran', 'blocked', 'asked', 'asked']],
  ['ask', ['ran', 'ran', 'asked', 'asked', 'asked']],
  ['accept-edits', ['ran', 'ran', 'ran', 'asked', 'asked']],
  ['unrestricted', ['ran', 'ran', 'ran', 'ran', 'ran']],
])('what %s does with each kind of tool', async ([policy, expected]) => {
  const tools = ['read', 'mcp__reins__set_title', 'write', 'bash', 'mcp__db__drop'];
  expect(await Promise.all(tools.map((tool) => outcome(policy, tool, { path: 'new/file' })))).toEqual(
    expected,
  );
});

test.for([
  '../file',
  '/etc/file',
  '~/file',
  '@/etc/file',
  'file:///etc/file',
  'link/file',
  'dangling',
  '.git/hooks/x',
  '.pi/x',
])('accept-edits asks before writing %s', async (path) => {
  expect(await outcome('accept-edits', 'write', { path })).toBe('asked');
});

test('a refusal blocks the call, and so does a dialog that fails', async () => {
  expect(await outcome('ask', 'bash', {}, async () => false)).toBe('blocked');
  expect(await outcome('ask', 'bash', {}, () => Promise.reject(new Error('gone')))).toBe('blocked');
});
