/** What can be done to an app: from its row, from the app bar and from the palette. */
import {
  Eraser,
  FolderLock,
  Info,
  Languages,
  Play,
  RotateCcw,
  ScrollText,
  Square,
  Trash2,
  type LucideIcon,
} from 'lucide-react';
import type { InstalledApp } from '@shared/apps';
import { launch, stopApp } from '@shared/commands/actions';
import { clearAppData, listInstalledApps, removeApp } from '@shared/commands/apps';
import { type CommandSpec } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import { type StepResult } from '@shared/steps';
import { call } from '../bridge';
import { showLogOf } from '../logs/store';
import { useWorkspace } from '../shell/workspace';
import { toast } from '../ui';
import { changePhone, showTool, useTools } from './store';

export interface AppAction {
  label: string;
  /** With the app's name. */
  title: string;
  icon: LucideIcon;
  keywords: string;
  /** It changes the phone. */
  sends?: boolean;
  run(this: void): unknown;
}

type AppVerb =
  'open' | 'restart' | 'stop' | 'log' | 'files' | 'settings' | 'diagnose' | 'clear' | 'uninstall';

export function actionsOf({
  package: app,
  label,
}: Pick<InstalledApp, 'package' | 'label'>): Record<AppVerb, AppAction> {
  const name = label ?? app;
  const steps =
    (specs: Array<CommandSpec<typeof stopApp.args, StepResult>>, done?: string) =>
    async (): Promise<void> => {
      const { device, display } = useWorkspace.getState();
      for (const spec of specs) {
        const { error } = await call(spec, { app }, { device: device ?? undefined, display });
        if (error) throw TapscopeError.from(error);
      }
      if (done) toast(done);
    };
  const destroy = (spec: typeof removeApp, done: string) => (): void =>
    changePhone(() => call(spec, { package: app }).then(() => toast(done)));
  return {
    open: {
      label: 'Open',
      title: `Open ${name}`,
      icon: Play,
      keywords: 'launch start',
      sends: true,
      run: steps([launch]),
    },
    restart: {
      label: 'Restart',
      title: `Restart ${name}`,
      icon: RotateCcw,
      keywords: 'relaunch reopen',
      sends: true,
      run: steps([stopApp, launch], `Restarted ${name}`),
    },
    stop: {
      label: 'Force stop',
      title: `Force ${name} to stop`,
      icon: Square,
      keywords: 'kill close quit',
      sends: true,
      run: steps([stopApp], `Stopped ${name}`),
    },
    log: {
      label: 'Log',
      title: `Log of ${name}`,
      icon: ScrollText,
      keywords: 'logcat show',
      run: () => showLogOf(app),
    },
    files: {
      label: 'Files and preferences',
      title: `Files of ${name}`,
      icon: FolderLock,
      keywords: 'preferences database',
      run: () => showTool('files', { folder: `/data/data/${app}` }),
    },
    settings: {
      label: 'Language and permissions',
      title: `Language and permissions of ${name}`,
      icon: Languages,
      keywords: 'locale grant revoke',
      run: () => showTool('controls', { package: app }),
    },
    diagnose: {
      label: 'Diagnose',
      title: `Diagnose ${name}`,
      icon: Info,
      keywords: 'version memory info',
      run: () => showTool('diagnostics', { subject: 'app', package: app }),
    },
    clear: {
      label: 'Clear data',
      title: `Clear the data of ${name}`,
      icon: Eraser,
      keywords: 'reset wipe storage',
      sends: true,
      run: destroy(clearAppData, `Cleared the data of ${name}`),
    },
    uninstall: {
      label: 'Uninstall',
      title: `Uninstall ${name}`,
      icon: Trash2,
      keywords: 'remove delete',
      sends: true,
      run: destroy(removeApp, `Uninstalled ${name}`),
    },
  };
}

/** An app can also be installed from elsewhere, such as Android Studio. */
const listKeptMs = 30_000;
let listed: { key: string; at: number; apps: Promise<InstalledApp[]> } | null = null;

/** Of the phone that is shown. None where it cannot list them, which its Apps view explains. */
export function installedApps(): Promise<InstalledApp[]> {
  const { device } = useWorkspace.getState();
  const key = `${device} ${useTools.getState().changes}`;
  if (device === null) return Promise.resolve([]);
  if (listed?.key !== key || performance.now() - listed.at > listKeptMs) {
    const apps = call(listInstalledApps, {}).then(
      (list) => list.apps,
      () => {
        listed = null;
        return [];
      },
    );
    listed = { key, at: performance.now(), apps };
  }
  return listed.apps;
}
