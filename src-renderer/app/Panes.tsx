import { useEffect, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout, usePanelRef } from 'react-resizable-panels';
import { Stage } from '../stage/Stage';
import { Contained, Slot } from '../shell/Slot';
import { Tabs } from './Tabs';
import { foldDevices, useWorkspace } from '../shell/workspace';

const devicesWidth = 216;

/** Folding, maximising and an idle dock hide or shrink a panel but never unmount it, so it keeps its state. */
export function Panes(): ReactNode {
  const columns = useDefaultLayout({ id: 'columns-1', storage: localStorage });
  const rows = useDefaultLayout({ id: 'rows-1', storage: localStorage });
  const folded = useWorkspace((workspace) => workspace.devicesFolded);
  const maximised = useWorkspace((workspace) => workspace.maximised);
  const devices = usePanelRef();
  useEffect(() => {
    const panel = devices.current;
    if (folded) panel?.collapse();
    else if (panel?.isCollapsed()) panel.resize(devicesWidth);
  }, [devices, folded]);

  return (
    <Group
      className="panes"
      data-maximised={maximised ?? undefined}
      disabled={maximised !== null}
      defaultLayout={columns.defaultLayout}
      onLayoutChanged={(layout, change) => {
        columns.onLayoutChanged(layout, change);
        if (change.isUserInteraction) foldDevices(layout.devices === 0);
      }}
    >
      <Panel
        id="devices"
        panelRef={devices}
        defaultSize={devicesWidth}
        minSize={170}
        maxSize={400}
        collapsible
      >
        <nav
          className="card"
          aria-label="Devices"
          style={{ visibility: folded && maximised !== 'devices' ? 'hidden' : undefined }}
        >
          <Slot name="Sidebar" />
        </nav>
      </Panel>
      <Separator aria-label="Resize the device list" />
      <Panel id="stage" minSize={340}>
        <Contained>
          <Stage />
        </Contained>
      </Panel>
      <Separator aria-label="Resize the side panes" />
      <Panel id="side" defaultSize="41%" minSize={380}>
        <Group orientation="vertical" disabled={maximised !== null} {...rows}>
          <Panel id="tabs" minSize={140}>
            <div className="card">
              <Tabs />
            </div>
          </Panel>
          <Separator aria-label="Resize the agent pane" />
          <Panel id="dock" defaultSize="36%" minSize={150}>
            <div className="card">
              <Slot name="Dock" />
            </div>
          </Panel>
        </Group>
      </Panel>
    </Group>
  );
}
