import { Maximize2, Minimize2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui';
import { toggleMaximised, useWorkspace, type PaneName } from './workspace';

export const paneTitles: Record<PaneName, string> = {
  stage: 'the phone',
  tabs: 'the open tab',
  agent: 'the Agent pane',
  dock: 'the dock',
};

export function MaximiseButton({ pane }: { pane: PaneName }): ReactNode {
  const maximised = useWorkspace((workspace) => workspace.maximised === pane);
  return (
    <IconButton
      icon={maximised ? Minimize2 : Maximize2}
      label={`${maximised ? 'Restore' : 'Maximise'} ${paneTitles[pane]}`}
      onClick={() => toggleMaximised(pane)}
    />
  );
}
