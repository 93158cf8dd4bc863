import { type HostMethods, peer, type WorkerMethods } from '../protocol.ts';
import { Chat } from './chat.ts';
import { complete, listModels } from './models.ts';

// One project's assistant: `assistant.mjs`, in that project's folder. The host starts it on demand.
const { client, receive } = peer<HostMethods, WorkerMethods>(
  (message) => process.connected && process.send?.(message),
  {
    read: (params) => chat.read(params),
    prompt: (params) => chat.prompt(params),
    stop: () => chat.stop(),
    complete,
    models: listModels,
  },
  console.error,
);
const chat = new Chat(client);

process.on('message', receive);
// Stopping ends the command that is running, which would otherwise outlive this.
process.on('disconnect', () => {
  client.disconnect('Reins has gone.');
  setTimeout(process.exit, 2000);
  void chat.stop().finally(process.exit);
});
