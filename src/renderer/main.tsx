import '@fontsource-variable/inter';
import './styles/tokens.css';
import './styles/base.css';
import './ui/controls.css';
import './ui/overlays.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/app.tsx';
import { ErrorBoundary } from './app/notices.tsx';
import { start } from './app/start.ts';

start();
// Left to the first layout, the font would come after it, and the page would be laid out twice.
document.fonts.load('1em "Inter Variable"').catch(() => {});
createRoot(document.getElementById('root') as HTMLElement).render(
  <ErrorBoundary>
    <App />
  </ErrorBoundary>,
);
