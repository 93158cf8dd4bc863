import { useEffect, useState } from 'react';
import { lazily } from '../ui/lazily.tsx';

const Explanation = lazily(async () => (await import('./explanation.tsx')).Explanation);

const HOVER_MS = 350;

/** Explains the state of the session named by the `data-explain` under the pointer. One listener serves every row. */
export function StateHint() {
  const [hint, setHint] = useState<{ sessionId: string; anchor: DOMRect }>();
  useEffect(() => {
    let hovered: Element | null = null;
    let timer: number | undefined;
    const follow = ({ type, target }: Event) => {
      const element =
        type === 'pointerover' && target instanceof Element ? target.closest('[data-explain]') : null;
      if (element === hovered) return;
      hovered = element;
      clearTimeout(timer);
      setHint(undefined);
      const sessionId = element?.getAttribute('data-explain');
      if (element && sessionId)
        timer = setTimeout(() => setHint({ sessionId, anchor: element.getBoundingClientRect() }), HOVER_MS);
    };
    const listening = new AbortController();
    for (const type of ['pointerover', 'pointerleave', 'keydown'])
      document.documentElement.addEventListener(type, follow, {
        signal: listening.signal,
        capture: type === 'keydown',
      });
    return () => listening.abort();
  }, []);
  return hint && <Explanation key={hint.sessionId} {...hint} />;
}
