import { once } from 'node:events';
import { connect, createServer } from 'node:net';

async function listen(server, port) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server.address().port;
}

export async function freePort() {
  const server = createServer();
  const port = await listen(server, 0);
  await once(server.close(), 'close');
  return port;
}

/** The network between two machines, on loopback. */
export async function startProxy() {
  const sockets = new Set();
  const stranded = new Set();
  const farEnds = new WeakSet();
  let state = 'up';
  let attempts = 0;
  let bytes = 0;

  function relay(from, to) {
    sockets.add(from.setNoDelay());
    from.on('data', (chunk) => {
      bytes += chunk.length;
      to.write(chunk);
    });
    from.on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      if (!stranded.has(to)) to.destroySoon();
    });
    if (state === 'stalled') from.pause();
  }

  const server = createServer((near) => {
    attempts++;
    if (state === 'cut') return near.destroy();
    const far = connect(targetPort, '127.0.0.1');
    farEnds.add(far);
    relay(near, far);
    relay(far, near);
  });

  function become(next, apply) {
    state = next;
    for (const socket of sockets) apply(socket);
  }
  const cut = () => become('cut', (socket) => socket.destroy());

  const port = await listen(server, 0);
  // Chosen second, so that the two cannot be the same.
  const targetPort = await freePort();

  return {
    port,
    /** Where the server behind it should listen. */
    targetPort,
    /** How many connections were ever opened. */
    attempts: () => attempts,
    /** How much has passed, both ways. */
    bytes: () => bytes,
    /** Closes every connection, and each new one. */
    cut,
    /** Passes no byte and closes nothing, like a sleeping laptop. */
    stall: () => become('stalled', (socket) => socket.pause()),
    /** Closes only the near end of each connection, like a laptop that has moved to another network. */
    strand() {
      for (const socket of sockets) if (farEnds.has(socket)) stranded.add(socket);
      for (const socket of sockets) if (!farEnds.has(socket)) socket.destroy();
    },
    restore: () => become('up', (socket) => socket.resume()),
    close() {
      cut();
      server.close();
    },
  };
}
