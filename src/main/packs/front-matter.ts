import { parse } from 'yaml';

/**
 * Keys that describe or restrict. Others can grant (`allowed-tools`, `permissionMode`, `permission`), run
 * commands (`hooks`, `mcpServers`) or hand over to an agent that does (`agent`), and so can any that a later
 * CLI invents.
 */
const HARMLESS = new Set([
  'name',
  'description',
  'when_to_use',
  'license',
  'compatibility',
  'version',
  'argument-hint',
  'arguments',
  'paths',
  'disable-model-invocation',
  'user-invocable',
  'model',
  'effort',
  'color',
  'maxTurns',
  'skills',
  'tools',
  'disallowedTools',
]);

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)/s;

const isScalar = (value: unknown) => ['string', 'number', 'boolean'].includes(typeof value);
/** A table is never kept: to some CLIs, `tools` as a table grants what it names. */
const isPlain = (value: unknown) => isScalar(value) || (Array.isArray(value) && value.every(isScalar));

function entriesOf(yaml: string): [string, unknown][] {
  try {
    const value: unknown = parse(yaml, { logLevel: 'error' });
    return typeof value === 'object' && value !== null ? Object.entries(value) : [];
  } catch {
    // Many published files have a bare colon in their description, which the CLIs forgive.
    return [...yaml.matchAll(/^([\w-]+):[ \t]*(.*)$/gm)].map(([, key = '', text]) => [key, text || null]);
  }
}

/** One line that every parser reads alike, and in which none can find the closing dashes. */
function oneLine(value: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029]|(?<=-)-(?=-)/g, escaped);
}

/**
 * Gives a skill or agent file new front matter that holds only harmless keys. It is always written afresh,
 * so that a CLI whose parser differs from ours cannot find in it something that we did not.
 */
export function disarm(file: string, defaultName: string): { text: string; removed: string[] } {
  const text = file.replaceAll('\r\n', '\n');
  const [block = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  const entries = entriesOf(yaml);
  const kept = new Map<string, unknown>([['name', defaultName]]);
  const removed: string[] = [];
  for (const [key, value] of entries) {
    if (HARMLESS.has(key) && isPlain(value)) kept.set(key, value);
    else removed.push(key);
  }
  const lines = [...kept].map(([key, value]) => `${key}: ${oneLine(value)}\n`);
  return { text: `---\n${lines.join('')}---\n${text.slice(block.length)}`, removed };
}
