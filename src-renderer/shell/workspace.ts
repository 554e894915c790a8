import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { readOnly } from './read-only';

export type PaneName = 'devices' | 'stage' | 'tabs' | 'dock';

export interface Workspace {
  /** The serial on the stage. */
  device: string | null;
  display: number;
  /** The id of the open tab. */
  tab: string;
  devicesFolded: boolean;
  /** The pane that fills the window. */
  maximised: PaneName | null;
  presentation: boolean;
  /** Live previews of every connected device, in place of the stage. */
  grid: boolean;
  dialog: { name: 'settings'; page?: string; setting?: string } | { name: 'palette' | 'shortcuts' } | null;
}

const store = create<Workspace>()(
  persist(
    (): Workspace => ({
      device: null,
      display: 0,
      tab: 'inspector',
      devicesFolded: false,
      maximised: null,
      presentation: false,
      grid: false,
      dialog: null,
    }),
    { name: 'workspace', version: 1, partialize: ({ tab, devicesFolded }) => ({ tab, devicesFolded }) },
  ),
);

export const useWorkspace = readOnly(store);

export function showDevice(device: string | null, display = 0): void {
  store.setState({ device, display, grid: false });
}

export function showTab(tab: string): void {
  store.setState({ tab });
  revealPane('tabs');
}

/** Leaves presentation mode, and restores any other pane that is maximised over this one. */
export function revealPane(pane: PaneName): void {
  store.setState(({ maximised }) => ({
    presentation: false,
    maximised: maximised === pane ? pane : null,
  }));
}

export function toggleMaximised(pane: PaneName): void {
  store.setState(({ maximised }) => ({ maximised: maximised === pane ? null : pane }));
}

export function isDeviceListShown({ devicesFolded, maximised }: Workspace): boolean {
  return maximised === null ? !devicesFolded : maximised === 'devices';
}

export function toggleDevices(): void {
  store.setState((workspace) => ({
    devicesFolded: isDeviceListShown(workspace),
    maximised: null,
  }));
}

export function openSettings(page?: string, setting?: string): void {
  store.setState({ dialog: { name: 'settings', page, setting } });
}

export function closeDialog(): void {
  store.setState({ dialog: null });
}

export function setPresenting(presentation: boolean): void {
  store.setState({ presentation });
}

export function showGrid(grid: boolean): void {
  store.setState({ grid });
}

export function openDialog(name: 'palette' | 'shortcuts'): void {
  store.setState({ dialog: { name } });
}

export function foldDevices(devicesFolded: boolean): void {
  store.setState({ devicesFolded });
}
