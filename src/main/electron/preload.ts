import { contextBridge, ipcRenderer } from 'electron';
import { type DesktopBridge, IPC_CHANNEL } from '../../shared/bridge.ts';

const bridge: DesktopBridge = {
  send: (call) => ipcRenderer.send(IPC_CHANNEL, call),
  onMessage: (listener) => void ipcRenderer.on(IPC_CHANNEL, (_, message) => listener(message)),
};

contextBridge.exposeInMainWorld('reins', bridge);
