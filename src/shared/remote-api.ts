import * as z from 'zod';
import { id, method } from './api-method.ts';
import type { Harness } from './model.ts';

/** Something that `ssh` asks while it logs in. The text may come from the server, so it is only shown as text. */
export interface LoginQuestion {
  id: string;
  /** A `notice`, such as to touch a security key, takes no answer. */
  kind: 'secret' | 'host-key' | 'confirm' | 'notice';
  text: string;
}

export interface LinkState {
  /** `connecting` is at the user's request, `reconnecting` goes on by itself, and `failed` waits for the user. */
  status: 'idle' | 'connecting' | 'connected' | 'reconnecting' | 'failed';
  /** The cause and the fix, while the link is `reconnecting` or `failed`. */
  message: string | null;
  question: LoginQuestion | null;
}

/** The part of a harness that differs between machines. */
export type Installation = Pick<Harness, 'availability' | 'models' | 'roles' | 'discoveryProblem'>;

export interface RemoteHost extends LinkState {
  name: string;
  /** What keeps sessions from starting on a host that answers, such as a missing tmux. */
  problem: string | null;
  /** By harness id. */
  installations: Record<string, Installation>;
}

export const REMOTE_API = {
  /** The aliases in the user's ssh config. */
  'hosts.suggest': method<string[]>()({}),
  /** Logs in unless it is connected, and looks for the CLIs again. Questions arrive as changes of state. */
  'hosts.connect': method()({ host: id }),
  /** Agents there go on. */
  'hosts.disconnect': method()({ host: id }),
  /** From then on the connection receives `loginQuestion`, also for a question that is open already. */
  'hosts.watchQuestions': method()({ canAnswer: z.boolean() }),
  /** A null answer cancels the login. */
  'hosts.answer': method()({
    host: id,
    question: id,
    answer: z
      .string()
      .max(1000)
      .regex(/^[^\0\r\n]*$/, 'An answer is one line')
      .nullable(),
  }),
};

export interface RemoteEvents {
  /** A null question has been answered or withdrawn. `hasAudience` says that some client can answer it. */
  loginQuestion: { host: string; question: LoginQuestion | null; hasAudience: boolean };
}
