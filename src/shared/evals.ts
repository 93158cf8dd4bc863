import type { EvalResult } from './goals-api.ts';

/** By profile. Its tokens are unknown unless those of every goal are known. */
export function totalsOf(results: readonly EvalResult[]) {
  return [...Map.groupBy(results, ({ profile }) => profile)].map(([profile, own]) => {
    const sum = (key: 'turns' | 'seconds' | 'tokens') =>
      own.reduce((total, each) => total + (each[key] ?? 0), 0);
    return {
      ...{ profile, goals: own.length, passed: own.filter(({ outcome }) => outcome === 'completed').length },
      ...{ turns: sum('turns'), seconds: Math.round(sum('seconds') * 10) / 10 },
      tokens: own.every(({ tokens }) => tokens !== null) ? sum('tokens') : null,
    };
  });
}
