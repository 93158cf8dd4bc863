import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type DesktopBridge, IPC_CHANNEL } from '../../shared/bridge.ts';

const bridge: DesktopBridge = {
  send: (call) => ipcRenderer.send(IPC_CHANNEL, call),
  onMessage: (listener) => void ipcRenderer.on(IPC_CHANNEL, (_, message) => listener(message)),
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld('reins', bridge);
