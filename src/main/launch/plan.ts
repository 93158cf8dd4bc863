import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import {
  type CliFolder,
  type ComposedLaunch,
  composeLaunch,
  expandTemplate,
  expandText,
  type HarnessRegistration,
  type JsonObject,
  type LaunchRequest,
  type PathHandle,
  UnsupportedRequest,
} from '@reins/harness-sdk';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { FORWARDER_FILE, forwarderFiles } from '../callbacks/forwarder.ts';
import { type Env, SESSION_ENV } from '../system/session-env.ts';
import { CARRY_BACK_FILE, carryBackScript } from './carry-back.ts';
import { mergeIntoJson } from './merge-json.ts';
import type { Staging } from './stage.ts';

/** Where a launch runs, and what its handles stand for there. */
export interface PlanTarget {
  sessionId: string;
  token: string;
  cwd: string;
  /** The launch's private folder. */
  folder: string;
  /** The harness's own folder in Reins's data. */
  dataFolder: string;
  packsFolder: string;
  sourceTranscript?: string;
  userEnv: Env;
  /** By the name in a `SecretHandle`. */
  secrets: Readonly<Record<string, string>>;
}

/** A launch with every handle expanded. */
export interface LaunchPlan extends Staging, Pick<ComposedLaunch, 'hasHooks' | 'promptToType'> {
  args: string[];
  /** Added to the user's environment. */
  env: Env;
}

export function locateCliFolder({ env: name, inEnv = '', inHome }: CliFolder, env: Env, cwd: string): string {
  const chosen = env[name];
  return chosen ? resolve(cwd, chosen, inEnv) : join(env.HOME ?? homedir(), inHome);
}

export function planLaunch(
  harness: HarnessRegistration,
  request: LaunchRequest,
  target: PlanTarget,
): LaunchPlan {
  try {
    return expandLaunch(harness, composeLaunch(harness, request), target);
  } catch (error) {
    if (error instanceof ReinsError) throw error;
    if (error instanceof UnsupportedRequest) throw new ReinsError('invalid', error.message);
    throw new ReinsError('refused', `The provider of ${harness.label} failed: ${messageOf(error)}`);
  }
}

function expandLaunch(
  harness: HarnessRegistration,
  composed: ComposedLaunch,
  target: PlanTarget,
): LaunchPlan {
  const roots: Record<PathHandle['in'], string | undefined> = {
    cwd: target.cwd,
    launch: join(target.folder, 'files'),
    data: target.dataFolder,
    packs: target.packsFolder,
    'source-transcript': target.sourceTranscript,
  };
  const locate = (path: Pick<PathHandle, 'in' | 'name'>) => {
    const root = roots[path.in];
    if (root === undefined)
      throw new ReinsError('cannot-resume', 'The transcript to fork from was not found.');
    // Rooting the name first keeps `..` from leading out.
    return resolve(root, `.${join('/', path.name)}`);
  };
  const staged = <From, To>(entries: Readonly<Record<string, From>>, convert: (value: From) => To) =>
    Object.fromEntries(
      Object.entries(entries).map(([name, value]) => [locate({ in: 'launch', name }), convert(value)]),
    );

  const mergedFiles: Staging['mergedFiles'] = {};
  const expandEnv = (name: string, value: ComposedLaunch['env'][string]): string => {
    if (typeof value === 'string') return value;
    const own = target.userEnv[name];
    switch (value.$handle) {
      case 'secret':
        return target.secrets[value.name] ?? missingSecret(value.name);
      case 'append':
        return (own ? own + value.separator : '') + expandText(value.value, locate);
      case 'merge':
        return mergeIntoJson(
          own ?? '',
          expandTemplate(value.value, locate) as JsonObject,
          `The variable ${name}`,
        );
      case 'merge-file': {
        const path = locate({ in: 'launch', name: value.name });
        const merge = expandTemplate(value.value, locate) as JsonObject;
        mergedFiles[path] = { source: own ? resolve(target.cwd, own) : undefined, merge };
        return path;
      }
      default:
        return expandText(value, locate);
    }
  };

  const env: Env = { [SESSION_ENV.session]: target.sessionId };
  const files = staged(composed.files, (text) => expandText(text, locate));
  for (const [name, value] of Object.entries(composed.env)) env[name] = expandEnv(name, value);
  if (harness.provider.hooks || harness.provider.mcp) env[SESSION_ENV.token] = target.token;
  if (composed.hasHooks) {
    env[SESSION_ENV.hook] = join(target.folder, FORWARDER_FILE);
    for (const [name, text] of Object.entries(forwarderFiles(composed.hookAnswers)))
      files[join(target.folder, name)] = text;
  }
  const overlays = staged(composed.overlays, ({ of, merge, folders = [], keep }) => ({
    source: locateCliFolder(of, target.userEnv, target.cwd),
    merge: expandTemplate(merge, locate) as Record<string, JsonObject>,
    folders,
    keep,
  }));
  if (Object.keys(overlays).length > 0)
    files[join(target.folder, CARRY_BACK_FILE)] = carryBackScript(overlays);
  return {
    args: composed.args.map((text) => expandText(text, locate)),
    env,
    folders: [target.dataFolder],
    files,
    links: staged(composed.links, locate),
    overlays,
    mergedFiles,
    hasHooks: composed.hasHooks,
    promptToType: composed.promptToType,
  };
}

function missingSecret(name: string): never {
  throw new Error(`It asks for the secret "${name}", which it was not given.`);
}
