import type { Policy } from '@reins/harness-sdk';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { SandboxKind } from '../../shared/model.ts';

interface Draft {
  prompt: string;
  profile?: string;
  persona?: string;
  /** Null is the CLI's own sign-in. */
  account?: string | null;
  role?: string;
  model?: string;
  effort?: string;
  policy?: Policy;
  sandbox?: SandboxKind | undefined;
  /** `rivals` are the harnesses that get the same prompt, each in a worktree of its own. */
  worktree?: { name: string; rivals: string[] };
  /** The session that the launcher replaced, where Escape goes back to. */
  cameFrom?: string;
  launching: boolean;
  error?: string;
}

/** It lives outside the launcher, so the text survives a look at another session, and a reload. */
export const useDraft = create<Draft>()(
  persist((): Draft => ({ prompt: '', launching: false }), {
    name: 'reins-draft',
    storage: createJSONStorage(() => sessionStorage),
    partialize: ({ prompt, sandbox }) => ({ prompt, sandbox }),
  }),
);
