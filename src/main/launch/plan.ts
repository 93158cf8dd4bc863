import { join } from 'node:path';
import {
  type ComposedLaunch,
  composeLaunch,
  expandText,
  type HarnessRegistration,
  type LaunchRequest,
  type PathHandle,
  type SecretHandle,
  type Text,
  UnsupportedRequest,
} from '@reins/harness-sdk';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { FORWARDER_FILE, forwarderFiles } from '../callbacks/forwarder.ts';
import { type Env, SESSION_ENV } from '../system/session-env.ts';

export interface PlanTarget {
  sessionId: string;
  token: string;
  cwd: string;
  /** The launch's private folder. */
  folder: string;
}

/** A launch with every handle expanded. */
export interface LaunchPlan {
  args: string[];
  /** Added to the user's environment. */
  env: Env;
  /** By path relative to the launch's folder. */
  files: Record<string, string>;
}

export function planLaunch(
  harness: HarnessRegistration,
  request: LaunchRequest,
  target: PlanTarget,
): LaunchPlan {
  const composed = compose(harness, request);
  const fileName = (name: string) => join('files', join('/', name));
  const locate = (path: PathHandle) =>
    path.of === 'cwd' ? target.cwd : join(target.folder, fileName(path.name));
  const expand = (text: Text | SecretHandle) => {
    if (typeof text === 'string' || text.kind !== 'secret') return expandText(text, locate);
    throw new ReinsError('refused', `${harness.label} asks for the secret "${text.name}", which is not set.`);
  };

  const env: Env = { [SESSION_ENV.session]: target.sessionId };
  const files: Record<string, string> = {};
  for (const [name, text] of Object.entries(composed.env)) env[name] = expand(text);
  for (const [name, text] of Object.entries(composed.files)) files[fileName(name)] = expand(text);
  if (harness.provider.hooks || harness.provider.mcp) env[SESSION_ENV.token] = target.token;
  if (harness.provider.hooks && request.hooks) {
    env[SESSION_ENV.hook] = join(target.folder, FORWARDER_FILE);
    Object.assign(files, forwarderFiles(composed.hookAnswers));
  }
  return { args: composed.args.map(expand), env, files };
}

function compose(harness: HarnessRegistration, request: LaunchRequest): ComposedLaunch {
  try {
    return composeLaunch(harness, request);
  } catch (error) {
    if (error instanceof UnsupportedRequest) throw new ReinsError('invalid', error.message);
    throw new ReinsError('refused', `The provider of ${harness.label} failed: ${messageOf(error)}`);
  }
}
