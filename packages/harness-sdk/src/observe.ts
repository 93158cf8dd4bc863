import type { JsonObject } from './json.ts';
import type { Policy } from './policy.ts';

/** The states that evidence from a running CLI can support. */
export type Activity = 'working' | 'needs-you' | 'idle' | 'error';

export interface Reading {
  readonly state: Activity;
  /** The question, activity or error, as plain text. */
  readonly detail?: string;
}

export interface ScreenReading extends Reading {
  /** The screen states this outright, so it overrules a hook that no later one has corrected. */
  readonly sure?: boolean;
}

/** The visible rows of a terminal. */
export interface Screen {
  readonly lines: readonly string[];
  /** The same rows with faint cells blanked, which tells a placeholder from typed text. */
  readonly solidLines: readonly string[];
  readonly cursor: { readonly x: number; readonly y: number; readonly visible: boolean };
  readonly bracketedPaste: 'on' | 'off' | 'never';
}

/** What a terminal shows without any help from the program in it. */
export interface Surface {
  readonly title: string;
  readonly screen: Screen;
  /** Whether the launched process holds the terminal, or a job that it started. */
  readonly foreground: 'launched' | 'job';
  /** Whether the user has typed text since they last submitted or cancelled a line. */
  readonly typed: boolean;
}

/** What one hook payload says. Every member is optional. */
export interface HookReading {
  readonly reading?: Reading;
  /** The process is in this conversation from now on. It has history of its own if it is `saved`. */
  readonly conversation?:
    | { readonly id: string; readonly kind: 'empty' | 'forked' | 'saved' }
    /** A new one, which gets its id with its first turn. */
    | { readonly id: null; readonly kind: 'empty' };
  /** The user submitted this prompt. */
  readonly prompt?: string;
  /** The turn has ended with these words. */
  readonly answer?: string;
  /** The ids of the subagents that are running now. */
  readonly subagents?: readonly string[];
  /** The mode that the CLI is in now. */
  readonly policy?: Policy;
}

export interface LimitReading {
  /** The CLI's own message. */
  readonly text: string;
  /** The message from its reset time on, such as "3am (Europe/Paris)" or "Jan 8th, 2027 1:52 AM". */
  readonly resets?: string;
  /** The CLI says that it will go on by itself at the reset, so the host must not prompt it too. */
  readonly continuesItself?: boolean;
}

export interface TitleReading {
  readonly reading?: Reading;
  /** The conversation's name, without spinners or other decoration. */
  readonly name?: string;
  /** The start of the open conversation's id, which reveals a switch that no hook has reported yet. */
  readonly conversationPrefix?: string;
}

/**
 * Turns a CLI's signals into evidence. Return nothing for what you do not recognise: the host shows
 * `unknown` rather than a guess. The host reads OSC 7501 reports itself.
 */
export interface ObserveAdapter {
  /** `subagents` are those that earlier readings left running. */
  hook?(event: string, payload: JsonObject, subagents: readonly string[]): HookReading | undefined;
  /** Whether a hook fires at launch. Otherwise none is expected before the first prompt. */
  readonly hookAtLaunch?: boolean;
  /** The CLI draws long before it gives any evidence, and stays `starting` meanwhile. */
  readonly slowStart?: true;
  title?(title: string): TitleReading | undefined;
  screen?(surface: Surface): ScreenReading | undefined;
  /** Asked only after a turn has failed, with the error if the CLI gave one: whether a usage limit was the cause. */
  limit?(error: string | null, surface: Surface): LimitReading | undefined;
  /** The mode that the screen shows. Without it, the mode is in doubt once the user has typed in the terminal. */
  policy?(surface: Surface): Policy | undefined;
  /** No answer to a dialog that the CLI opens by itself changes its mode. */
  readonly dialogsKeepPolicy?: true;
  /**
   * For a CLI that draws its input box too early: whether it has finished starting. `resumed` says that it
   * has a history to load. Until then the session is `starting`, and nothing is typed into it.
   */
  isReady?(surface: Surface, resumed: boolean): boolean;
  /** `isReady` is also the proof that the policy holds, so the host never gives up waiting and types anyway. */
  readonly readyProvesPolicy?: true;
  /** How much longer it stays `starting` once it looks ready, at a launch and at a resume. */
  readonly settleMs?: number;
  /**
   * The slash commands, without the slash, that leave the conversation with no hook to say so at once. After
   * the user has entered one, a resume asks first, unless a hook has named the conversation since.
   */
  readonly leaveCommands?: readonly string[];
}

/** How automated input reaches a running CLI. */
export interface InputAdapter {
  /** `prompt` waits for an idle agent and for proof of a turn. `line` is typed ahead, as into a shell. */
  readonly kind: 'prompt' | 'line';
  /** Whether the input box is on screen and holds nothing. */
  isComposerEmpty(surface: Surface): boolean;
  /** Rewrites text that the CLI would take for a command of its own, so that it stays text. */
  literal?(text: string): string;
  /** For a CLI that takes an early Enter as part of the paste: the pause after the pasted text is drawn. */
  readonly enterAfterMs?: number;
}
