import * as z from 'zod';
import { id, method } from './api-method.ts';
import { shortName } from './names.ts';
import { baseUrl, type Settings, variableName } from './settings.ts';

/** The caller's own `REINS_*` variables, which count above the host's. */
export const variables = z.record(id, z.string()).optional();

export const apiKey = z.string().regex(/^[!-~]{1,4096}$/, 'A key is one word of up to 4096 plain characters');

/** A project's `.reins/config.json`. It counts only while it is `trusted`. */
export interface ProjectFileState {
  path: string;
  status: 'absent' | 'trusted' | 'untrusted' | 'changed' | 'invalid';
  /** It comes from the repository, so hidden characters are spelled out. */
  content: string;
  /** Of the exact bytes, to pass to `projects.trust`. */
  digest: string;
  /** Why the file is ignored, for the user. */
  notice: string | null;
}

export interface SettingValue {
  /** With dots between its steps. */
  key: string;
  value: unknown;
  /** `default`, `user`, `project` or a variable's name. Guidance may have several, joined by ` + `. */
  origin: string;
}

export interface LayeredSettings {
  settings: Settings;
  values: SettingValue[];
  projectFile: ProjectFileState | null;
}

export interface InstalledPack {
  name: string;
  /** A folder's full path, or a git URL. */
  source: string;
  updatedAt: number;
  skills: string[];
  agents: string[];
  /** The front matter that was left out, as `file: key, key`. */
  removed: string[];
}

/** Settings, accounts and packs. No call returns a key. */
export const CONFIG_API = {
  /** Edits one value and keeps the file's comments. No `value` goes back to the default. */
  'settings.set': method()({
    path: z.array(id).min(1).max(5),
    value: z.json().optional(),
    /** Edits this project's file instead of the user's. */
    project: id.optional(),
  }),
  /** What applies to a launch, and where each value comes from. */
  'settings.resolve': method<LayeredSettings>()({ project: id.optional(), variables }),
  /** Trusts the content that the user was shown, and no other. Null takes trust back. */
  'projects.trust': method()({ project: id, digest: id.nullable() }),

  /** Replaces an account of the same name. */
  'accounts.add': method()({
    harness: id,
    name: shortName,
    key: apiKey.optional(),
    keyEnv: variableName.optional(),
    baseUrl: baseUrl.optional(),
    makeDefault: z.boolean().default(false),
  }),
  'accounts.remove': method()({ harness: id, name: id }),
  /** Says why keys cannot be stored, or null if they can. */
  'keychain.check': method<{ problem: string | null }>()({}),

  'packs.add': method<InstalledPack>()({ source: z.string().min(1).max(4096), name: shortName.optional() }),
  'packs.update': method<InstalledPack>()({ name: id }),
  'packs.remove': method()({ name: id }),
};
