import { Smartphone, SquareTerminal } from 'lucide-react';
import { pathOf } from '../bridge';
import type { Action, Feature } from '../shell/feature';
import { useStage } from '../stage/store';
import { attempt } from '../ui';
import { AppBar } from './AppBar';
import { RiskyChangeDialog } from './ControlsView';
import { RecordButton, RecordedNotice, RecordingTime, toggleRecording } from './Recording';
import { SharedClipboard } from './SharedClipboard';
import { showTool, type ToolView } from './store';
import { suggestApps, suggestControls } from './suggest';
import { TerminalView } from './TerminalView';
import { TransferNotices } from './TransferNotices';
import { ToolsPane } from './ToolsPane';
import { openTraceFile, startTracing } from './trace-store';
import { install, push } from './transfers';

const isApp = (path: string): boolean => /\.(apks?|xapk|aab)$/i.test(path);

function opens(view: ToolView, title: string, keywords: string): Action {
  return { title, keywords, menu: 'Device', run: () => showTool(view) };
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
  Notices: [TransferNotices, RecordedNotice],
  TitleStart: AppBar,
  Root: [SharedClipboard, RiskyChangeDialog],
  suggest: suggestControls,
  load: suggestApps,
  actions: [
    {
      title: 'Record a video, or finish it',
      menu: 'Device',
      shortcut: 'Mod+Shift+M',
      run: toggleRecording,
    },
    {
      title: 'Install an app…',
      keywords: 'apk sideload update',
      menu: 'Device',
      run: () => install(),
    },
    opens('apps', 'Manage apps', 'uninstall clear data launch force stop deep link'),
    opens('controls', 'Device controls', 'switches conditions settings'),
    opens(
      'controls',
      "An app's language and permissions",
      'locale permission grant revoke allow deny camera location',
    ),
    opens('controls', 'Put changed settings back', 'restore undo reset'),
    opens('controls', 'Share the clipboard', 'sync follow copy paste'),
    opens('files', 'Push or pull files', 'upload download folder delete sdcard explorer run-as database'),
    opens('diagnostics', 'Diagnose the device', 'dumpsys memory battery thermal storage'),
    {
      title: 'Record performance',
      keywords: 'perfetto systrace system trace jank frames profile',
      menu: 'Device',
      run: startTracing,
    },
    {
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
