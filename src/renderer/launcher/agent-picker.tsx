import { Ellipsis } from 'lucide-react';
import { isMissing, isPlainTerminal, whyNotLaunchable, whyUnavailable } from '../harnesses/availability.ts';
import { HarnessIcon } from '../harnesses/harness-icon.tsx';
import { openSettingsAt } from '../settings/page.ts';
import { type Choice, Select } from '../ui/select.tsx';
import { useDraft } from './draft.ts';
import type { Launch } from './use-launch.ts';

/** No profile's id holds a colon. */
const PERSONA = 'persona:';
const MORE = 'more:';

/** Chooses a persona or a profile. */
export function AgentPicker({ draft, harnesses, settings, harness, profile, persona }: Launch) {
  const hasAgent = harnesses.some((each) => !isPlainTerminal(each) && !whyUnavailable(each));
  const listed = harnesses.filter((each) => !hasAgent || !isMissing(each) || each === harness);

  const personas = Object.entries(settings.personas).map(([name, { harness: id, model }]): Choice<string> => {
    const own = harnesses.find((each) => each.id === id);
    const problem = own && whyUnavailable(own);
    const note = problem ?? ['Persona', own?.label, model].filter(Boolean).join(' · ');
    return {
      value: PERSONA + name,
      label: name,
      icon: <HarnessIcon harness={own} />,
      note,
      disabled: !!problem,
    };
  });
  const profiles = listed.flatMap((each) =>
    each.profiles
      // A CLI that cannot run says why once. Only the chosen one shows its other ways to start.
      .filter(
        ({ id }) =>
          id === each.defaultProfile || id === profile.id || (each === harness && !whyUnavailable(each)),
      )
      .map((option) => {
        const note = whyNotLaunchable(each, option, settings);
        const icon = <HarnessIcon harness={each} />;
        return { value: option.id, label: option.label, icon, note, disabled: note !== undefined };
      }),
  );
  const more = { value: MORE, label: 'More agents…', icon: <Ellipsis aria-hidden /> };

  function choose(value: string) {
    if (value === MORE) return openSettingsAt('harnesses');
    const name = value.startsWith(PERSONA) ? value.slice(PERSONA.length) : undefined;
    const sameHarness = harness.profiles.some(({ id }) => id === value);
    useDraft.setState({
      persona: name,
      profile: name === undefined ? value : undefined,
      error: undefined,
      ...(name !== undefined && { policy: undefined }),
      ...(!sameHarness && { model: undefined, effort: undefined, role: undefined, account: undefined }),
    });
  }

  return (
    <Select
      label="Agent"
      value={persona ? PERSONA + draft.persona : profile.id}
      choices={[...personas, ...profiles, ...(listed.length < harnesses.length ? [more] : [])]}
      onChange={choose}
    />
  );
}
