import { useCallback, useEffect, useState } from 'react';
import type { LayeredSettings } from '../../shared/config-api.ts';
import { api } from '../host/connection.ts';
import { type Host, useHost } from '../host/host-store.ts';

/** A remote project's file can be read only once its host is connected. */
const connected = ({ hosts }: Host) => hosts.filter(({ status }) => status === 'connected').length;

/** The settings that apply in a project. Until the host has answered, they are the user's own. */
export function useLayers(project: string | undefined) {
  const user = useHost((host) => host.settings);
  const [answer, setAnswer] = useState<LayeredSettings & { project: string | undefined }>();
  const reread = useCallback(async () => {
    const layers = await api.call('settings.resolve', { project });
    setAnswer({ ...layers, project });
    return layers;
  }, [project]);

  useEffect(() => {
    // A launch asks again, and reports what is wrong.
    const refresh = () => void reread().catch(() => setAnswer(undefined));
    refresh();
    // Nothing watches the project's file, but whoever edits it has to come back to the window.
    addEventListener('focus', refresh);
    const stop = useHost.subscribe(
      (now, before) => (now.settings !== before.settings || connected(now) > connected(before)) && refresh(),
    );
    return () => {
      removeEventListener('focus', refresh);
      stop();
    };
  }, [reread]);

  const current = answer?.project === project ? answer : undefined;
  return { settings: current?.settings ?? user, projectFile: current?.projectFile ?? null, reread };
}
