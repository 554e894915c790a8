import type { ReactNode } from 'react';
import { useFeatures } from '../shell/feature';
import { Slot } from '../shell/Slot';
import { toggleDock, useWorkspace } from '../shell/workspace';
import { Button } from '../ui';

export function Footer(): ReactNode {
  const docks = useFeatures().flatMap(({ dock }) => dock ?? []);
  const shown = useWorkspace(({ dock, dockOpen }) => (dockOpen ? dock : null));
  return (
    <footer className="row footer-bar" data-pane>
      <Slot name="Footer" />
      <div className="row hint footer-status">
        <Slot name="FooterStatus" />
      </div>
      {docks.map(({ id, title, icon }) => (
        <Button
          key={id}
          small
          variant="quiet"
          icon={icon}
          aria-pressed={id === shown}
          onClick={() => toggleDock(id)}
        >
          {title}
        </Button>
      ))}
    </footer>
  );
}
