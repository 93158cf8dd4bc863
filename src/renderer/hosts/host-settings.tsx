import { named } from '../../shared/named.ts';
import { useHost } from '../host/host-store.ts';
import { SwitchRow } from '../settings/fields.tsx';
import { LinkStatus } from './link-status.tsx';

export function HostSettings() {
  const projects = useHost((host) => host.projects);
  const settings = useHost((host) => host.settings.hosts);
  const names = new Set([...projects.flatMap(({ host }) => host ?? []), ...Object.keys(settings)]);
  if (names.size === 0) return <p className="note">A host appears here once you add a project on it.</p>;
  return [...names].map((name) => (
    <section key={name} className="host-settings" aria-label={name}>
      <LinkStatus host={name} />
      <SwitchRow
        label={`Send API keys to ${name}`}
        note="A session there can then use an account's key from this machine. Whoever controls the host can read it."
        path={['hosts', name, 'sendKeys']}
        value={named(settings, name)?.sendKeys ?? false}
      />
    </section>
  ));
}
