import type { HarnessRegistration, Screen } from '@reins/harness-sdk';
import type { ConversationRecord } from '../store/records.ts';

/** Assumed of a CLI that has no hooks and whose harness names none. */
const USUAL_LEAVE_COMMANDS = ['clear', 'new', 'resume', 'fork'];

/** The word after a slash that begins the input box: past any border, and any prompt that ends in a sign. */
const COMMAND = /^[\s│┃]*(?:\S*[^\w\s/] +)?\/(\S*)/u;

const commandIn = (text: string) => COMMAND.exec(text)?.[1]?.toLowerCase();

export function leaveCommandsOf({ observe, provider }: HarnessRegistration): readonly string[] | undefined {
  return observe?.leaveCommands ?? (provider.resume && !provider.hooks ? USUAL_LEAVE_COMMANDS : undefined);
}

/** Whether submitting this text could take the CLI to another conversation unannounced. */
export function mayLeave(commands: readonly string[] | undefined, text: string): boolean {
  const typed = commandIn(text);
  return typed !== undefined && (commands ?? []).some((command) => couldSelect(typed, command));
}

/** Command menus match loosely, and Enter runs the entry that they have selected. */
function couldSelect(typed: string, command: string): boolean {
  let from = 0;
  return [...typed].every((letter) => {
    from = command.indexOf(letter, from) + 1;
    return from > 0;
  });
}

/**
 * Watches the input box for a command that leaves the conversation. The doubt is recorded while the command is
 * still being typed, so that a crash cannot hide it, and withdrawn if the word grows into something else.
 */
export class LeaveWatch {
  readonly #commands: readonly string[];
  #pending: { typed: string; wasUnwatched: boolean } | undefined;

  constructor(commands: readonly string[]) {
    this.#commands = commands;
  }

  follow(conversation: ConversationRecord, { lines, cursor }: Screen, at: number): void {
    const text = (lines[cursor.y] ?? '').slice(0, cursor.x);
    const typed = commandIn(text);
    const pending = this.#pending;
    if (typed === pending?.typed) return;
    this.#pending = undefined;
    if (typed !== undefined && mayLeave(this.#commands, text)) {
      this.#pending = { typed, wasUnwatched: pending?.wasUnwatched ?? conversation.unwatched };
      conversation.unwatched = true;
    } else if (pending && conversation.unwatched) {
      if (typed?.startsWith(pending.typed)) conversation.unwatched = pending.wasUnwatched;
      // Whatever the CLI is in now may have had no turn.
      else Object.assign(conversation, { saved: false, since: at });
    }
  }
}
