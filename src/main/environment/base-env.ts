import type { HarnessRegistration } from '@reins/harness-sdk';
import { type Env, omitEnv, outsideAnySession } from '../system/session-env.ts';

/** These describe the terminal or runtime that started Reins, and would mislead a program in ours. */
const OUTER_TERMINAL = [
  'CHROME_DESKTOP',
  'COLORFGBG',
  'COLUMNS',
  'GHOSTTY_RESOURCES_DIR',
  'ITERM_SESSION_ID',
  'KITTY_WINDOW_ID',
  'KONSOLE_VERSION',
  'LC_TERMINAL',
  'LINES',
  'STY',
  'TERMCAP',
  'TERM_SESSION_ID',
  'TMUX',
  'TMUX_PANE',
  'VTE_VERSION',
  'WEZTERM_PANE',
  'WINDOWID',
  'ZELLIJ',
];
const PROXIES = ['HTTP_PROXY', 'http_proxy', 'ALL_PROXY', 'all_proxy'];

/** What every launch starts from: the user's environment, in our terminal, with no trace of a parent agent. */
export function baseEnv(
  user: Env,
  roster: readonly HarnessRegistration[],
  version: string,
  platform: string,
): Env {
  const markers = roster.flatMap((harness) => harness.parentMarkers ?? []);
  const env: Env = {
    ...omitEnv(outsideAnySession(user), [...OUTER_TERMINAL, ...markers]),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Reins',
    TERM_PROGRAM_VERSION: version,
  };
  if (!env.LANG && !env.LC_ALL) env.LANG = platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';

  // A proxy cannot reach the MCP endpoint, and must not see the token.
  const direct = env.no_proxy ?? env.NO_PROXY;
  if (PROXIES.some((name) => env[name]) && direct !== '*') {
    env.no_proxy = direct ? `${direct},127.0.0.1` : '127.0.0.1';
    env.NO_PROXY = env.no_proxy;
  }
  return env;
}
