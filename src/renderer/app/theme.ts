import { create } from 'zustand';
import { api, onReconnect } from '../host/connection.ts';
import { useHost } from '../host/host-store.ts';
import { showError } from '../ui/toasts.tsx';

type Scheme = 'light' | 'dark';

const systemDark = matchMedia('(prefers-color-scheme: dark)');
const systemScheme = (): Scheme => (systemDark.matches ? 'dark' : 'light');

/** The theme on show. Until the settings arrive it is the system's. */
export const useScheme = create<Scheme>(systemScheme);
export const currentScheme = useScheme.getState;

function paint(): void {
  document.documentElement.dataset.theme = currentScheme();
}
paint();
useScheme.subscribe(paint);

export function followTheme(): void {
  const update = () => {
    const { theme } = useHost.getState().settings;
    useScheme.setState(theme === 'system' ? systemScheme() : theme);
  };
  const tellTerminals = () => void api.call('terminal.theme', { scheme: currentScheme() }).catch(showError);
  update();
  tellTerminals();
  useHost.subscribe(update);
  systemDark.addEventListener('change', update);
  useScheme.subscribe(tellTerminals);
  onReconnect(tellTerminals);
}
