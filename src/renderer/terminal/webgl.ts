import type { Terminal } from '@xterm/xterm';

/** A view that has just appeared is drawn first. Making a context takes several frames. */
const START_DELAY_MS = 200;
const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;

let loading: Promise<typeof import('@xterm/addon-webgl') | undefined> | undefined;

/**
 * WebGL that is emulated on the processor draws a fifth of the frames that the DOM renderer does, so it counts
 * as missing. Chromium does not always own up to that as a caveat.
 */
function hasGraphicsCard(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const names = gl.getExtension('WEBGL_debug_renderer_info');
  const renderer = gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return !SOFTWARE.test(renderer);
}

/**
 * Draws a terminal with WebGL where that works, until the returned function is called or the context is lost.
 * Only panes on show do so, and there are fewer of those than the 16 contexts that Chromium allows.
 */
export function drawWithWebgl(terminal: Terminal): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  const stop = () => stopping.abort();

  async function start() {
    loading ??= hasGraphicsCard() ? import('@xterm/addon-webgl') : Promise.resolve(undefined);
    const library = await loading;
    if (!library || signal.aborted) return;
    const addon = new library.WebglAddon();
    signal.addEventListener('abort', () => addon.dispose());
    // The addon's own notice comes after three seconds of blank screen.
    terminal.element?.addEventListener('webglcontextlost', stop, { capture: true, signal });
    terminal.loadAddon(addon);
  }
  const timer = setTimeout(() => start().catch(stop), START_DELAY_MS);
  signal.addEventListener('abort', () => clearTimeout(timer));
  return stop;
}
