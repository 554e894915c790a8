import { Wrench } from 'lucide-react';
import { pathOf } from '../bridge';
import type { Feature } from '../shell/feature';
import { attempt } from '../ui';
import { RecordButton, RecordingTime, toggleRecording } from './Recording';
import { showTool } from './store';
import { ToolNotices } from './ToolNotices';
import { ToolsPane } from './ToolsPane';
import { openTraceFile, startTracing } from './trace-store';
import { install } from './transfers';

export const feature: Feature = {
  order: 60,
  tab: { id: 'tools', title: 'Tools', icon: Wrench, Pane: ToolsPane },
  StageTools: RecordButton,
  StageStatus: RecordingTime,
  StageNotice: ToolNotices,
  actions: [
    {
      id: 'tools.video',
      title: 'Record a video, or finish it',
      menu: 'Device',
      shortcut: 'Mod+Shift+M',
      run: toggleRecording,
    },
    { id: 'tools.install', title: 'Install an app…', menu: 'Device', run: () => install() },
    { id: 'tools.apps', title: 'Manage apps', menu: 'Device', run: () => showTool('apps') },
    { id: 'tools.files', title: 'Push or pull files', menu: 'Device', run: () => showTool('files') },
    {
      id: 'tools.diagnostics',
      title: 'Diagnose the device',
      menu: 'Device',
      run: () => showTool('diagnostics'),
    },
    { id: 'tools.trace', title: 'Start a system trace', menu: 'Device', run: startTracing },
    { id: 'tools.open-trace', title: 'Open a Perfetto trace…', menu: 'File', run: () => openTraceFile() },
  ],
  drop(files) {
    const paths = files.map(pathOf);
    if (paths.every((path) => /\.(apks?|xapk|aab)$/i.test(path))) attempt(() => install(paths));
    else if (paths.length === 1 && /\.(perfetto(-trace)?|(pf)?trace|pb)$/i.test(paths.join()))
      attempt(() => openTraceFile(paths[0]));
    else return false;
    return true;
  },
};
