import { Smartphone, SquareTerminal } from 'lucide-react';
import { type ReactNode } from 'react';
import { pathOf } from '../bridge';
import type { Feature } from '../shell/feature';
import { useStage } from '../stage/store';
import { attempt } from '../ui';
import { AppBar } from './AppBar';
import { RiskyChangeDialog } from './ControlsView';
import { RecordButton, RecordingTime, toggleRecording } from './Recording';
import { SharedClipboard } from './SharedClipboard';
import { showTool } from './store';
import { suggestApps, suggestControls } from './suggest';
import { TerminalView } from './TerminalView';
import { ToolNotices } from './ToolNotices';
import { ToolsPane } from './ToolsPane';
import { openTraceFile, startTracing } from './trace-store';
import { install, push } from './transfers';

const isApp = (path: string): boolean => /\.(apks?|xapk|aab)$/i.test(path);

function Root(): ReactNode {
  return (
    <>
      <SharedClipboard />
      <RiskyChangeDialog />
    </>
  );
}

export const feature: Feature = {
  order: 60,
  tab: { id: 'tools', title: 'Device', icon: Smartphone, keywords: 'tools', Pane: ToolsPane },
  dock: {
    id: 'terminal',
    title: 'Terminal',
    icon: SquareTerminal,
    keywords: 'open adb shell console command line',
    Pane: TerminalView,
  },
  StageTools: RecordButton,
  Indicators: RecordingTime,
  Notices: ToolNotices,
  TitleStart: AppBar,
  Root,
  suggest: suggestControls,
  load: suggestApps,
  actions: [
    {
      id: 'tools.video',
      title: 'Record a video, or finish it',
      menu: 'Device',
      shortcut: 'Mod+Shift+M',
      run: toggleRecording,
    },
    {
      id: 'tools.install',
      title: 'Install an app…',
      keywords: 'apk sideload update',
      menu: 'Device',
      run: () => install(),
    },
    {
      id: 'tools.apps',
      title: 'Manage apps',
      keywords: 'uninstall clear data launch force stop deep link',
      menu: 'Device',
      run: () => showTool('apps'),
    },
    {
      id: 'tools.controls',
      title: 'Device controls',
      keywords: 'switches conditions settings',
      menu: 'Device',
      run: () => showTool('controls'),
    },
    {
      id: 'tools.app-settings',
      title: "An app's language and permissions",
      keywords: 'locale permission grant revoke allow deny camera location',
      menu: 'Device',
      run: () => showTool('controls'),
    },
    {
      id: 'tools.changed',
      title: 'Put changed settings back',
      keywords: 'restore undo reset',
      menu: 'Device',
      run: () => showTool('controls'),
    },
    {
      id: 'tools.clipboard',
      title: 'Share the clipboard',
      keywords: 'sync follow copy paste',
      menu: 'Device',
      run: () => showTool('controls'),
    },
    {
      id: 'tools.files',
      title: 'Push or pull files',
      keywords: 'upload download folder delete sdcard explorer run-as database',
      menu: 'Device',
      run: () => showTool('files'),
    },
    {
      id: 'tools.diagnostics',
      title: 'Diagnose the device',
      keywords: 'dumpsys memory battery thermal storage',
      menu: 'Device',
      run: () => showTool('diagnostics'),
    },
    {
      id: 'tools.trace',
      title: 'Record performance',
      keywords: 'perfetto systrace system trace jank frames profile',
      menu: 'Device',
      run: startTracing,
    },
    {
      id: 'tools.open-trace',
      title: 'Open a performance recording…',
      keywords: 'perfetto trace',
      menu: 'File',
      run: () => openTraceFile(),
    },
  ],
  /** As in scrcpy. An APK is left to `drop`, which installs it, and in Watch mode the phone is left alone. */
  dropOnPhone(files) {
    const paths = files.map(pathOf);
    if (paths.every(isApp) || useStage.getState().mode === 'watch') return false;
    attempt(() => push('/sdcard/Download/', paths));
    return true;
  },
  drop(files) {
    const paths = files.map(pathOf);
    if (paths.every(isApp)) attempt(() => install(paths));
    else if (paths.length === 1 && /\.(perfetto(-trace)?|(pf)?trace|pb)$/i.test(paths.join()))
      attempt(() => openTraceFile(paths[0]));
    else return false;
    return true;
  },
};
