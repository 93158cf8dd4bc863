import { hash } from 'node:crypto';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { messageOf, ReinsError } from '../../shared/errors.ts';
import type { LinkState } from '../../shared/remote-api.ts';
import type { Machine } from '../machines/machine.ts';
import { Signal } from '../system/signal.ts';
import type { ChannelCommand } from '../system/ssh-channel.ts';
import { lastLine, type StartOptions } from '../system/start-process.ts';
import { newId } from '../system/tokens.ts';
import type { OpenQuestion } from './askpass.ts';
import type { LoginFailure } from './failures.ts';
import { startMaster, throughMaster, watchMaster } from './master.ts';
import { BOOTSTRAP, execText, PRELUDE } from './shell-text.ts';

const FIRST_RETRY_MS = 100;
/** Sessions should be back within two seconds of the network. Only a long outage slows the tries further. */
const QUICK_RETRY_MS = 1000;
const QUICK_RETRIES = 600;
const SLOW_RETRY_MS = 5000;
/** sshd waits two minutes for a login, so an older question may not be worth answering. */
const FRESH_QUESTION_MS = 60_000;
/** A host that hangs up on this many logins in a row is refusing them. */
const MAX_DROPPED_LOGINS = 3;

/** The one connection to a host: an `ssh` master process, which outlives the app. */
export class Link {
  readonly changed = new Signal();
  readonly host: string;
  readonly #socket: string;
  readonly #local: Machine;
  #status: LinkState['status'] = 'idle';
  #message: string | null = null;
  #question: OpenQuestion | undefined;
  #askedAt = 0;
  #watch: Socket | undefined;
  #attempt: Promise<void> | undefined;
  #cancel = new AbortController();
  #retry: NodeJS.Timeout | undefined;
  #failures = 0;
  #dropped = 0;
  #holds = 0;

  constructor(host: string, sockets: string, local: Machine) {
    this.host = host;
    this.#socket = join(sockets, `ssh-${hash('sha256', host).slice(0, 12)}`);
    this.#local = local;
  }

  get isUp(): boolean {
    return this.#status === 'connected';
  }

