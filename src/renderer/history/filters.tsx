import { Folder, Layers } from 'lucide-react';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { useHost } from '../host/host-store.ts';
import { Select } from '../ui/select.tsx';
import './screens.css';

/** No id can be this, and a picker cannot hold an empty value. */
const ALL = '*';

export interface Filters {
  project?: string | undefined;
  harness?: string | undefined;
}

export function FilterPickers({ project, harness, onChange }: Filters & { onChange(change: Filters): void }) {
  const projects = useHost((host) => host.projects);
  const harnesses = useHost((host) => host.harnesses);
  const chosen = (value: string) => (value === ALL ? undefined : value);
  return (
    <>
      <Select
        label="Project"
        value={project ?? ALL}
        onChange={(value) => onChange({ project: chosen(value) })}
        choices={[{ id: ALL, name: 'All folders' }, ...projects].map(({ id, name }) => ({
          value: id,
          label: name,
          icon: <Folder aria-hidden />,
        }))}
      />
      <Select
        label="Harness"
        value={harness ?? ALL}
        onChange={(value) => onChange({ harness: chosen(value) })}
        choices={[
          { value: ALL, label: 'All harnesses', icon: <Layers aria-hidden /> },
          ...harnesses
            .filter(({ capabilities }) => capabilities.includes('transcript'))
            .map((each) => ({ value: each.id, label: each.label, icon: <HarnessIcon harness={each} /> })),
        ]}
      />
    </>
  );
}
