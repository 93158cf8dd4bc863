import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { ConversationSummary, PastMessage } from '../../shared/history-api.ts';
import type { Matcher } from '../../shared/search-text.ts';
import { moment } from '../details/fact.tsx';
import { api } from '../host/connection.ts';
import { useAnswer } from '../host/use-answer.ts';
import { Highlight } from './highlight.tsx';

const PAGE_MESSAGES = 50;
const GUESSED_MESSAGE_HEIGHT = 64;
/** Pages this close to the view are drawn. Every other is an empty box of its last height. */
const NEAR = '1200px 0px';
const FOLDED_LENGTH = 4000;

interface Props {
  conversation: ConversationSummary;
  speaker: string;
  /** The message to show first. The default is the last. */
  startAt: number | undefined;
  matcher: Matcher;
}

export function Reader(props: Props) {
  const { conversation, startAt } = props;
  const { messageCount } = conversation;
  const reader = useRef<HTMLElement>(null);
  /** The message that is held in view while the pages around it load, until the user scrolls. */
  const pinned = useRef<number | undefined>(startAt ?? messageCount - 1);
  const unpin = () => {
    pinned.current = undefined;
  };
  const onResize = useCallback(() => {
    if (pinned.current === undefined) return;
    const page = reader.current?.children[Math.floor(pinned.current / PAGE_MESSAGES)];
    const message = page?.children[pinned.current % PAGE_MESSAGES];
    const match = startAt === undefined ? undefined : message?.querySelector('mark');
    (match ?? message ?? page)?.scrollIntoView({ block: match ? 'center' : 'start' });
  }, [startAt]);
  useLayoutEffect(onResize, [onResize]);
  const starts = Array.from(
    { length: Math.ceil(messageCount / PAGE_MESSAGES) },
    (_, page) => page * PAGE_MESSAGES,
  );
  return (
    <section
      ref={reader}
      className="reader"
      aria-label="Messages"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard.
      tabIndex={0}
      onWheel={unpin}
      onPointerDown={unpin}
      onKeyDown={unpin}
    >
      {starts.map((from) => (
        <Page
          key={from}
          {...props}
          {...{ from, onResize }}
          count={Math.min(PAGE_MESSAGES, messageCount - from)}
        />
      ))}
    </section>
  );
}

interface PageProps extends Props {
  from: number;
  count: number;
  onResize(): void;
}

function Page({ conversation, speaker, matcher, startAt, from, count, onResize }: PageProps) {
  const { id, harness, host } = conversation;
  const box = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  const [height, setHeight] = useState(count * GUESSED_MESSAGE_HEIGHT);
  const { value: messages, error } = useAnswer(
    useCallback(
      async () => (near ? api.call('history.read', { id, harness, host, from, count }) : undefined),
      [near, id, harness, host, from, count],
    ),
  );

  useEffect(() => {
    const element = box.current as HTMLDivElement;
    const observer = new IntersectionObserver(
      (entries) => {
        const isNear = Boolean(entries.at(-1)?.isIntersecting);
        if (!isNear && element.childElementCount > 0 && element.offsetHeight > 0)
          setHeight(element.offsetHeight);
        setNear(isNear);
      },
      { root: element.parentElement, rootMargin: NEAR },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (messages) onResize();
  }, [messages, onResize]);

  return (
    // An empty box must not be what the browser holds in place, because its height is about to change.
    <div ref={box} style={messages ? undefined : { height, overflowAnchor: 'none' }}>
      {messages?.map((message, index) => (
        <Message key={index} {...{ message, speaker, matcher }} unfolded={from + index === startAt} />
      ))}
      {error && (
        <p className="note" data-tone="danger">
          {error}
        </p>
      )}
    </div>
  );
}

function Message({
  message,
  speaker,
  matcher,
  unfolded,
}: Pick<Props, 'speaker' | 'matcher'> & { message: PastMessage; unfolded: boolean }) {
  const { role, text, at } = message;
  const [whole, setWhole] = useState(unfolded || text.length <= FOLDED_LENGTH);
  const content = <Highlight text={whole ? text : `${text.slice(0, FOLDED_LENGTH)}…`} matcher={matcher} />;
  if (role === 'tool') return <code className="reader-tool">{content}</code>;
  return (
    <article className="reader-message" data-role={role}>
      <header>
        <strong>{role === 'user' ? 'You' : speaker}</strong>
        {at !== null && <small>{moment(at)}</small>}
      </header>
      <p dir="auto">{content}</p>
      {!whole && (
        <button type="button" className="button" data-kind="quiet" onClick={() => setWhole(true)}>
          Show all
        </button>
      )}
    </article>
  );
}
