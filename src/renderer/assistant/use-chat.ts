import { useEffect, useState } from 'react';
import type { Chat } from '../../shared/assistant-api.ts';
import { api, onReconnect } from '../host/connection.ts';
import { useSession } from '../host/host-store.ts';
import { setError } from './actions.ts';

/** A project's chat, as it changes. */
export function useChat(project: string): Chat | undefined {
  const [chat, setChat] = useState<Chat>();
  // A terminal may have added to the conversation, or its session been removed.
  const state = useSession(chat?.sessionId ?? null)?.state;
  useEffect(() => {
    const read = () =>
      api.call('assistant.chat', { project }).then(setChat, (error) => setError(project, error));
    void read();
    const stops = [
      onReconnect(read),
      api.on('chatChanged', ({ project: changed, from, entries, ...rest }) => {
        if (changed === project)
          setChat((before) => before && { ...rest, entries: [...before.entries.slice(0, from), ...entries] });
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [project, state]);
  return chat;
}
