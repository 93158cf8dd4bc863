import { create } from 'zustand';
import { openDialog } from '../ui/overlays.ts';

export const FIRST_PAGE = 'general';

export const useSettingsPage = create(() => ({ page: FIRST_PAGE }));

export function openSettingsAt(page: string): void {
  useSettingsPage.setState({ page });
  openDialog('settings');
}
