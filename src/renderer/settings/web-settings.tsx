import { Switch } from 'radix-ui';
import { useEffect, useState } from 'react';
import { encode } from 'uqr';
import type { WebStatus } from '../../shared/web-api.ts';
import { api } from '../host/connection.ts';
import { useAnswer } from '../host/use-answer.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Select } from '../ui/select.tsx';
import { ErrorNote, Row } from './fields.tsx';
import { useAction } from './use-action.ts';
import './web-settings.css';

const LOOPBACK = '127.0.0.1';
/** A fixed port lets a saved ssh tunnel go on working. */
const DEFAULT_PORT = '7400';

const askStatus = () => api.call('web.status', {});

export function WebSettings() {
  const [revision, setRevision] = useState(0);
  useEffect(() => api.on('webChanged', () => setRevision((count) => count + 1)), []);
  const { value: status, error } = useAnswer(askStatus, revision);
  return status ? <Access {...status} /> : <ErrorNote error={error} />;
}

function Access({ serving, addresses }: WebStatus) {
  const [host, setHost] = useState(LOOPBACK);
  const [port, setPort] = useState(DEFAULT_PORT);
  const toggle = useAction(async () => {
    if (serving) return api.call('web.stop', {});
    if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error('A port is a number from 0 to 65535.');
    return api.call('web.start', { host, port: Number(port) });
  });
  const places = [
    { value: LOOPBACK, label: 'This computer only' },
    ...addresses.map(({ address, network }) => ({ value: address, label: address, note: network })),
  ];
  const listening = serving?.host ?? host;

  return (
    <>
      <Row
        label="Browser access"
        note="Use Reins from a browser or a phone, until you turn this off or quit."
      >
        <Switch.Root
          className="switch"
          aria-label="Browser access"
          checked={!!serving}
          onCheckedChange={() => toggle.run()}
        >
          <Switch.Thumb className="switch-thumb" />
        </Switch.Root>
      </Row>
      <ErrorNote error={toggle.error} />
      {serving ? (
        <Address {...serving} />
      ) : (
        <Row label="Listen on" note="The address and the port.">
          <Select label="Listen on" value={host} choices={places} onChange={setHost} />
          <input
            className="input web-port"
            aria-label="Port"
            inputMode="numeric"
            value={port}
            onChange={(event) => setPort(event.target.value)}
          />
        </Row>
      )}
      {listening === LOOPBACK ? (
        <Tunnel port={serving?.port ?? port} />
      ) : (
        <p className="note web-warning" data-tone="danger">
          Traffic to {listening} is not encrypted: anyone who can read it can run commands as you. Use only a
          network that encrypts, such as a VPN.
        </p>
      )}
    </>
  );
}

function Tunnel({ port }: { port: number | string }) {
  const command = `ssh -N -L ${port}:${LOOPBACK}:${port} <this computer>`;
  return (
    <Row
      label="From another device"
      note="Open an ssh tunnel first. On a phone, add the same port forward in an ssh app."
      stacked
    >
      <p className="code-line">
        <code>{command}</code>
      </p>
    </Row>
  );
}

/** The address is as good as a shell, so it is not on screen until asked for. */
function Address({ url, browsers }: NonNullable<WebStatus['serving']>) {
  const [shownFor, show] = useState<string>();
  const revoke = useAction(() => api.call('web.revoke', {}));
  return (
    <>
      <Row label="Address" note="Whoever has it can run commands as you." stacked>
        <div className="web-address">
          <p className="code-line grow">
            <code>{url.replace(/token=.*/, 'token=••••••')}</code>
            <CopyButton key={url} text={url} label="Copy the address" />
          </p>
          <button type="button" className="button" onClick={() => show(shownFor === url ? undefined : url)}>
            {shownFor === url ? 'Hide QR code' : 'Show QR code'}
          </button>
        </div>
        {shownFor === url && <QrCode text={url} />}
      </Row>
      <Row
        label={`${browsers || 'No'} ${browsers === 1 ? 'browser' : 'browsers'} connected`}
        note="Revoking disconnects them all and makes a new address."
      >
        <button type="button" className="button" onClick={() => revoke.run()}>
          Revoke access
        </button>
      </Row>
      <ErrorNote error={revoke.error} />
    </>
  );
}

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')));
  return (
    <svg className="web-qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The address as a QR code">
      <path d={squares.join('')} />
    </svg>
  );
}
