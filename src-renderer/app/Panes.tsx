import { useLayoutEffect, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout, usePanelRef } from 'react-resizable-panels';
import { clamp } from '@shared/geometry/bounds';
import { fitInside } from '@shared/geometry/sizes';
import { Contained, Slot } from '../shell/Slot';
import { setStageShare, useWorkspace } from '../shell/workspace';
import { Stage } from '../stage/Stage';
import { useStage, usualScreen } from '../stage/store';
import { Toasts } from '../ui';
import { Dock, Tabs } from './Tabs';

/** What lies around the picture, in CSS pixels: the window's bars and the timeline, the modes and the buttons. */
const around = { width: 168, height: 116 };
const least = { stage: 360, side: 440 };

/** The phone's pane is as wide as its picture needs at full height, until the person drags it. */
function Columns(): ReactNode {
  const { maximised, stageShares, grid: isSideBySide } = useWorkspace();
  const locked = maximised !== null;
  const rows = useDefaultLayout({ id: 'side-rows', storage: localStorage });
  const { width, height } = useStage((stage) => stage.geometry?.input ?? usualScreen);
  const shape = width > height ? 'landscape' : 'portrait';
  const share = stageShares[shape];
  const stage = usePanelRef();
  useLayoutEffect(() => {
    const fit = (): void => {
      const room = { width: innerWidth, height: innerHeight - around.height };
      const needed = fitInside({ width, height }, room).width + around.width;
      const all = 100 - (100 * least.side) / innerWidth;
      stage.current?.resize(`${isSideBySide ? all : (share ?? clamp((100 * needed) / innerWidth, 0, 60))}%`);
    };
    // The panels take no size before the first frame.
    const frame = requestAnimationFrame(fit);
    window.addEventListener('resize', fit);
    return () => {
      cancelAnimationFrame(frame);
      window.removeEventListener('resize', fit);
    };
  }, [stage, width, height, share, isSideBySide]);

  return (
    <Group
      disabled={locked}
      onLayoutChanged={(layout, { isUserInteraction }) => {
        if (isUserInteraction && layout.stage && !isSideBySide) setStageShare(shape, layout.stage);
      }}
    >
      <Panel id="stage" panelRef={stage} defaultSize="35%" minSize={least.stage}>
        <Contained>
          <Stage />
        </Contained>
      </Panel>
      <Separator aria-label="Resize the phone" />
      <Panel id="side" minSize={least.side}>
        <Group orientation="vertical" disabled={locked} {...rows}>
          <Panel id="tabs" minSize={140}>
            <div className="fill tabs-column">
              <Tabs />
              <section className="stack messages" aria-label="Notices" data-pane>
                <Slot name="Notices" />
                <Toasts />
              </section>
            </div>
          </Panel>
          <Separator aria-label="Resize the Agent pane" />
          <Panel id="agent" defaultSize="36%" minSize={150}>
            <div className="card" data-pane>
              <Slot name="UnderTabs" />
            </div>
          </Panel>
        </Group>
      </Panel>
    </Group>
  );
}

/** Closing, maximising and an idle Agent pane hide or shrink a panel but never unmount it, so it keeps its state. */
export function Panes(): ReactNode {
  const rows = useDefaultLayout({ id: 'dock-rows', storage: localStorage });
  const { maximised, dockOpen } = useWorkspace();
  return (
    <main className="panes" data-maximised={maximised ?? undefined} data-dock={dockOpen}>
      <Group orientation="vertical" disabled={maximised !== null || !dockOpen} {...rows}>
        <Panel id="columns" minSize={300}>
          <Columns />
        </Panel>
        <Separator aria-label="Resize the dock" />
        <Panel id="dock" defaultSize="30%" minSize={120}>
          <Dock />
        </Panel>
      </Group>
    </main>
  );
}
