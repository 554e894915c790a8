import type { LucideIcon } from 'lucide-react';
import { createContext, useContext, type ComponentType } from 'react';
import type { menuNames } from '@shared/commands/desktop';
import type { DisplayGeometry, Size } from '@shared/geometry/spaces';
import type { RunSummary } from '@shared/runs/model';
import { type DockId, type TabId } from './workspace';

export type StageMode = 'drive' | 'inspect' | 'measure' | 'watch';

export interface StageLayerProps {
  geometry: DisplayGeometry;
  /** The picture's size on the stage. The layer lies exactly over it. */
  view: Size;
  mode: StageMode;
}

/** An entry of the palette, of the native menu and of the list of shortcuts. */
export interface Action {
  title: string;
  menu: (typeof menuNames)[number];
  /** Such as `Mod+Shift+K`, where Mod is Ctrl, or Command on macOS. */
  shortcut?: string;
  /** Its section in the list of shortcuts. By default that is Phone for the Device menu, and else General. */
  listed?: 'Modes' | 'Tabs and panes' | 'Tree and log';
  /** The shortcut applies only while this holds, and then wins over an action that has no condition. */
  when?(this: void): boolean;
  /** Other words that people would type into the palette to find it, separated by spaces. */
  keywords?: string;
  /** Also offered in the menu beside the phone or in that of the Inspector's selected node. */
  offered?: {
    in: 'phone' | 'node';
    /** By default the title. */
    label?: string;
    icon?: LucideIcon;
    group?: number;
    checked?(this: void): boolean;
  };
  run(this: void): unknown;
}

export type PaletteEntry = Omit<Action, 'menu'> & { menu: Action['menu'] | 'Settings' | 'App' };

/** The pane fills its tab and scrolls itself. Once opened it keeps its state; its effects run while shown. */
export interface Tab<Id> {
  id: Id;
  title: string;
  icon: LucideIcon;
  keywords?: string;
  Pane: ComponentType;
}

/** What a folder adds to the window. Each exports one as `feature` from its `feature.tsx`. */
export interface Feature {
  /** Lower comes first among tabs and settings pages, and lies lower among layers. */
  order: number;
  tab?: Tab<TabId>;
  /** A tab of the dock. A `.dock-toolbar` at the top of its pane shares the row of the dock's tabs. */
  dock?: Tab<DockId>;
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
  /** On the first screen, while no phone is shown. */
  Welcome?: ComponentType;
  /** At the left of the title bar. */
  TitleStart?: ComponentType;
  /** Badges in the title bar, for what is going on: a recording, an agent that drives. */
  Indicators?: ComponentType;
  /** Buttons at the right of the title bar. */
  TitleEnd?: ComponentType;
  /** Under the tabs. While its root element has `data-idle`, it takes only the height of its content. */
  UnderTabs?: ComponentType;
  /** At the left of the bar along the bottom of the window. */
  Footer?: ComponentType;
  /** A few words at the right of that bar. */
  FooterStatus?: ComponentType;
  /** An icon button beside the picture, where there is room for eight in all. */
  StageTools?: ComponentType;
  /** `Notice`s, in the window's one place for messages. */
  Notices?: ComponentType | ComponentType[];
  /** A strip of fixed height under the picture, while a device is on the stage. */
  StageTimeline?: ComponentType;
  /** Small buttons for the Inspector's selected node. */
  NodeActions?: ComponentType;
  /** Small buttons in the notice of a crash or an ANR. */
  IncidentActions?: ComponentType;
  /** Buttons for the run that is open. */
  RunActions?: ComponentType<{ run: RunSummary; isReport: boolean }>;
  /** The whole stage while it shows several phones. */
  SideBySide?: ComponentType;
  /** Small buttons above those phones. */
  SideBySideTools?: ComponentType;
  /** The whole window in presentation mode. */
  Presentation?: ComponentType;
  /** Always mounted: for effects and dialogs. */
  Root?: ComponentType | ComponentType[];
  actions?: Action[];
  /** Entries of the palette that depend on what is typed. */
  suggest?(query: string): PaletteEntry[];
  /** Entries of the palette that the phone has to be asked for, each time that it opens. */
  load?(): Promise<PaletteEntry[]>;
  /** Offered files dropped on the live picture, before `drop` is. Answers whether it took them. */
  dropOnPhone?(files: File[]): boolean;
  /** Offered files dropped on the window. Answers whether it took them. */
  drop?(files: File[]): boolean | Promise<boolean>;
}

export const FeaturesContext = createContext<Feature[]>([]);

export function useFeatures(): Feature[] {
  return useContext(FeaturesContext);
}
