import type { LucideIcon } from 'lucide-react';
import { createContext, useContext, type ComponentType } from 'react';
import type { menuNames } from '@shared/commands/desktop';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import type { RunSummary } from '@shared/runs/model';

export type StageMode = 'drive' | 'inspect' | 'measure' | 'watch';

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
  /** The shortcut applies only while this holds, and then wins over an action that has no condition. */
  when?(this: void): boolean;
  /** Other words that people would type into the palette to find it, separated by spaces. */
  keywords?: string;
  run(this: void): unknown;
}

export type PaletteEntry = Omit<Action, 'menu'> & { menu: Action['menu'] | 'Settings' };

/** What a folder adds to the window. Each exports one as `feature` from its `feature.tsx`. */
export interface Feature {
  /** Lower comes first among tabs and settings pages, and lies lower among layers. */
  order: number;
  /** The pane fills its tab and scrolls itself. Once opened it keeps its state; its effects run while shown. */
  tab?: { id: string; title: string; icon: LucideIcon; keywords?: string; Pane: ComponentType };
  settings?: {
    id: string;
    title: string;
    icon: LucideIcon;
    keywords?: string;
    /** For the palette: the label of each setting, button or section on the page, and other words for it. */
    entries: Record<string, string>;
    Page: ComponentType;
  };
  /** Drawn over the picture. It ignores the pointer unless an element sets `pointer-events: auto`. */
  Layer?: ComponentType<StageLayerProps>;
  /** A layer that presentation mode keeps. */
  PresentedLayer?: ComponentType<StageLayerProps>;
  /** The left column. */
  Sidebar?: ComponentType;
  /** Under the tabs. While its root element has `data-idle`, it takes only the height of its content. */
  Dock?: ComponentType;
  /** The bar along the bottom of the window. */
  Footer?: ComponentType;
  /** At the right of the stage's top bar. */
  StageHeader?: ComponentType;
  /** Icon buttons in the rail beside the picture. */
  StageTools?: ComponentType;
  /** A few words in the line under the picture. */
  StageStatus?: ComponentType;
  /** `Notice`s, in room that is always kept free for them. It can be a column as narrow as 180 px. */
  StageNotice?: ComponentType;
  /** A strip of fixed height under the picture, while a device is on the stage. */
  StageTimeline?: ComponentType;
  /** Small buttons for the Inspector's selected node. */
  NodeActions?: ComponentType;
  /** Small buttons in the notice of a crash or an ANR. */
  IncidentActions?: ComponentType;
  /** Icon buttons for the run that is open. */
  RunActions?: ComponentType<{ run: RunSummary; isReport: boolean }>;
  /** The whole window in presentation mode. */
  Presentation?: ComponentType;
  /** Always mounted: for effects and dialogs. */
  Root?: ComponentType;
  actions?: Action[];
  /** Offered files dropped on the window. Answers whether it took them. */
  drop?(files: File[]): boolean | Promise<boolean>;
}

export const FeaturesContext = createContext<Feature[]>([]);

export function useFeatures(): Feature[] {
  return useContext(FeaturesContext);
}
