import './tools.css';
import { Activity, type ReactNode } from 'react';
import { NoPhone } from '../shell/NoPhone';
import { useWorkspace } from '../shell/workspace';
import { Segmented } from '../ui';
import { AppsView } from './AppsView';
import { ControlsView } from './ControlsView';
import { DiagnosticsView } from './DiagnosticsView';
import { FilesView } from './FilesView';
import { showTool, useTools } from './store';
import { TraceView } from './TraceView';

const views = [
  { value: 'apps', label: 'Apps', View: AppsView },
  { value: 'controls', label: 'Controls', View: ControlsView },
  { value: 'files', label: 'Files', View: FilesView },
  { value: 'diagnostics', label: 'Diagnostics', View: DiagnosticsView },
  { value: 'trace', label: 'Performance', View: TraceView },
] as const;

export function ToolsPane(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const view = useTools((tools) => tools.view);
  return (
    <div className="fill tools">
      <div className="toolbar">
        <Segmented label="Tool" value={view} options={views} onChange={(chosen) => showTool(chosen)} />
      </div>
      {views.map(({ value, View }) => (
        <Activity key={value} mode={value === view ? 'visible' : 'hidden'}>
          {device || value === 'trace' ? <View /> : <NoPhone />}
        </Activity>
      ))}
    </div>
  );
}
