import { create } from 'zustand';

export interface Workspace {
  /** The serial on the stage. */
  device: string | null;
  display: number;
  /** The id of the open tab. */
  tab: string;
  presentation: boolean;
  /** Live previews of every connected device, in place of the stage. */
  grid: boolean;
  dialog: { name: 'settings'; page?: string } | { name: 'palette' | 'shortcuts' } | null;
}

export const useWorkspace = create<Workspace>(() => ({
  device: null,
  display: 0,
  tab: 'inspector',
  presentation: false,
  grid: false,
  dialog: null,
}));

export function showDevice(device: string | null, display = 0): void {
  useWorkspace.setState({ device, display, grid: false });
}

export function showTab(tab: string): void {
  useWorkspace.setState({ tab, presentation: false });
}

export function openSettings(page?: string): void {
  useWorkspace.setState({ dialog: { name: 'settings', page } });
}

export function closeDialog(): void {
  useWorkspace.setState({ dialog: null });
}
