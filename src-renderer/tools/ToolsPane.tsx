import './tools.css';
import { Activity as Pulse, Folder, Package, Stethoscope, Wrench } from 'lucide-react';
import { Activity, type ReactNode } from 'react';
import { useWorkspace } from '../shell/workspace';
import { EmptyState, Segmented } from '../ui';
import { AppsView } from './AppsView';
import { DiagnosticsView } from './DiagnosticsView';
import { FilesView } from './FilesView';
import { useTools } from './store';
import { TraceView } from './TraceView';

const views = [
  { value: 'apps', label: 'Apps', icon: Package, View: AppsView },
  { value: 'files', label: 'Files', icon: Folder, View: FilesView },
  { value: 'diagnostics', label: 'Diagnostics', icon: Stethoscope, View: DiagnosticsView },
  { value: 'trace', label: 'Trace', icon: Pulse, View: TraceView },
] as const;

export function ToolsPane(): ReactNode {
  const device = useWorkspace((workspace) => workspace.device);
  const view = useTools((tools) => tools.view);
  return (
    <div className="tools">
      <div className="toolbar">
        <Segmented
          label="Tool"
          value={view}
          options={views}
          onChange={(chosen) => useTools.setState({ view: chosen })}
        />
      </div>
      {views.map(({ value, View }) => (
        <Activity key={value} mode={value === view ? 'visible' : 'hidden'}>
          {device || value === 'trace' ? (
            <View />
          ) : (
            <EmptyState icon={Wrench} title="No device">
              Connect a device, or start the virtual phone.
            </EmptyState>
          )}
        </Activity>
      ))}
    </div>
  );
}
