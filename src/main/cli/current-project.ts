import { resolve } from 'node:path';
import { parseAddress } from '../../shared/address.ts';
import { ReinsError } from '../../shared/errors.ts';
import type { Api } from './host.ts';
import { remark } from './output.ts';

/** The project that holds the current folder. */
export async function currentProject(api: Api): Promise<string | undefined> {
  return (await api.call('projects.find', { path: process.cwd() }))?.id;
}

export async function requireProject(api: Api, name: string | undefined): Promise<string> {
  const project = name ?? (await currentProject(api));
  if (project !== undefined) return project;
  throw new ReinsError(
    'refused',
    `No project holds ${process.cwd()}. Run "reins project add ." or pass --project.`,
  );
}

/** Never fails: it follows something that has been done, and whose result the caller must still get. */
export async function tellIfIgnored(api: Api, project: string): Promise<void> {
  const file = (await api.call('settings.resolve', { project }).catch(() => undefined))?.projectFile;
  if (!file?.notice) return;
  remark(file.status === 'invalid' ? file.notice : `${file.notice} Review it with "reins project trust".`);
}

/** A path as the host takes it: `host:path` as it is, and any other from the current folder. */
export function fullAddress(typed: string): string {
  return parseAddress(typed).host === null ? resolve(typed) : typed;
}
