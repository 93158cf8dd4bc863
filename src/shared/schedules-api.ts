import { POLICIES, type Policy } from '@reins/harness-sdk';
import * as z from 'zod';
import { consent, id, method, prompt } from './api-method.ts';
import { SANDBOX_KINDS, type SandboxKind } from './model.ts';

const MIN_LOOP_SECONDS = 5;
const MAX_LOOP_SECONDS = 31 * 24 * 60 * 60;

/* These shapes are stored. Changing one takes a migration. */

export interface Run {
  /** When it was due, or when the user asked for it. */
  dueAt: number;
  startedAt: number;
  endedAt: number | null;
  outcome: 'running' | 'finished' | 'failed' | 'skipped';
  note: string | null;
  sessionId: string | null;
}

export interface LoopPlan {
  kind: 'loop';
  sessionId: string;
  seconds: number;
}

export interface CronPlan {
  kind: 'cron';
  cron: string;
  timeZone: string;
  profile: string;
  persona: string | null;
  /** The policy, if the user named one. */
  asked: Policy | null;
  worktree: boolean;
  sandbox: SandboxKind | null;
}

export interface Schedule {
  id: string;
  projectId: string;
  name: string;
  prompt: string;
  plan: LoopPlan | CronPlan;
  /** No run gets a wider one. */
  policy: Policy;
  /** Null while it is paused, or if its time never comes again. */
  nextAt: number | null;
  /** The latest first. */
  runs: Run[];
}

const common = {
  prompt: prompt.regex(/\S/, 'The prompt is empty'),
  name: z.string().trim().max(80).optional(),
};

/** A schedule is named by its id, or a unique start of it. */
export const SCHEDULES_API = {
  'schedules.list': method<Schedule[]>()({}),
  'schedules.loop': method<Schedule>()({
    ...common,
    session: id,
    seconds: z
      .number()
      .min(MIN_LOOP_SECONDS, `The shortest interval is ${MIN_LOOP_SECONDS} seconds`)
      .max(MAX_LOOP_SECONDS, 'The longest interval is 31 days'),
  }),
  'schedules.add': method<Schedule>()({
    ...common,
    project: id,
    cron: id,
    /** The default is that of the machine that Reins runs on. */
    timeZone: id.optional(),
    profile: id.optional(),
    persona: id.optional(),
    policy: z.enum(POLICIES).optional(),
    worktree: z.boolean().default(false),
    sandbox: z.enum(SANDBOX_KINDS).optional(),
    consent,
  }),
  'schedules.pause': method()({ id, paused: z.boolean() }),
  /** Starts a run now, unless one is under way. */
  'schedules.run': method()({ id }),
  /** A run that is under way goes on as an ordinary session. */
  'schedules.remove': method()({ id }),
};

export interface SchedulesEvents {
  schedulesChanged: null;
}
