import type { LucideIcon } from 'lucide-react';
import { createContext, useContext, type ComponentType } from 'react';
import type { menuNames } from '@shared/commands/desktop';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import type { StageMode } from '../stage/store';

export interface StageLayerProps {
  geometry: DisplayGeometry;
  /** The picture's size on the stage. The layer lies exactly over it. */
  view: Size;
  mode: StageMode;
}

/** An entry of the palette, of the native menu and of the list of shortcuts. */
export interface Action {
  id: string;
  title: string;
  menu: (typeof menuNames)[number];
  /** Such as `Mod+Shift+K`, where Mod is Ctrl, or Command on macOS. */
  shortcut?: string;
  run(this: void): unknown;
}

/** What a folder adds to the window. Each exports one as `feature` from its `feature.tsx`. */
export interface Feature {
  /** Lower comes first among tabs and settings pages, and lies lower among layers. */
  order: number;
  /** The pane fills its tab and scrolls itself. Once opened it keeps its state; its effects run while shown. */
  tab?: { id: string; title: string; icon: LucideIcon; Pane: ComponentType };
  settings?: { id: string; title: string; icon: LucideIcon; Page: ComponentType };
  /** Drawn over the picture. It ignores the pointer unless an element sets `pointer-events: auto`. */
  Layer?: ComponentType<StageLayerProps>;
  /** A layer that presentation mode keeps. */
  PresentedLayer?: ComponentType<StageLayerProps>;
  /** The left column. */
  Sidebar?: ComponentType;
  /** Under the tabs, always in sight. */
  Dock?: ComponentType;
  /** The bar along the bottom of the window. */
  Footer?: ComponentType;
  /** At the right of the stage's top bar. */
  StageHeader?: ComponentType;
  /** Icon buttons in the rail beside the picture. */
  StageTools?: ComponentType;
  /** A few words in the line under the picture. */
  StageStatus?: ComponentType;
  /** A strip above the picture, which it never covers. */
  StageNotice?: ComponentType;
  /** Small buttons for the Inspector's selected node. */
  NodeActions?: ComponentType;
  /** Beside the phone in presentation mode. */
  Caption?: ComponentType;
  /** Always mounted: for effects and dialogs. */
  Root?: ComponentType;
  actions?: Action[];
  /** Offered files dropped on the window. Answers whether it took them. */
  drop?(files: File[]): boolean;
}

export const FeaturesContext = createContext<Feature[]>([]);

export function useFeatures(): Feature[] {
  return useContext(FeaturesContext);
}