  get state(): LinkState {
    const asked = this.#question;
    const question = asked ? { id: asked.id, kind: asked.kind, text: asked.text } : null;
    return { status: this.#status, message: this.#message, question };
  }

  /** For something that the user asked for: it logs in if need be, and may ask questions. */
  async connect(): Promise<void> {
    if (this.isUp) return;
    if (this.#status === 'reconnecting' && this.#question && Date.now() - this.#askedAt > FRESH_QUESTION_MS)
      await this.close(false);
    this.#become('connecting', null);
    await this.#try();
    if (!this.isUp) throw new ReinsError('refused', this.downError().message);
  }

  /** Takes up a master that an earlier run of the app left, and never logs in. */
  async adopt(): Promise<boolean> {
    const watch = await watchMaster(this.#socket);
    if (!watch || this.#watch) {
      watch?.destroy();
      return this.isUp;
    }
    this.#watch = watch.on('close', () => this.#lose(watch));
    this.#dropped = 0;
    this.#become('connected', null);
    // A link that drops as soon as it is made keeps its backoff.
    setTimeout(() => {
      if (this.#watch === watch) this.#failures = 0;
    }, QUICK_RETRY_MS).unref();
    return true;
  }

  /** Keeps the link up until the returned function is called, unless a login fails or is cancelled. */
  hold(): () => void {
    this.#holds++;
    if (this.#status === 'idle') {
      this.#become('reconnecting', null);
      void this.#try();
    }
    let held = true;
    return () => {
      if (held) this.#holds--;
      held = false;
      if (this.#holds === 0 && this.#status === 'reconnecting') this.#become('idle', null);
    };
  }

  answer(question: string, answer: string | null): void {
    if (this.#question?.id !== question)
      throw new ReinsError('not-found', 'That question is no longer open.');
    // Left without an answer, ssh would try an empty password.
    if (answer === null) this.#cancel.abort();
    else this.#question.reply(answer);
  }

  /** Whether the master still answers, which `isUp` may learn a moment later. */
  async isAlive(): Promise<boolean> {
    const watch = this.#watch;
    const answered = (await watchMaster(this.#socket))?.destroy();
    if (!answered && watch) this.#lose(watch);
    return answered !== undefined;
  }

  downError(): ReinsError {
    return new ReinsError('disconnected', this.#message ?? `Reins is not connected to ${this.host}.`);
  }

  /** For `openChannel`. It stays good across reconnections and restarts of the app. */
  command(argv: readonly string[], options: StartOptions = {}): ChannelCommand {
    return this.shellCommand(execText(argv, options));
  }

  /** As `command`, for one fixed line of `sh`. */
  shellCommand(line: string): ChannelCommand {
    const mark = newId();
    return {
      host: this.host,
      file: 'ssh',
      // The master forwards the agent only if the user's config says so.
      args: [...throughMaster(this.#socket), '-TA', '-e', 'none', 'reins', BOOTSTRAP],
      env: this.#local.login.env,
      firstLine: `${PRELUDE}; echo ${mark} >&2; echo ${mark} $$; ${line}\n`,
      mark,
    };
  }

  /** Adds a reverse forward, written as for `ssh -R`, until the link drops. Gives the port that 0 became. */
  async forward(spec: string): Promise<number | undefined> {
    const { code, stdout, stderr } = await this.#control('forward', '-R', spec);
    if (code === 0) return Number(stdout.toString()) || undefined;
    if (!(await this.isAlive())) throw this.downError();
    throw new ReinsError('refused', `${this.host} does not allow forwarding (${lastLine(stderr)}).`);
  }

  /** Stops a login that is under way. Only with `hangUp` does a connection end. */
  async close(hangUp: boolean): Promise<void> {
    this.#cancel.abort();
    await this.#attempt;
    const watch = this.#watch;
    this.#watch = undefined;
    this.#become('idle', null);
    if (watch && hangUp) await this.#control('exit');
    watch?.destroy();
  }

  #control(...words: string[]) {
    const argv = ['ssh', ...throughMaster(this.#socket), '-O', ...words, 'reins'];
    return this.#local.run(argv, { env: this.#local.login.env });
  }

  #try(): Promise<void> {
    clearTimeout(this.#retry);
    this.#attempt ??= this.#logIn()
      .catch((error): LoginFailure => ({ kind: 'final', message: messageOf(error) }))
      .then((failure) => {
        this.#attempt = undefined;
        if (failure) this.#fail(failure);
      });
    return this.#attempt;
  }

  async #logIn(): Promise<LoginFailure | undefined> {
    this.#cancel = new AbortController();
    if (await this.adopt()) return undefined;
    // The agent's socket and a ProxyCommand's PATH are often set only there.
    await this.#local.login.settled(undefined, this.#cancel.signal);
    let hasAsked = false;
    const failure = await startMaster({
      host: this.host,
      socket: this.#socket,
      local: this.#local,
      env: this.#local.login.env,
      cancelled: this.#cancel.signal,
      show: (question) => {
        hasAsked = true;
        this.#askedAt = Date.now();
        this.#question = question;
        this.changed.emit();
      },
    });
    // Trying again would ask again, for ever if nobody is there.
    if (failure) return hasAsked ? { ...failure, kind: 'final' } : failure;
    return (await this.adopt()) ? undefined : { kind: 'dropped', message: this.#lostMessage() };
  }

  #lostMessage(): string {
    return `The connection to ${this.host} was lost.`;
  }

  #lose(watch: Socket): void {
    if (this.#watch !== watch) return;
    this.#watch = undefined;
    watch.destroy();
    if (this.#holds === 0) this.#become('idle', null);
    else this.#fail({ kind: 'network', message: this.#lostMessage() });
  }

  #fail({ kind, message }: LoginFailure): void {
    if (kind === 'dropped') this.#dropped++;
    const isFinal = kind === 'final' || this.#dropped >= MAX_DROPPED_LOGINS || this.#holds === 0;
    if (isFinal) this.#dropped = 0;
    this.#become(isFinal ? 'failed' : 'reconnecting', message);
    if (this.#status !== 'reconnecting') return;
    const quick = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, QUICK_RETRY_MS);
    const isSlow = this.#failures++ >= QUICK_RETRIES || kind === 'behind-jump';
    this.#retry = setTimeout(() => this.#try(), isSlow ? SLOW_RETRY_MS : quick);
  }

  #become(status: LinkState['status'], message: string | null): void {
    clearTimeout(this.#retry);
    if (status === this.#status && message === this.#message) return;
    this.#status = status;
    this.#message = message;
    this.changed.emit();
  }
}
