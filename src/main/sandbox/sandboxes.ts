import { existsSync, mkdirSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { HarnessRegistration } from '@reins/harness-sdk';
import { ReinsError } from '../../shared/errors.ts';
import type { SandboxKind } from '../../shared/model.ts';
import { FORWARDER_FILE } from '../callbacks/forwarder.ts';
import { keyVariablesIn } from '../credentials/accounts.ts';
import { CARRY_BACK_FILE } from '../launch/carry-back.ts';
import { locateCliFolder } from '../launch/plan.ts';
import type { Place } from '../launch/site.ts';
import type { LocalMachine } from '../machines/local-machine.ts';
import type { Origin } from '../machines/machine.ts';
import { isInside } from '../projects/folders.ts';
import type { Projects } from '../projects/projects.ts';
import type { SessionList } from '../sessions/session-list.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { DataFolder } from '../system/data-folder.ts';
import { lastLine } from '../system/start-process.ts';
import { statIfUsable } from '../system/usable-path.ts';
import { CREDENTIALS, RUN_UNASKED, type Rules } from './rules.ts';

interface Parts {
  data: DataFolder;
  local: LocalMachine;
  projects: Projects;
  roster: readonly HarnessRegistration[];
  /** The path of the runner's bundle. */
  runner: string;
  sessions: SessionList;
  settings: SettingsFile;
}

interface LaunchNeeds extends Pick<Place, 'folder' | 'dataFolder' | 'packsFolder'> {
  urls: (string | undefined)[];
  variables: string[];
  readable: string[];
}

const hostOf = (url: URL) => `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;

/** Draws up the sandbox of a launch, and puts whatever Reins runs from a sandboxed session's folder in one too. */
export class Sandboxes {
  readonly #parts: Parts;
  #works = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.local.encloseWith((origin) => this.#around(origin));
  }

  /** Rejects unless a sandbox can be made there. The runner checks again each time, and runs nothing without one. */
  async require(host: string | null): Promise<void> {
    const { local } = this.#parts;
    const refuse = (why: string) =>
      new ReinsError('refused', `Nothing was started, because there is no sandbox. ${why}`);
    if (host !== null) throw refuse(`Reins has one only on this machine, and not on ${host}.`);
    if (local.platform === 'win32') throw refuse('Reins has none on Windows.');
    if (this.#works) return;
    await local.login.settled();
    const { code, stderr } = await local.run([...this.#wrapper(this.#common('open-network')), 'true'], {
      env: local.login.env,
    });
    if (code !== 0) throw refuse(lastLine(stderr));
    this.#works = true;
  }

  forLaunch(
    { harness, cwd, kind }: { harness: HarnessRegistration; cwd: string; kind: SandboxKind },
    needs: LaunchNeeds,
  ): string[] {
    const { local, projects } = this.#parts;
    const project = projects.around({ host: null, path: cwd });
    const rules = this.#inFolder(project ? projects.rootAround(project.id, cwd) : cwd, kind, harness);
    const { folders = [], files = [], variables = [], domains = [], tempVariable } = harness.sandbox ?? {};
    const locate = (folder: (typeof folders)[number]) => locateCliFolder(folder, local.login.env, cwd);
    for (const folder of folders) mkdirSync(locate(folder), { recursive: true, mode: 0o700 });

    rules.writable.push(needs.folder, needs.dataFolder, ...[...folders, ...files].map(locate));
    // The host runs one of these when the launch ends, whether or not it has written it.
    rules.readOnly.push(...[CARRY_BACK_FILE, FORWARDER_FILE].map((name) => join(needs.folder, name)));
    rules.readable.push(needs.packsFolder, ...needs.readable);
    rules.variables.push(...variables, ...needs.variables);
    rules.domains?.push(...domains, ...needs.urls.flatMap((url) => (url ? hostOf(new URL(url)) : [])));
    if (tempVariable) rules.tempVariables.push(tempVariable);
    return this.#wrapper(rules);
  }

  /** A folder stays in the sandbox for as long as the session is on the list, since what it wrote stays too. */
  #around({ folder, writable = [] }: Origin): string[] {
    const { projects, sessions } = this.#parts;
    const inside = sessions
      .all()
      .flatMap(({ record: { sandbox, projectId, cwd } }) =>
        sandbox ? { sandbox, root: projects.rootAround(projectId, cwd) } : [],
      )
      .filter(({ root }) => isInside(this.#checkoutAround(root), folder));
    const chosen = inside.find(({ sandbox }) => sandbox === 'limited-network') ?? inside[0];
    if (!chosen) return [];
    const rules = this.#inFolder(chosen.root, chosen.sandbox);
    rules.writable.push(...writable);
    rules.readOnly = rules.readOnly.filter((path) => !writable.includes(path));
    return this.#wrapper(rules);
  }

  /** A project may be a part of its repository, and then git runs from above it. */
  #checkoutAround(path: string): string {
    return this.#parts.projects.worktrees.around({ host: null, path })?.root ?? path;
  }

  #inFolder(root: string, kind: SandboxKind, harness?: HarnessRegistration): Rules {
    const { data, local, projects } = this.#parts;
    if (isInside(root, local.home) || isInside(root, data.root))
      throw new ReinsError(
        'refused',
        `${root} holds your home or Reins's own data, so no sandbox can be drawn around it.`,
      );
    const rules = this.#common(kind, harness);
    const guarded = RUN_UNASKED.map((name) => join(root, name));
    rules.writable.push(root);
    const { gitDir, commonDir } = projects.worktrees.around({ host: null, path: root }) ?? {};
    if (gitDir && commonDir) {
      rules.writable.push(gitDir, ...['objects', 'refs', 'logs'].map((name) => join(commonDir, name)));
      guarded.push(...['commondir', 'gitdir', 'config.worktree'].map((name) => join(gitDir, name)));
    }
    if (statSync(join(root, '.git'), { throwIfNoEntry: false })?.isFile()) guarded.push(join(root, '.git'));
    // To guard what is not there, the sandbox would have to put an empty file in the project.
    rules.readOnly.push(...guarded.filter((path) => existsSync(path)));
    return rules;
  }

  #common(kind: SandboxKind, harness?: HarnessRegistration): Rules {
    const { data, local, roster, settings } = this.#parts;
    const { domains, writable, hidden, variables } = settings.require().sandbox;
    const { home, login } = local;
    const expand = (path: string) => path.replace(/^~/, () => home);
    const others = roster
      .filter((other) => other !== harness)
      .flatMap(({ sandbox, transcript }) => [
        ...(sandbox?.folders ?? (transcript ? [transcript.root] : [])),
        ...(sandbox?.files ?? []),
      ]);
    return {
      writable: writable.map(expand),
      readOnly: [],
      hidden: [
        ...[data.root, data.sockets, ...hidden.map(expand), ...CREDENTIALS.map((name) => join(home, name))],
        ...others.map((folder) => locateCliFolder(folder, login.env, home)),
      ],
      readable: [],
      domains: kind === 'limited-network' ? [...domains] : null,
      variables: [...variables],
      keyVariables: keyVariablesIn(settings.value),
      tempVariables: ['TMPDIR'],
      programs: { bwrapPath: this.#program('bwrap'), socatPath: this.#program('socat') },
    };
  }

  /** Never from a project, where an agent could have put one. */
  #program(name: string): string | undefined {
    const { local, projects } = this.#parts;
    return (local.login.env.PATH ?? '')
      .split(delimiter)
      .filter((path) => isAbsolute(path) && !projects.around({ host: null, path }))
      .map((folder) => join(folder, name))
      .find((path) => statIfUsable(path)?.isFile());
  }

  #wrapper(rules: Rules): string[] {
    return [
      '/usr/bin/env',
      'ELECTRON_RUN_AS_NODE=1',
      process.execPath,
      this.#parts.runner,
      JSON.stringify(rules),
    ];
  }
}
