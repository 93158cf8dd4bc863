import { ArrowLeft, ArrowRight, Forward, GitFork, Play } from 'lucide-react';
import { type Ref, useCallback, useState } from 'react';
import { formatAddress } from '../../shared/address.ts';
import type { SearchResult } from '../../shared/history-api.ts';
import type { Matcher } from '../../shared/search-text.ts';
import { formatCost, formatCount, totalTokens } from '../../shared/usage.ts';
import { api } from '../host/connection.ts';
import { useHost, useSession } from '../host/host-store.ts';
import { useAnswer } from '../host/use-answer.ts';
import { showError } from '../ui/toasts.tsx';
import { openHandOff, startFromDialog } from './actions.ts';
import { useIndex } from './index-status.tsx';
import { Reader } from './reader.tsx';

interface Props {
  result: SearchResult;
  matcher: Matcher;
  mainAction: Ref<HTMLButtonElement>;
  /** The user has turned to it, so a newer conversation must not take its place. */
  onRead(): void;
  onBack(): void;
}

export function Conversation({ result, matcher, mainAction, onRead, onBack }: Props) {
  const { id, harness: harnessId, host, title, cwd, model, snippet } = result;
  const harness = useHost((host) => host.harnesses.find((each) => each.id === harnessId));
  const { value: details, error } = useAnswer(
    useCallback(() => api.call('history.get', { id, harness: harnessId, host }), [id, harnessId, host]),
    useIndex((index) => index.revision),
  );
  const isRunning = useSession(details?.sessionId ?? null)?.end === null;
  const [starting, setStarting] = useState(false);
  const lack = (capability: 'resume' | 'fork') =>
    harness?.unavailable.find((each) => each.capability === capability)?.reason;

  function open(fork: boolean) {
    setStarting(true);
    startFromDialog((options) => api.call('history.open', { id, harness: harnessId, host, fork, ...options }))
      .catch(showError)
      .finally(() => setStarting(false));
  }

  const facts = [
    harness?.label,
    model ?? 'unknown model',
    details && `${formatCount(details.tokens && totalTokens(details.tokens), 'compact')} tokens`,
    details?.cost && formatCost(details),
    formatAddress({ host, path: cwd ?? 'unknown folder' }),
  ];
  const warning = [
    details?.openElsewhere && `${details.openElsewhere} Close it there to resume it here.`,
    details?.problem,
    error,
  ]
    .filter(Boolean)
    .join(' ');

  return (
    <section
      className="history-conversation"
      aria-label="Conversation"
      onPointerEnter={onRead}
      onFocus={onRead}
    >
      <header>
        <button
          type="button"
          className="icon-button history-back"
          aria-label="Back to the list"
          onClick={onBack}
        >
          <ArrowLeft aria-hidden />
        </button>
        <div className="grow">
          <h3 className="truncate" title={title}>
            {title}
          </h3>
          <p className="note truncate" title={cwd ?? undefined}>
            {facts.filter(Boolean).join(' · ')}
          </p>
        </div>
        <div className="history-actions">
          <button type="button" className="button" onClick={() => openHandOff(result)}>
            <Forward aria-hidden />
            Hand off
          </button>
          <button
            type="button"
            className="button"
            disabled={starting || Boolean(lack('fork'))}
            title={lack('fork')}
            onClick={() => open(true)}
          >
            <GitFork aria-hidden />
            Fork
          </button>
          {!details?.openElsewhere && (
            <button
              type="button"
              ref={mainAction}
              className="button"
              data-kind="primary"
              disabled={starting || (!isRunning && Boolean(lack('resume')))}
              title={lack('resume')}
              onClick={() => open(false)}
            >
              {isRunning ? <ArrowRight aria-hidden /> : <Play aria-hidden />}
              {isRunning ? 'Go to session' : 'Resume'}
            </button>
          )}
        </div>
      </header>
      {warning && (
        <p className="note history-warning" data-tone="warning" role="status">
          {warning}
        </p>
      )}
      {details && (
        <Reader
          key={snippet?.message}
          conversation={details}
          speaker={harness?.label ?? harnessId}
          startAt={snippet?.message}
          matcher={matcher}
        />
      )}
    </section>
  );
}
