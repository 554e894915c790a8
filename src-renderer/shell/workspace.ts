import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { readOnly, setter } from './read-only';

export type PaneName = 'stage' | 'tabs' | 'agent' | 'dock';
export type TabId = 'inspector' | 'taps' | 'runs' | 'flows' | 'tools';
export type DockId = 'logs' | 'terminal';
export type Shape = 'portrait' | 'landscape';

export interface Workspace {
  /** The serial of the phone that is shown. */
  device: string | null;
  display: number;
  tab: TabId;
  dock: DockId;
  dockOpen: boolean;
  /** The share of the window's width that the person gave the phone, in percent. */
  stageShares: Partial<Record<Shape, number>>;
  /** The pane that fills the window. */
  maximised: PaneName | null;
  presentation: boolean;
  /** Several phones side by side, of which `device` is the one last touched. */
  grid: boolean;
  dialog: { name: 'settings'; page?: string; setting?: string } | { name: 'palette' | 'shortcuts' } | null;
}

type Kept = Partial<Pick<Workspace, 'tab' | 'dock' | 'dockOpen' | 'stageShares'>>;

/** Version 1 had tabs for the log and for coordinates. */
function fromVersion1(stored: unknown): Kept {
  const { tab } = stored as { tab: TabId | 'logs' | 'coordinates' };
  return tab === 'logs' ? { dockOpen: true } : { tab: tab === 'coordinates' ? 'taps' : tab };
}

const store = create<Workspace>()(
  persist(
    (): Workspace => ({
      device: null,
      display: 0,
      tab: 'inspector',
      dock: 'logs',
      dockOpen: false,
      stageShares: {},
      maximised: null,
      presentation: false,
      grid: false,
      dialog: null,
    }),
    {
      name: 'workspace',
      version: 2,
      migrate: fromVersion1,
      partialize: ({ tab, dock, dockOpen, stageShares }): Kept => ({ tab, dock, dockOpen, stageShares }),
    },
  ),
);

export const useWorkspace = readOnly(store);
export const showGrid = setter(store, 'grid');
export const setPresenting = setter(store, 'presentation');

export function showDevice(device: string | null, display = 0): void {
  store.setState({ device, display, grid: false });
}

/** Chooses one of the phones that are side by side. */
export function leadWith(device: string): void {
  const now = store.getState();
  if (now.device !== device || now.display !== 0) store.setState({ device, display: 0 });
}

/** Opens the tab, also behind a maximised pane. */
export function selectTab(tab: TabId): void {
  store.setState({ tab });
}

export function showTab(tab: TabId): void {
  selectTab(tab);
  revealPane('tabs');
}

export function showDock(dock: DockId): void {
  store.setState({ dock, dockOpen: true });
  revealPane('dock');
}

export function closeDock(): void {
  store.setState(({ maximised }) => ({
    dockOpen: false,
    maximised: maximised === 'dock' ? null : maximised,
  }));
}

export function toggleDock(wanted = store.getState().dock): void {
  const { dock, dockOpen, maximised } = store.getState();
  if (dockOpen && dock === wanted && (maximised ?? 'dock') === 'dock') closeDock();
  else showDock(wanted);
}

export function setStageShare(shape: Shape, share: number): void {
  store.setState(({ stageShares }) => ({ stageShares: { ...stageShares, [shape]: share } }));
}

/** Leaves presentation mode, and restores any other pane that is maximised over this one. */
export function revealPane(pane: PaneName): void {
  store.setState(({ maximised }) => ({ presentation: false, maximised: maximised === pane ? pane : null }));
}

export function toggleMaximised(pane: PaneName): void {
  store.setState(({ maximised, dockOpen }) => ({
    maximised: maximised === pane ? null : pane,
    dockOpen: dockOpen || pane === 'dock',
  }));
}

export function openDialog(name: 'palette' | 'shortcuts'): void {
  store.setState({ dialog: { name } });
}

export function openSettings(page?: string, setting?: string): void {
  store.setState({ dialog: { name: 'settings', page, setting } });
}

export function closeDialog(): void {
  store.setState({ dialog: null });
}
