import { Argument, type Command } from 'commander';
import type { HostState } from '../../shared/model.ts';
import { runningHost } from './host.ts';
import { print } from './output.ts';

/** Each asks `reins complete`, and offers files when that has nothing. */
const SCRIPTS: Record<string, string> = {
  bash: `_reins() { COMPREPLY=($(reins complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" | cut -f 1)); }
complete -o default -F _reins reins`,
  zsh: `_reins() {
  local -a found=(\${(f)"$(reins complete -- "\${(@)words[2,CURRENT]}" | tr '\\t' :)"})
  _describe reins found || _files
}
compdef _reins reins`,
  fish: `function __reins
  set -l word (commandline --current-token)
  reins complete -- (commandline --tokenize --cut-at-cursor --current-process)[2..] "$word" | string match '*'
  or __fish_complete_path "$word"
end
complete --command reins --no-files --arguments '(__reins)'`,
};

/** What is offered goes onto a command line unquoted, so titles and odd names are left out. */
const SAFE = /^[\p{L}\p{N}_.@-]+$/u;

type Offer = [word: string, description?: string];

/** By the name of an argument or option. */
const LIVE_OFFERS: Record<string, (state: HostState) => Offer[]> = {
  id: ({ sessions }) => sessions.map(({ id, harness, state }) => [id, `${harness}, ${state}`]),
  profile: ({ harnesses }) =>
    harnesses.flatMap(({ profiles, label }) => profiles.map(({ id }): Offer => [id, label])),
  harness: ({ harnesses }) => harnesses.map(({ id, label }) => [id, label]),
  project: ({ projects }) => projects.map(({ name }) => [name]),
  worktree: ({ worktrees }) => worktrees.map(({ name }) => [name]),
  host: ({ hosts }) => hosts.map(({ name }) => [name]),
};

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description("print the script for a shell's Tab completion")
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: string) => print(SCRIPTS[shell] ?? ''));

  program
    .command('complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      const start = words.pop() ?? '';
      for (const offer of await offersAfter(program, words, start))
        if (offer[0].startsWith(start) && SAFE.test(offer[0])) print(offer.join('\t'));
    });
}

async function offersAfter(program: Command, words: string[], start: string): Promise<Offer[]> {
  let command = program;
  let position = 0;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const inner = position === 0 && command.commands.find((each) => each.name() === word);
    const option = command.options.find(({ long }) => long === word);
    if (inner) command = inner;
    else if (!word.startsWith('-')) position++;
    else if (option?.required && words.shift() === undefined) return valuesOf(option);
  }
  const help = command.createHelp();
  if (start.startsWith('-'))
    return help.visibleOptions(command).map(({ long = '', description }) => [long, description]);
  const inner = position === 0 ? help.visibleCommands(command) : [];
  const argument = command.registeredArguments[position];
  return [
    ...inner.map((each): Offer => [each.name(), each.description()]),
    ...(argument ? await valuesOf(argument) : []),
  ];
}

/** Pressing Tab starts no host. */
async function valuesOf(place: Pick<Argument, 'name' | 'argChoices'>): Promise<Offer[]> {
  const offers = LIVE_OFFERS[place.name()];
  const host = offers && (await runningHost());
  if (!host) return place.argChoices?.map((choice) => [choice]) ?? [];
  return offers(await host.rpc.call('state.get', {}).finally(() => host.socket.end()));
}
