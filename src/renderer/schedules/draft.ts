import { create } from 'zustand';

/** It outlives the forms, so that Escape loses no text. */
export const useDraft = create(() => ({
  name: '',
  prompt: '',
  every: '10m',
  cron: '0 9 * * mon-fri',
  timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
}));

type Draft = ReturnType<typeof useDraft.getState>;

export function fieldOf(draft: Draft, key: keyof Draft) {
  return {
    value: draft[key],
    required: key !== 'name',
    onChange: (text: string) => useDraft.setState({ [key]: text }),
  };
}

export function clearDraft(): void {
  useDraft.setState({ name: '', prompt: '' });
}
