import { once } from 'node:events';
import { basename } from 'node:path';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import { named } from '../../shared/named.ts';
import { splitWords } from '../../shared/shell-words.ts';
import { type Machine, onHost } from '../machines/machine.ts';
import { spawnDetached } from '../system/spawn-detached.ts';

const GOTO = '--goto {file}:{line}:{column}';
const SUFFIX = '{file}:{line}:{column}';
const FLAGS = '--line {line} --column {column} {file}';
const PLUS = '+{line} {file}';
const PLUS_COLUMN = '+{line}:{column} {file}';

/** Editors with a window of their own, in the order that they are looked for. */
const EDITORS: Record<string, string> = {
  ...{ code: GOTO, 'code-insiders': GOTO, codium: GOTO },
  ...{ zed: SUFFIX, zeditor: SUFFIX, subl: SUFFIX },
  ...{ idea: FLAGS, webstorm: FLAGS, pycharm: FLAGS, goland: FLAGS, clion: FLAGS, kate: FLAGS },
  ...{ mvim: PLUS, gvim: PLUS, bbedit: PLUS, emacs: PLUS_COLUMN },
  ...{ 'gnome-text-editor': PLUS_COLUMN, gedit: PLUS_COLUMN, xed: PLUS },
};
const REMOTE_GOTO = `--remote ssh-remote+{host} ${GOTO}`;
const REMOTE_EDITORS: Record<string, string> = { code: REMOTE_GOTO, 'code-insiders': REMOTE_GOTO };
const NO_WINDOW = ['-nw', '--no-window-system'];
/** A launcher that fails does so at once. One that is still running by now is the editor itself. */
const COMPLAINT_MS = 2000;

type Command = [program: string, ...args: string[]];

interface Place {
  host: string | null;
  /** Absolute, so that no editor takes it for an option. */
  file: string;
  line: number;
  column: number;
}

/** The command with its placeholders, if it is known to open a window at a file. */
function withArguments(command: string, isRemote: boolean): string[] | undefined {
  const words = splitWords(command);
  const has = (placeholder: string) => words.slice(1).some((word) => word.includes(placeholder));
  if (has('{file}')) return has('{host}') || !isRemote ? words : undefined;
  const known = named(isRemote ? REMOTE_EDITORS : EDITORS, basename(words[0] ?? ''));
  if (!known || words.some((word) => NO_WINDOW.includes(word))) return undefined;
  return [...words, ...known.split(' ')];
}

/** The program and its arguments. `setting` is the user's own: a repository has no say. */
export async function editorCommand(local: Machine, setting: string, place: Place): Promise<Command> {
  const { VISUAL = '', EDITOR = '', PATH } = local.login.env;
  const isRemote = place.host !== null;
  const fill = (word: string) =>
    word.replace(/\{(host|file|line|column)\}/g, (_, key: keyof Place) => String(place[key] ?? ''));
  for (const candidate of setting ? [setting] : [VISUAL, EDITOR, ...Object.keys(EDITORS)]) {
    const [name, ...args] = withArguments(candidate, isRemote) ?? [];
    const program = name && (await local.findProgram(name.replace(/^~(?=\/)/, local.home), PATH));
    if (program) return [program.path, ...args.map(fill)];
  }
  const problem = !setting
    ? `Reins found no editor with a window that opens files${onHost(place)}.`
    : withArguments(setting, isRemote)
      ? `The editor "${splitWords(setting)[0]}" is not on the PATH.`
      : `Reins does not know how "${setting}" opens a file${onHost(place)} in a window.`;
  const example = isRemote ? 'one with {host} and {file}' : '"xterm -e vim +{line} {file}"';
  throw new ReinsError('refused', `${problem} Name a command in Settings, such as "code" or ${example}.`);
}

export async function startEditor({ home, login }: Machine, [program, ...args]: Command): Promise<void> {
  // A pipe would end the editor when Reins quits.
  const editor = spawnDetached(program, args, { cwd: home, env: login.env }, 'ignore');
  editor.unref();
  const signal = AbortSignal.timeout(COMPLAINT_MS);
  const failure = await once(editor, 'exit', { signal }).then(
    ([code, killedBy]) => code !== 0 && `it ended with ${killedBy ?? `code ${code}`}`,
    (error) => !signal.aborted && messageOf(error),
  );
  if (failure) throw new ReinsError('refused', `${program} did not open the file: ${failure}.`);
}
